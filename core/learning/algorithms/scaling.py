"""The base of algorithms that see log1p of the signal (keeping its sign) in standardised columns."""

from abc import abstractmethod
from typing import Self

import numpy as np

from ...genome.arrays import Array
from ..dataset import Dataset
from .base import Algorithm, State

_BLOCK_ROWS = 1024


def row_blocks(count: int) -> list[slice]:
    """Fixed blocks bound the temporaries, and make sums the same on any number of threads."""
    return [slice(first, first + _BLOCK_ROWS) for first in range(0, count, _BLOCK_ROWS)]


def _signed_log(values: Array) -> Array:
    return np.asarray(np.copysign(np.log1p(np.abs(values)), values))


class OnScaledColumns(Algorithm):
    """Subclasses learn and score scaled rows. What they learn joins the scaling in `_state`."""

    _state: State

    @abstractmethod
    def _learn_scaled(self, scaled: Array, labels: Array) -> State: ...

    @abstractmethod
    def _log_odds(self, scaled: Array) -> Array: ...

    def _learn(self, data: Dataset, rows: Array) -> None:
        from sklearn.preprocessing import StandardScaler

        scaled, scaler = np.empty((len(rows), data.values.shape[1]), dtype=np.float32), StandardScaler()
        for block in row_blocks(len(rows)):
            scaled[block] = _signed_log(data.values[rows[block]])
            scaler.partial_fit(scaled[block])
        mean, spread = scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)
        scaled -= mean
        scaled /= spread
        self._state = {"mean": mean, "spread": spread, **self._learn_scaled(scaled, data.targets[rows])}

    def _scaled(self, values: Array) -> Array:
        return np.asarray((_signed_log(values) - self._state["mean"]) / self._state["spread"])

    def predict(self, values: Array) -> Array:
        from scipy.special import expit

        log_odds = [self._log_odds(self._scaled(values[block])) for block in row_blocks(len(values))]
        return np.asarray(expit(np.concatenate(log_odds)))

    def save(self) -> State:
        return self._state

    def load(self, state: State) -> Self:
        self._state = state
        return self
