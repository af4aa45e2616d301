"""Which tracks matter where: the trees' own importance at all 1,500 bins."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...errors import InputError
from ...features.matrix import Matrix, MatrixInputs
from ...features.subsets import ALL, Subset
from ...learning.algorithms.base import FLOAT_BYTES, Settings, Shape
from ...learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM, TREES
from ...learning.dataset import Dataset
from ...learning.evaluation import Classification
from ...pairs.sample import Sample
from ...study.study import Study
from .estimators import estimator_for, settings_for
from .fits import Fit, fitting_methods, matrix_for
from .protocols import PAPER

_SHUFFLING_STREAM = 2  # keeps these draws apart from others of the same seed
_SPARED_BYTES_A_CELL = 3  # a fit on all rows need not copy them


class ColumnImportance(Result):
    """A `value` for each column of the matrix."""

    importance = Part[pd.DataFrame]()


class _Inputs(NamedTuple):
    matrix: MatrixInputs
    algorithm: str
    settings: Settings
    shuffled: bool


@dataclass(frozen=True)
class Importance(Task[Study, ColumnImportance]):
    """One fit on the whole sample; with `shuffled` labels it is the null.

    The fit is always `uniform`: graded columns show a peak at the anchors even for shuffled labels.
    """

    cell: str
    subset: Subset = ALL
    algorithm: str = MAIN_ALGORITHM
    shuffled: bool = False

    def describe(self) -> str:
        what = "shuffled-label null" if self.shuffled else "importance"
        return f"{self.cell}: {ALGORITHMS[self.algorithm].label} {what} on {self.subset.name}"

    def matrix(self, study: Study) -> Matrix:
        """Its columns."""
        return matrix_for(study, Sample(self.cell), self.subset, "uniform")

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(self.matrix(study).inputs(), self.algorithm, settings_for(study, self.algorithm), self.shuffled)

    def methods(self, study: Study) -> Mapping[str, object]:
        return fitting_methods(self.algorithm)

    def _shape(self, study: Study) -> Shape:
        return self.matrix(study).shape(study, Sample(self.cell).expected_rows(study))

    def cost(self, study: Study) -> float:
        return estimator_for(study, self.algorithm).cost(self._shape(study))

    def memory(self, study: Study) -> float:
        shape = self._shape(study)
        matrix = (FLOAT_BYTES - _SPARED_BYTES_A_CELL) * shape.rows * shape.columns
        return matrix + estimator_for(study, self.algorithm).memory(shape)

    def compute(self, study: Study) -> Entries:
        labels = study.run(Sample(self.cell)).pairs["label"].to_numpy()
        if self.shuffled:
            labels = np.random.default_rng([study.settings.seed, _SHUFFLING_STREAM]).permutation(labels)
        estimator = estimator_for(study, self.algorithm)
        values = self.matrix(study).load(study, by_column=estimator.reads_by_column)
        model = estimator.fit(Dataset(values, labels), np.arange(len(labels)))
        return [ColumnImportance.importance(pd.DataFrame({"value": model.importance()}))]


ImportanceTask: TypeAlias = Task[Study, ColumnImportance | Classification]


def importance_task(cell: str, subset: Subset, algorithm: str, protocol: str) -> ImportanceTask:
    """Under `paper` the evaluated fit is `uniform` already, and its importance is the one shown."""
    if algorithm not in TREES:
        raise InputError(f"Only {', '.join(TREES)} have an importance of their own; the others have a permutation one.")
    return Fit(cell, subset, algorithm, protocol) if protocol == PAPER else Importance(cell, subset, algorithm)
