"""The one loop that fits an estimator on each split and predicts the rows held out."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from ..errors import InputError
from ..genome.arrays import Array
from .algorithms.base import FLOAT_BYTES, Estimator, Shape
from .dataset import Dataset
from .splits import Split

VERSION = 1  # of how rows are split and cross-validated; raise it when either changes the numbers

E = TypeVar("E", bound=Estimator)


@dataclass(frozen=True)
class Fold(Generic[E]):
    """A split, the estimator fitted on its training rows, and the predictions for its test rows."""

    split: Split
    model: E
    predictions: Array


@dataclass(frozen=True)
class CrossValidation(Generic[E]):
    """The folds. `rows`, `fold_numbers` and `predictions` join them, in the order of the dataset's rows."""

    folds: list[Fold[E]]
    seconds: float

    def _joined(self, parts: Sequence[Array]) -> Array:
        order = np.argsort(np.concatenate([fold.split.test for fold in self.folds]), kind="stable")
        return np.asarray(np.concatenate(parts)[order])

    @property
    def rows(self) -> Array:
        """The rows that were tested."""
        return self._joined([fold.split.test for fold in self.folds])

    @property
    def fold_numbers(self) -> Array:
        """The fold that tested each."""
        return self._joined([np.full(len(fold.split.test), fold.split.fold) for fold in self.folds])

    @property
    def predictions(self) -> Array:
        """(tested rows, …)."""
        return self._joined([fold.predictions for fold in self.folds])


def _fits_at_once(estimator: Estimator, splits: int) -> int:
    """Folds run side by side unless one fit keeps the cores busy."""
    return 1 if estimator.threaded else max(min(estimator.threads, splits), 1)


def peak_memory(estimator: Estimator, shape: Shape, splits: int) -> float:
    """Rough bytes of a cross-validation whose training rows have this shape, the dataset included."""
    at_once = _fits_at_once(estimator, splits)
    fits = at_once * estimator.memory(shape) + (splits - at_once) * estimator.fitted_bytes(shape)
    return FLOAT_BYTES * shape.rows * shape.columns + fits


def cross_validate(dataset: Dataset, estimator: E, splits: Sequence[Split]) -> CrossValidation[E]:
    """Fits a copy of the estimator on each split that has rows to test. The numbers do not depend on its threads."""
    splits = [split for split in splits if len(split.test)]
    at_once = _fits_at_once(estimator, len(splits))

    def fit(split: Split) -> Fold[E]:
        if len(np.unique(dataset.targets[split.train])) < 2:
            raise InputError("A fold's training rows are all alike. The study needs data on more chromosomes.")
        model = replace(estimator, threads=estimator.threads // at_once).fit(dataset, split.train)
        return Fold(split, model, model.predict(dataset.values[split.test]))

    started = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        folds = list(pool.map(fit, splits))
    return CrossValidation(folds, time.perf_counter() - started)
