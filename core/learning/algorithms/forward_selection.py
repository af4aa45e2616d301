"""Forward selection over groups of columns, as an estimator, so that it is made anew inside each training fold."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ..cross_validation import cross_validate
from ..dataset import Dataset
from ..metrics import auroc
from ..splits import Split
from .base import Estimator, State
from .boosting import Boosting

MAX_STEPS = 5
# Groups are tried with a shorter, coarser run of XGBoost; the chosen ones are fitted with the full one.
_TRIAL = {"n_estimators": 25, "max_depth": 3, "learning_rate": 0.4, "max_bin": 16}
_VALIDATING = 3  # every third training chromosome


def _inner_split(chroms: Array | None, count: int) -> Split:
    validating = np.ones(count, dtype=bool) if chroms is None else pd.factorize(chroms)[0] % _VALIDATING == 0
    if validating.all():  # a single chromosome is cut instead
        validating = np.arange(count) < count / _VALIDATING
    return Split(0, np.flatnonzero(~validating), np.flatnonzero(validating))


def _joined(values: Array, groups: list[int]) -> Array:
    return values[:, groups].reshape(len(values), -1)


@dataclass
class ForwardSelection(Estimator):
    """Values are (rows, groups, columns); predictions are (rows, steps), by the first one, two … groups chosen.

    `settings` are those of the full XGBoost.
    """

    def _boosting(self) -> Boosting:
        return Boosting(self.settings, self.seed, self.threads)

    def fit(self, data: Dataset, rows: Array) -> Self:
        values, labels = data.values[rows], data.targets[rows]
        inner = _inner_split(None if data.chroms is None else data.chroms[rows], len(rows))
        trial = replace(self._boosting(), settings=_TRIAL)
        self.chosen: list[int] = []
        self._models: list[Boosting] = []

        def merit(group: int) -> float:
            tried = Dataset(_joined(values, [*self.chosen, group]), labels)
            return auroc(labels[inner.test], cross_validate(tried, trial, [inner]).predictions)

        for _ in range(min(MAX_STEPS, values.shape[1])):
            self.chosen.append(max((group for group in range(values.shape[1]) if group not in self.chosen), key=merit))
            so_far = Dataset(_joined(values, self.chosen), labels)
            self._models.append(self._boosting().fit(so_far, np.arange(len(rows))))
        return self

    def predict(self, values: Array) -> Array:
        by_step = [model.predict(_joined(values, self.chosen[:step])) for step, model in enumerate(self._models, 1)]
        return np.column_stack(by_step)

    def save(self) -> State:
        return {"chosen": self.chosen, "models": [model.save() for model in self._models]}

    def load(self, state: State) -> Self:
        self.chosen, self._models = state["chosen"], [self._boosting().load(saved) for saved in state["models"]]
        return self
