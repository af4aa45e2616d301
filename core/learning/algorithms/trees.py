"""The decision tree and the random forest."""

from typing import Any

import numpy as np

from ...genome.arrays import Array
from .base import Model, Settings, Training

_BLOCK_ROWS = 256


def _by_column(values: Array, rows: Array) -> Array:
    """Trees read one column at a time, which is several times quicker when its values lie together."""
    if values.flags.f_contiguous and len(rows) == len(values):
        return values
    copy = np.empty((len(rows), values.shape[1]), dtype=np.float32, order="F")
    for first in range(0, len(rows), _BLOCK_ROWS):
        copy[first : first + _BLOCK_ROWS] = values[rows[first : first + _BLOCK_ROWS]]
    return copy


def _fit(estimator: Any, data: Training) -> Model:
    estimator.fit(_by_column(data.values, data.rows), data.labels[data.rows])
    if hasattr(estimator, "n_jobs"):
        estimator.n_jobs = 1  # threads would add up the trees' votes in varying order
    return Model(lambda values: np.asarray(estimator.predict_proba(values)[:, 1]), estimator.feature_importances_)


def fit_tree(data: Training, settings: Settings) -> Model:
    from sklearn.tree import DecisionTreeClassifier

    return _fit(DecisionTreeClassifier(random_state=data.seed, **settings), data)


def fit_forest(data: Training, settings: Settings) -> Model:
    from sklearn.ensemble import RandomForestClassifier

    return _fit(RandomForestClassifier(random_state=data.seed, n_jobs=data.threads, **settings), data)
