"""The sets of columns that the k-mer and shape models read. `study.shape_tables` gives the tables of the shapes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..genome.arrays import Array
from ..io.shape_table import VALUES_A_PENTAMER, ShapeTable
from .kmers import kmer_counts
from .shape import shape_histograms

VERSION = 1  # raise it when the same bases give other columns


@dataclass(frozen=True)
class FeatureSet:
    """The counts of k-mers of these lengths, then the histograms of these shapes, which need their tables."""

    lengths: tuple[int, ...] = ()
    shapes: tuple[str, ...] = ()

    def __call__(self, bases: Array, tables: Mapping[str, ShapeTable] | None = None) -> Array:
        """From (rows, width) codes to (rows, columns)."""
        counts = [kmer_counts(bases, k) for k in self.lengths]
        histograms = [shape_histograms(bases, (tables or {})[shape]) for shape in self.shapes]
        return np.hstack([*counts, *histograms], dtype=np.float32)


_LENGTHS = (1, 2, 4, 6)
FEATURE_SETS = {
    **{f"{k}-mers": FeatureSet(lengths=(k,)) for k in _LENGTHS},
    **{shape: FeatureSet(shapes=(shape,)) for shape in VALUES_A_PENTAMER},
    "all": FeatureSet(_LENGTHS, tuple(VALUES_A_PENTAMER)),
}
