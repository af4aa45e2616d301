"""Rows to learn from."""

from dataclasses import dataclass

from ..genome.arrays import Array


@dataclass(frozen=True)
class Dataset:
    """Any kind of row: pairs of sites, genes, stretches of sequence. Every array has the rows on its first axis."""

    values: Array  # (rows, …)
    targets: Array  # booleans for classes, or numbers
    weights: Array | None = None  # how many rows each stands for
    chroms: Array | None = None  # for an estimator that holds chromosomes out among its own training rows
