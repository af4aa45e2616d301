"""Which assays do I need? Forward selection over tracks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...learning.algorithms.forward_selection import MAX_STEPS, ForwardSelection
from ...learning.cross_validation import cross_validate
from ...learning.dataset import Dataset
from ...learning.evaluation import summary_of
from ...learning.splits import chromosome_splits
from ...study.study import Study
from .fits import Fit, FitInputs
from .protocols import score_table


class SelectionSteps(Result):
    """A row for each number of `assays`: the `track` that most folds added, and the held-out metrics."""

    steps = Part[pd.DataFrame]()


@dataclass(frozen=True)
class Selection(Task[Study, SelectionSteps]):
    """The most useful tracks, chosen anew inside each training fold."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: choosing the most useful assays"

    def inputs(self, study: Study) -> FitInputs:
        return Fit(self.cell).inputs(study)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**Fit(self.cell).methods(study), **ForwardSelection.methods()}

    def cost(self, study: Study) -> float:
        return MAX_STEPS * Fit(self.cell).cost(study)

    def compute(self, study: Study) -> Entries:
        fit = Fit(self.cell)
        matrix, pairs = fit.matrix(study), study.run(fit.sample).pairs
        by_track = matrix.load(study).reshape(len(pairs), len(matrix.tracks), -1)
        data = Dataset(by_track, pairs["label"].to_numpy(), chroms=pairs["chrom"].to_numpy())
        selector = ForwardSelection(fit.estimator(study).settings, study.settings.seed, study.threads)
        tested = cross_validate(data, selector, chromosome_splits(pairs["chrom"], study.assembly))
        steps: list[dict[str, Any]] = []
        for count, scores in enumerate(tested.predictions.T, 1):
            votes = Counter(matrix.tracks[track] for fold in tested.folds for track in fold.model.chosen[:count])
            named = [step["track"] for step in steps]
            track, agreeing = next((track, folds) for track, folds in votes.most_common() if track not in named)
            summary = summary_of(score_table(pairs, tested.rows, tested.fold_numbers, scores))
            steps.append(
                {"assays": count, "track": track, "folds_agreeing": agreeing, "folds": len(tested.folds), **summary}
            )
        return [SelectionSteps.steps(pd.DataFrame(steps))]
