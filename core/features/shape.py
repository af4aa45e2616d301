"""The shape of the double helix along a sequence, by DNAshape's sliding pentamer (Zhou et al. 2013)."""

import numpy as np

from ..genome.arrays import Array
from ..io.shape_table import PENTAMER, ShapeTable
from .kmers import count_in_rows, word_numbers

BINS = 25


def shape_values(bases: Array, table: ShapeTable) -> Array:
    """From (rows, width) codes to a value for each base pair, or for each of the width - 1 steps between them.

    A step takes the mean of the two pentamers around it, or the value of one if the other holds an N or passes
    the end. Where no pentamer gives a value it is NaN.
    """
    padded = np.pad(table.values, ((0, 1), (0, 0)), constant_values=np.nan)  # the last row serves words with an N
    margin = PENTAMER // 2
    centred = np.full(bases.shape, len(table.values))
    centred[:, margin:-margin] = word_numbers(bases, PENTAMER)
    if table.values.shape[1] == 1:
        return np.asarray(padded[:, 0].take(centred))
    from_left, from_right = padded[:, 1].take(centred[:, :-1]), padded[:, 0].take(centred[:, 1:])
    # fmin and fmax pass over a NaN, so that a lone value is its own mean.
    return np.asarray((np.fmin(from_left, from_right) + np.fmax(from_left, from_right)) / 2)


def bin_edges(table: ShapeTable) -> Array:
    """Equal bins from the table's least value to its greatest, so that no window decides another's columns."""
    return np.linspace(table.values.min(), table.values.max(), BINS + 1)


def shape_histograms(bases: Array, table: ShapeTable) -> Array:
    """How many of each row's values fall in each bin, shaped (rows, BINS). Both strands give the same."""
    inner_edges = bin_edges(table)[1:-1]

    def bins_of(block: Array) -> Array:
        values = shape_values(block, table)
        return np.where(np.isnan(values), BINS, np.searchsorted(inner_edges, values, side="right"))

    return count_in_rows(bases, bins_of, BINS)
