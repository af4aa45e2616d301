"""Held-out permutation importance, in blocks of one track over one region of the window."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...engine.task import Task
from ...features.columns import Matrix
from ...genome.arrays import Array
from ...genome.windows import REGIONS, region_of
from ...learning.algorithms.base import Model
from ...learning.metrics import auroc
from ...learning.splits import Split, chromosome_splits
from ...study.study import Study
from .fits import Fit


def _cut_at_regions(matrix: Matrix) -> Matrix:
    pieces = [(max(a, c), min(b, d)) for a, b in matrix.ranges for c, d in REGIONS.values()]
    return replace(matrix, ranges=tuple((start, stop) for start, stop in pieces if start < stop))


@dataclass(frozen=True)
class Permutation(Task):
    """Part `blocks`: track, region, `drop` (AUROC lost when the block is shuffled) and its `sd` over folds."""

    fit: Fit

    def describe(self) -> str:
        return f"{self.fit.describe()}: permutation importance"

    def inputs(self, study: Study) -> Any:
        return [
            _cut_at_regions(self.fit.matrix(study)).inputs(),
            self.fit.algorithm,
            self.fit.learner(study).settings,
        ]

    def cost(self, study: Study) -> float:
        return self.fit.cost(study) * (15 if self.fit.algorithm == "svm" else 2)

    def memory(self, study: Study) -> float:
        return self.fit.memory(study)

    def compute(self, study: Study) -> Parts:
        matrix = _cut_at_regions(self.fit.matrix(study))
        pairs, values, columns = study.run(matrix.sample)["pairs"], matrix.load(study), matrix.columns()
        labels = pairs["label"].to_numpy()
        blocks = columns.assign(region=region_of(columns["first"].to_numpy())).groupby(["track", "region"]).indices

        def drops(model: Model, split: Split) -> Array:
            held, truth = values[split.test], labels[split.test]
            whole, losses = auroc(truth, model.score(held)), []
            order = np.random.default_rng([study.settings.seed, split.fold]).permutation(len(held))
            for block in blocks.values():
                kept = held[:, block]
                held[:, block] = kept[order]  # whole rows of the block move together
                losses.append(whole - auroc(truth, model.score(held)))
                held[:, block] = kept
            return np.array(losses)

        plan = chromosome_splits(pairs["chrom"], study.assembly)
        lost = pd.DataFrame(self.fit.learner(study).each_split(values, labels, plan, drops))
        return [
            (
                "blocks",
                pd.DataFrame(list(blocks), columns=["track", "region"]).assign(drop=lost.mean(), sd=lost.std()),
            )
        ]
