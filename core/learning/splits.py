"""How rows are split into training and test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import FOLDS, Assembly

PROTOCOLS = {"strict": "graded", "paper": "uniform"}  # each with its layout
TEST_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    fold: int
    train: Array
    test: Array


def chromosome_splits(chroms: pd.Series, assembly: Assembly) -> list[Split]:
    fold = assembly.folds(chroms)
    if len(present := np.unique(fold)) < 2:
        raise InputError(
            f"Holding chromosomes out needs data in at least two of the {FOLDS} folds, and all of it lies on "
            f"{', '.join(chroms.unique()[:5])}. Add chromosomes, or use --protocol paper."
        )
    return [Split(int(held), np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in present]


def splits(protocol: str, pairs: pd.DataFrame, assembly: Assembly, seed: int) -> list[Split]:
    if protocol == "strict":
        return chromosome_splits(pairs["chrom"], assembly)
    rng, tested = np.random.default_rng([seed, 1]), np.zeros(len(pairs), dtype=bool)
    for rows in pairs.groupby("label").indices.values():
        tested[rng.permutation(rows)[: round(TEST_SHARE * len(rows))]] = True
    return [Split(0, np.flatnonzero(~tested), np.flatnonzero(tested))]
