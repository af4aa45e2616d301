"""The support vector machine."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from .base import FLOAT_BYTES, Settings, Shape, State
from .scaling import OnScaledColumns, row_blocks

_KERNEL_BYTES = 9  # for each two rows: a double, and libsvm's share
_LIBSVM_CACHE_MB = 400


def _squares(values: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", values, values, dtype=np.float64))


def _rbf(rows: Array, others: Array, other_squares: Array, gamma: float) -> Array:
    distance = _squares(rows)[:, None] + other_squares - 2 * (rows @ others.T)
    return np.asarray(np.exp(-gamma * np.maximum(distance, 0, out=distance), out=distance))


class SupportVectors(OnScaledColumns):
    """libsvm on an RBF kernel from matrix products, which is far quicker than its own evaluation pair by pair.

    Its score is the logistic of the margin, not a probability.
    """

    name = "svm"
    label = "SVM"
    defaults: ClassVar[Settings] = {"C": 100}
    tunable = frozenset({"gamma"})
    prediction_share = 0.13
    keeps_rows = True

    def _learn_scaled(self, scaled: Array, labels: Array) -> State:
        from sklearn.svm import SVC

        squares, gamma = _squares(scaled), self.settings.get("gamma", "scale")
        gamma = 1 / max(float(squares.mean()), 1e-9) if gamma == "scale" else float(gamma)
        kernel = np.empty((len(scaled), len(scaled)))

        def fill(block: slice) -> None:
            part = _rbf(scaled[block], scaled[: block.stop], squares[: block.stop], gamma)
            kernel[block, : block.stop], kernel[: block.stop, block] = part, part.T

        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(fill, row_blocks(len(scaled))))
        machine = SVC(kernel="precomputed", C=self.settings["C"], cache_size=_LIBSVM_CACHE_MB).fit(kernel, labels)
        # Most rows are support vectors, so all are kept: picking them out would copy the matrix.
        weights = np.zeros(len(scaled))
        weights[machine.support_] = machine.dual_coef_[0]
        intercept = float(machine.intercept_[0])
        return {"rows": scaled, "squares": squares, "gamma": gamma, "weights": weights, "intercept": intercept}

    def _log_odds(self, scaled: Array) -> Array:
        state = self._state
        kernel = _rbf(scaled, state["rows"], state["squares"], state["gamma"])
        return np.asarray(kernel @ state["weights"] + state["intercept"])

    def save_without_rows(self) -> State:
        return {name: value for name, value in self._state.items() if name != "rows"}

    def load_with_rows(self, state: State, training_values: Callable[[], Array]) -> Self:
        self.load(state)
        rows = np.array(training_values(), dtype=np.float32)
        for block in row_blocks(len(rows)):
            rows[block] = self._scaled(rows[block])
        return self.load({**state, "rows": rows})

    def memory(self, shape: Shape) -> float:
        return super().memory(shape) + _KERNEL_BYTES * shape.rows**2

    def fitted_bytes(self, shape: Shape) -> float:
        return FLOAT_BYTES * shape.rows * shape.columns
