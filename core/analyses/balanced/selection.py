"""Which assays do I need? Forward selection over tracks, made anew inside each training fold."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...engine.task import Task
from ...genome.arrays import Array
from ...learning.algorithms.base import Training
from ...learning.algorithms.boosting import fit_xgboost
from ...learning.cross_validation import score_table
from ...learning.metrics import auroc, summarise
from ...learning.splits import Split, chromosome_splits
from ...study.study import Study
from .fits import Fit

MAX_ASSAYS = 5
# Tracks are tried with a shorter, coarser run of XGBoost; the chosen ones are scored with the full one.
_TRIAL = {"n_estimators": 25, "max_depth": 3, "learning_rate": 0.4, "max_bin": 16}
_VALIDATING = 3  # every third training chromosome


@dataclass(frozen=True)
class Selection(Task):
    """Part `steps`, one row per number of assays: held-out metrics and the `track` that most folds added."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: choosing the most useful assays"

    def inputs(self, study: Study) -> Any:
        return Fit(self.cell).inputs(study)

    def cost(self, study: Study) -> float:
        return 5 * Fit(self.cell).cost(study)

    def compute(self, study: Study) -> Parts:
        fit = Fit(self.cell)
        matrix, how = fit.matrix(study), fit.learner(study)
        pairs = study.run(matrix.sample)["pairs"]
        labels, by_track = pairs["label"].to_numpy(), np.split(matrix.load(study), len(matrix.tracks), axis=1)

        def scores(tracks: list[int], split: Split, settings: Any) -> Array:
            values = np.hstack([by_track[track] for track in tracks])
            model = fit_xgboost(Training(values, labels, split.train, how.seed, how.threads), settings)
            return model.score(values[split.test])

        def choose(outer: Split) -> list[int]:
            validating = pd.factorize(pairs["chrom"].iloc[outer.train])[0] % _VALIDATING == 0
            if validating.all():  # a single training chromosome is cut instead
                validating = np.arange(len(validating)) < len(validating) / _VALIDATING
            inner = Split(0, outer.train[~validating], outer.train[validating])
            chosen: list[int] = []
            for _ in range(min(MAX_ASSAYS, len(by_track))):
                untried = [track for track in range(len(by_track)) if track not in chosen]
                merit = [auroc(labels[inner.test], scores([*chosen, track], inner, _TRIAL)) for track in untried]
                chosen.append(untried[int(np.argmax(merit))])
            return chosen

        plan = chromosome_splits(pairs["chrom"], study.assembly)
        orders, steps = [choose(split) for split in plan], list[dict[str, Any]]()
        for count in range(1, len(orders[0]) + 1):
            held_out = [scores(order[:count], split, how.settings) for order, split in zip(orders, plan, strict=True)]
            votes = Counter(matrix.tracks[track] for order in orders for track in order[:count])
            named = [step["track"] for step in steps]
            track, folds = next(vote for vote in votes.most_common() if vote[0] not in named)
            summary = dict(summarise(score_table(pairs, plan, held_out)))["summary"]
            steps.append({"assays": count, "track": track, "folds_agreeing": folds, "folds": len(plan), **summary})
        return [("steps", pd.DataFrame(steps))]
