"""How rows are split into training and test."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly

FOLDS = 5
TEST_SHARE = 0.2  # of a random split
BLOCKS = 2 * FOLDS  # that a genome of too few chromosomes is cut into
_LARGEST_SHARE = 2 / 3  # of the genome in one chromosome; without a larger one, too little is left to train on
_FEWEST_CHROMOSOMES = 3  # an estimator that tunes itself needs two among its training rows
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


@dataclass(frozen=True, eq=False)
class Holdout:
    """A genome in groups that are held out whole: its chromosomes, or long blocks where those are too few."""

    extents: pd.DataFrame  # group, chrom, start and end, in genome order
    in_blocks: bool

    @classmethod
    def of(cls, sizes: Mapping[str, int]) -> Self:
        """From the lengths of the chromosomes that have sequence. No rows decide it, so all models share it."""
        total = sum(sizes.values())
        in_blocks = len(sizes) < _FEWEST_CHROMOSOMES or max(sizes.values()) > _LARGEST_SHARE * total
        extents = []
        for chrom, size in sizes.items():
            blocks = max(round(BLOCKS * size / total), 1) if in_blocks else 1
            for start, end in pairwise(size * edge // blocks for edge in range(blocks + 1)):
                extents.append((f"{chrom}:{start + 1}-{end}" if blocks > 1 else chrom, chrom, start, end))
        return cls(pd.DataFrame(extents, columns=["group", "chrom", "start", "end"]), in_blocks)

    @cached_property
    def fold_of(self) -> FoldOf:
        """The fold that holds each group out."""
        lengths = dict(zip(self.extents["group"], self.extents["end"] - self.extents["start"], strict=True))
        return assign_folds(lengths, Assembly("groups", lengths))

    def groups(self, chroms: Any, positions: Any) -> Array:
        """The group of each place; the empty string for one outside the genome."""
        chroms, positions = np.asarray(chroms, dtype=object), np.asarray(positions)
        groups = np.full(len(chroms), "", dtype=object)
        present = self.extents[self.extents["chrom"].isin(set(chroms))]
        for group, chrom, start, end in present.itertuples(index=False):
            groups[(chroms == chrom) & (start <= positions) & (positions < end)] = group
        return groups

    def folds(self, chroms: Any, positions: Any) -> Array:
        """The fold that holds each place out, or -1."""
        return row_folds(pd.Series(self.groups(chroms, positions)), self.fold_of)

    def within_one(self, chroms: Any, starts: Any, ends: Any) -> Array:
        """Whether each stretch lies in a single group. Any other would be shared between folds."""
        first = self.groups(chroms, starts)
        return np.asarray((first != "") & (first == self.groups(chroms, np.asarray(ends) - 1)))


def random_split(labels: Array, seed: int) -> Split:
    """A fifth of each class is tested."""
    rng, tested = np.random.default_rng([seed, _RANDOM_SPLIT_STREAM]), np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        tested[rng.permutation(rows)[: round(TEST_SHARE * len(rows))]] = True
    return Split(0, np.flatnonzero(~tested), np.flatnonzero(tested))
