"""The SVM and the networks, which see log1p of the signal (keeping its sign) in standardised columns."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...genome.arrays import Array
from .base import Model, Settings, Training

_BLOCK_ROWS = 1024
_MIN_ROWS_TO_STOP_EARLY = 200
_MIN_BATCHES = 20


def _blocks(count: int) -> list[slice]:
    return [slice(first, first + _BLOCK_ROWS) for first in range(0, count, _BLOCK_ROWS)]


def _signed_log(values: Array) -> Array:
    return np.asarray(np.copysign(np.log1p(np.abs(values)), values))


def standardise(data: Training) -> tuple[Array, Callable[[Array], Array]]:
    """The scaled training rows, and the function that scales any other rows like them."""
    from sklearn.preprocessing import StandardScaler

    scaled, scaler = np.empty((len(data.rows), data.values.shape[1]), dtype=np.float32), StandardScaler()
    for block in _blocks(len(scaled)):
        scaled[block] = _signed_log(data.values[data.rows[block]])
        scaler.partial_fit(scaled[block])
    mean, spread = scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)
    scaled -= mean
    scaled /= spread
    return scaled, lambda values: (_signed_log(values) - mean) / spread


def _squares(values: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", values, values, dtype=np.float64))


def _rbf(rows: Array, others: Array, other_squares: Array, gamma: float) -> Array:
    distance = _squares(rows)[:, None] + other_squares - 2 * (rows @ others.T)
    return np.asarray(np.exp(-gamma * np.maximum(distance, 0, out=distance), out=distance))


def fit_svm(data: Training, settings: Settings) -> Model:
    """libsvm on a kernel from matrix products, which is far quicker than its own evaluation pair by pair."""
    from scipy.special import expit
    from sklearn.svm import SVC

    scaled, scale = standardise(data)
    squares = _squares(scaled)
    gamma = settings.get("gamma", "scale")
    gamma = 1 / max(squares.mean(), 1e-9) if gamma == "scale" else float(gamma)
    kernel = np.empty((len(scaled), len(scaled)))

    def fill(block: slice) -> None:
        part = _rbf(scaled[block], scaled[: block.stop], squares[: block.stop], gamma)
        kernel[block, : block.stop], kernel[: block.stop, block] = part, part.T

    with ThreadPoolExecutor(data.threads) as pool:
        list(pool.map(fill, _blocks(len(scaled))))
    machine = SVC(kernel="precomputed", C=settings["C"], cache_size=400).fit(kernel, data.labels[data.rows])
    weights, intercept = np.zeros(len(scaled)), machine.intercept_[0]
    weights[machine.support_] = machine.dual_coef_[0]

    def score(values: Array) -> Array:
        margins = [_rbf(scale(values[block]), scaled, squares, gamma) @ weights for block in _blocks(len(values))]
        return np.asarray(expit(np.concatenate(margins) + intercept))

    return Model(score)


def fit_network(data: Training, settings: Settings) -> Model:
    from sklearn.neural_network import MLPClassifier

    scaled, scale = standardise(data)
    options = {
        "early_stopping": len(scaled) >= _MIN_ROWS_TO_STOP_EARLY,
        "batch_size": int(np.clip(len(scaled) // _MIN_BATCHES, 1, 200)),
        **settings,
    }
    network = MLPClassifier(random_state=data.seed, **options).fit(scaled, data.labels[data.rows])
    return Model(lambda values: np.asarray(network.predict_proba(scale(values))[:, 1]))
