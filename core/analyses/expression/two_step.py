"""The model of Dong et al. 2012: a forest says whether a gene is on, and a linear regression how high."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...genome.arrays import Array
from ...learning.algorithms.base import Estimator, State
from ...learning.algorithms.trees import RandomForest
from ...learning.dataset import Dataset
from ...learning.metrics import THRESHOLD, correlations
from .levels import OFF, is_on

_PSEUDOCOUNTS = (0.001, 0.01, 0.05, 0.2)  # as shares of the track's top
_TOP_QUANTILE = 0.99
_FOREST = {"n_estimators": 100, "min_samples_leaf": 5}
_RIDGE = 1.0  # worth one gene, it keeps sparse tracks that nearly coincide from getting huge opposite weights
_FOREST_PREFIX = "forest "


def _best_bin(track: Array, level: Array) -> tuple[int, float, Array]:
    """The bin and the pseudocount whose logarithm follows expression best, and every bin's r at that pseudocount."""
    top = np.quantile(track[track > 0], _TOP_QUANTILE) if track.any() else 1.0
    tried = np.array([correlations(np.log2(track + np.float32(share * top)), level) for share in _PSEUDOCOUNTS])
    pseudocount, best = np.unravel_index(np.abs(tried).argmax(), tried.shape)
    return int(best), _PSEUDOCOUNTS[pseudocount] * top, tried[pseudocount]


@dataclass
class TwoStep(Estimator):
    """Values are (genes, tracks, 81), and predictions (genes, 2): the level, and the chance of being on.

    After `fit`, `correlations` (tracks, 81) and `by_track` say what it found.
    """

    threaded = True

    def _columns(self, signal: Array) -> Array:
        chosen = signal[:, np.arange(signal.shape[1]), self._state["bins"]]
        return np.asarray(np.log2(chosen.clip(min=0) + self._state["pseudocounts"]))

    def _fit_level(self, columns: Array, level: Array) -> Array:
        """Returns each track's part of the explained variance (Pratt): its standardised weight times its r."""
        from sklearn.linear_model import Ridge
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(columns)
        ridge = Ridge(_RIDGE).fit(scaler.transform(columns), level)
        weights = ridge.coef_ / scaler.scale_
        intercept = float(ridge.intercept_ - scaler.mean_ @ weights)
        self._state |= {"weights": weights, "intercept": intercept, "highest": float(level.max())}
        explained = (ridge.coef_ * correlations(columns, level)).clip(min=0)
        return np.asarray(explained / (explained.sum() or 1))

    def fit(self, data: Dataset, rows: Array) -> Self:
        signal, level = data.values[rows], data.targets[rows]
        chosen = [_best_bin(track.clip(min=0), level) for track in signal.transpose(1, 0, 2)]
        bins, pseudocounts, self.correlations = map(np.array, zip(*chosen, strict=True))
        self._state: State = {"bins": bins, "pseudocounts": pseudocounts}
        columns, on = self._columns(signal), is_on(level)
        level_importance = self._fit_level(columns[on], level[on])
        self._forest = RandomForest(_FOREST, self.seed, self.threads).fit(Dataset(columns, on), np.arange(len(on)))
        self.by_track = {
            "best_bin": bins,
            "pseudocount": pseudocounts,
            "on_off_importance": self._forest.importance() / (self._forest.importance().sum() or 1),
            "level_importance": level_importance,
        }
        return self

    def predict(self, values: Array) -> Array:
        columns, state = self._columns(values), self._state
        chance_on = self._forest.predict(columns)
        level = (columns @ state["weights"] + state["intercept"]).clip(OFF, state["highest"])
        return np.column_stack([np.where(chance_on > THRESHOLD, level, OFF), chance_on])

    def save(self) -> State:
        return self._state | {_FOREST_PREFIX + name: value for name, value in self._forest.save().items()}

    def load(self, state: State) -> Self:
        self._state = state
        self._forest = RandomForest().load({name.removeprefix(_FOREST_PREFIX): value for name, value in state.items()})
        return self

    @classmethod
    def methods(cls) -> dict[str, object]:
        return super().methods() | RandomForest.methods()
