"""Logistic regression with glmnet's penalty, whose strength is chosen on a part of the training rows."""

from typing import ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from ..dataset import Dataset
from .base import Algorithm, Settings, State

TUNING_SHARE = 0.25  # of the training rows, held out to choose the penalty
_PENALTY_STEP = 0.6  # each penalty of the path is this share of the one before
_PATH_LENGTH = 14  # down to about a thousandth of the penalty that keeps every weight at 0
_PATIENCE = 2  # penalties in a row that do no better, before the path is left
_MOST_STEPS = 500  # at one penalty
_REMEMBERED_LOSSES = 5  # a step must only beat the worst of these, which lets it be long
_LONGEST_STEP = 1e4
_SPARSE_SHARE = 0.25  # with fewer cells filled than this, sparse products are quicker


def tuning_rows(data: Dataset, rows: Array) -> Array:
    """Which of the rows to hold out: whole chromosomes if that leaves both classes on each side, else the last rows."""
    labels = data.targets[rows].astype(bool)
    if data.chroms is not None:
        _, groups, sizes = np.unique(data.chroms[rows], return_inverse=True, return_counts=True)
        smallest_first = np.argsort(sizes, kind="stable")
        taken = 1 + np.searchsorted(sizes[smallest_first].cumsum(), TUNING_SHARE * len(rows))
        held = np.isin(groups, smallest_first[: min(int(taken), len(sizes) - 1)])
        if held.mean() >= TUNING_SHARE / 2 and len(set(labels[held])) == len(set(labels[~held])) == 2:
            return held
    held = np.zeros(len(rows), dtype=bool)
    for label in (False, True):
        members = np.flatnonzero(labels == label)
        held[members[len(members) - int(TUNING_SHARE * len(members)) :]] = True
    return held


def _log_loss(log_odds: Array, labels: Array) -> float:
    return float(np.mean(np.logaddexp(0, np.where(labels, -log_odds, log_odds))))


class _Regression:
    """Weights of standardised columns, then the intercept. Each `solve` starts from the last one's weights."""

    def __init__(self, values: Array, labels: Array, l1_ratio: float) -> None:
        from scipy.sparse import csr_array

        is_sparse = np.count_nonzero(values) < _SPARSE_SHARE * values.size
        self._values = csr_array(values).astype(float) if is_sparse else values.astype(float)
        self._transposed, self._labels, self._l1_ratio = self._values.T, labels, l1_ratio
        self._mean = self._values.mean(axis=0)
        variance = (self._values**2).mean(axis=0) - self._mean**2
        self.spread = np.sqrt(np.where(np.ptp(values, axis=0) > 0, variance, np.inf))  # a constant gets no weight
        self.weights = np.append(np.zeros(values.shape[1]), np.log(labels.mean() / (1 - labels.mean())))

    def unscaled(self, weights: Array) -> tuple[Array, float]:
        """The slopes and the intercept, for the columns as they were given."""
        slopes = weights[:-1] / self.spread
        return slopes, float(weights[-1] - self._mean @ slopes)

    def _log_odds(self, weights: Array) -> Array:
        slopes, intercept = self.unscaled(weights)
        return np.asarray(self._values @ slopes + intercept)

    def _gradient(self, log_odds: Array) -> Array:
        from scipy.special import expit

        errors = (expit(log_odds) - self._labels) / len(log_odds)
        return np.append((self._transposed @ errors - self._mean * errors.sum()) / self.spread, errors.sum())

    def path(self) -> Array:
        """Falling penalties, from the least that keeps every weight at 0."""
        greatest = np.abs(self._gradient(self._log_odds(self.weights))[:-1]).max() / self._l1_ratio
        return np.asarray(greatest * _PENALTY_STEP ** np.arange(_PATH_LENGTH))

    def solve(self, penalty: float, tolerance: float) -> None:
        """Proximal gradient descent, with Barzilai and Borwein's step lengths."""
        lasso, ridge = penalty * self._l1_ratio, penalty * (1 - self._l1_ratio)

        def loss(weights: Array, log_odds: Array) -> float:
            size = lasso * np.abs(weights[:-1]).sum() + ridge * (weights[:-1] @ weights[:-1]) / 2
            return _log_loss(log_odds, self._labels) + float(size)

        log_odds, step = self._log_odds(self.weights), 1.0
        gradient, losses = self._gradient(log_odds), [loss(self.weights, log_odds)]
        for _ in range(_MOST_STEPS):
            tried = self.weights - step * gradient
            tried[:-1] = np.sign(tried[:-1]) * np.maximum(np.abs(tried[:-1]) - step * lasso, 0) / (1 + step * ridge)
            move = tried - self.weights
            if np.abs(move).max() <= tolerance * step:
                return
            log_odds = self._log_odds(tried)
            tried_loss = loss(tried, log_odds)
            if tried_loss > max(losses[-_REMEMBERED_LOSSES:]):
                step /= 4
                continue
            new_gradient = self._gradient(log_odds)
            curvature = move @ (new_gradient - gradient) / (move @ move)
            self.weights, gradient, step = tried, new_gradient, 1 / max(curvature, 1 / _LONGEST_STEP)
            losses.append(tried_loss)


class ElasticNet(Algorithm):
    """The setting `penalty` fixes what is otherwise tuned. `l1_ratio` is glmnet's alpha."""

    name = "glmnet"
    label = "Elastic net"
    defaults: ClassVar[Settings] = {"l1_ratio": 0.5, "penalty": None, "tolerance": 2e-4}
    has_importance = True
    seconds_a_million_cells = 0.05

    def _tuned_penalty(self, data: Dataset, rows: Array, settings: Settings) -> float:
        """The one with the least log loss on the rows held out."""
        held, labels = tuning_rows(data, rows), data.targets[rows].astype(bool)
        regression = _Regression(data.values[rows[~held]], labels[~held], settings["l1_ratio"])
        path, held_values, losses = regression.path(), data.values[rows[held]].astype(float), []
        if not held.any():  # a handful of rows supports no weight
            return float(path[0])
        for penalty in path:
            regression.solve(penalty, settings["tolerance"])
            slopes, intercept = regression.unscaled(regression.weights)
            losses.append(_log_loss(held_values @ slopes + intercept, labels[held]))
            if len(losses) - 1 - np.argmin(losses) >= _PATIENCE:
                break
        return float(path[np.argmin(losses)])

    def _learn(self, data: Dataset, rows: Array) -> None:
        settings = {**self.defaults, **self.settings}
        penalty = settings["penalty"] or self._tuned_penalty(data, rows, settings)
        regression = _Regression(data.values[rows], data.targets[rows].astype(bool), settings["l1_ratio"])
        regression.solve(penalty, settings["tolerance"])
        slopes, intercept = regression.unscaled(regression.weights)
        self._state = {"slopes": slopes, "intercept": intercept, "weights": regression.weights[:-1], "penalty": penalty}

    def predict(self, values: Array) -> Array:
        from scipy.special import expit

        return np.asarray(expit(values @ self._state["slopes"] + self._state["intercept"]))

    def weights(self) -> Array:
        """The change in log odds for one standard deviation more of each column."""
        return np.asarray(self._state["weights"])

    def importance(self) -> Array:
        """The size of each column's weight."""
        return np.asarray(np.abs(self.weights()))

    def save(self) -> State:
        return self._state

    def load(self, state: State) -> Self:
        self._state = state
        return self
