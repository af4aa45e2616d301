"""Held-out permutation importance, in blocks of one track over one region of the window."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...features.matrix import Matrix, MatrixInputs
from ...genome.windows import REGIONS, region_of
from ...learning.algorithms.base import Algorithm, Settings
from ...learning.cross_validation import Fold, cross_validate
from ...learning.dataset import Dataset
from ...learning.metrics import auroc
from ...learning.splits import chromosome_splits
from ...study.study import Study
from .fits import Fit


class BlockLosses(Result):
    """Columns track, region, `drop` (AUROC lost when the block is shuffled) and its `sd` over folds."""

    blocks = Part[pd.DataFrame]()


class _Inputs(NamedTuple):
    matrix: MatrixInputs
    algorithm: str
    settings: Settings


@dataclass(frozen=True)
class Permutation(Task[Study, BlockLosses]):
    """The fit's algorithm on held-out chromosomes, with each block shuffled in turn."""

    fit: Fit

    def describe(self) -> str:
        return f"{self.fit.describe()}: permutation importance"

    def _matrix(self, study: Study) -> Matrix:
        """The fit's, with no column in two regions."""
        matrix = self.fit.matrix(study)
        pieces = [(max(a, c), min(b, d)) for a, b in matrix.ranges for c, d in REGIONS.values()]
        return replace(matrix, ranges=tuple((start, stop) for start, stop in pieces if start < stop))

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(self._matrix(study).inputs(), self.fit.algorithm, self.fit.estimator(study).settings)

    def methods(self, study: Study) -> Mapping[str, object]:
        return self.fit.methods(study)

    def cost(self, study: Study) -> float:
        blocks = len(REGIONS) * len(self.fit.matrix(study).tracks)
        return self.fit.cost(study) * (1 + blocks * self.fit.estimator(study).prediction_share)

    def memory(self, study: Study) -> float:
        return self.fit.memory(study)

    def compute(self, study: Study) -> Entries:
        matrix = self._matrix(study)
        pairs, columns = study.run(matrix.sample).pairs, matrix.columns()
        data = Dataset(matrix.load(study), pairs["label"].to_numpy())
        blocks = columns.assign(region=region_of(columns["first"].to_numpy())).groupby(["track", "region"]).indices

        def losses(fold: Fold[Algorithm]) -> list[float]:
            values, labels = data.values[fold.split.test], data.targets[fold.split.test]
            order = np.random.default_rng([study.settings.seed, fold.split.fold]).permutation(len(values))
            intact, lost = auroc(labels, fold.predictions), []
            for block in blocks.values():
                kept = values[:, block]
                values[:, block] = kept[order]  # whole rows of the block move together
                lost.append(intact - auroc(labels, fold.model.predict(values)))
                values[:, block] = kept
            return lost

        tested = cross_validate(data, self.fit.estimator(study), chromosome_splits(pairs["chrom"], study.assembly))
        with ThreadPoolExecutor(study.threads) as pool:
            by_fold = pd.DataFrame(pool.map(losses, tested.folds))
        table = pd.DataFrame(list(blocks), columns=["track", "region"])
        return [BlockLosses.blocks(table.assign(drop=by_fold.mean(), sd=by_fold.std()))]
