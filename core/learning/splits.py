"""How rows are split into training and test."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly

FOLDS = 5
TEST_SHARE = 0.2  # of a random split
_RANDOM_SPLIT_STREAM = 1  # keeps these draws apart from others of the same seed

FoldOf: TypeAlias = Mapping[str, int]  # the fold that holds each chromosome out


@dataclass(frozen=True)
class Split:
    """Row numbers to train on and to test."""

    fold: int
    train: Array
    test: Array

    def within(self, trainable: Array, testable: Array) -> "Split":
        """Only the rows that these masks allow on each side."""
        return Split(self.fold, self.train[trainable[self.train]], self.test[testable[self.test]])


def assign_folds(chroms: Iterable[str], assembly: Assembly, first: Collection[str] = ()) -> FoldOf:
    """Deals the chromosomes, the longest first, each to the fold that is shortest so far.

    Up to five chromosomes get a fold each. Those in `first` are dealt before the others, and so are spread out.
    """
    present, lengths, fold_of = set(chroms), np.zeros(FOLDS), {}
    if len(present) < 2:
        raise InputError(
            f"Holding chromosomes out needs data on at least two, and all of it lies on {', '.join(present)}. "
            "Add chromosomes, or use --protocol paper."
        )
    ordered = (name for name in assembly.chromosomes if name in present)
    for name in sorted(ordered, key=lambda name: (name not in first, -assembly.sizes[name])):
        fold_of[name] = int(lengths.argmin())
        lengths[fold_of[name]] += assembly.sizes[name]
    return fold_of


def row_folds(chroms: pd.Series, fold_of: FoldOf) -> Array:
    """Each row's fold, or -1 on a chromosome that no fold holds out."""
    codes, names = pd.factorize(chroms)
    return np.asarray(np.array([fold_of.get(name, -1) for name in names], dtype=int)[codes])


def fold_splits(chroms: pd.Series, fold_of: FoldOf) -> list[Split]:
    """For each fold: its chromosomes' rows to test, and all other rows to train on."""
    fold = row_folds(chroms, fold_of)
    present = np.unique(fold[fold >= 0]).tolist()
    return [Split(held, np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in present]


def chromosome_splits(chroms: pd.Series, assembly: Assembly) -> list[Split]:
    """Up to five folds, made from the chromosomes that the rows lie on."""
    return fold_splits(chroms, assign_folds(chroms.unique(), assembly))


def random_split(labels: Array, seed: int) -> Split:
    """A fifth of each class is tested."""
    rng, tested = np.random.default_rng([seed, _RANDOM_SPLIT_STREAM]), np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        tested[rng.permutation(rows)[: round(TEST_SHARE * len(rows))]] = True
    return Split(0, np.flatnonzero(~tested), np.flatnonzero(tested))
