"""Clusters of read pairs by density peaks, on the map whose axes are a pair's left and right end.

The map is cut into tiles, and the pairs of a tile move as one. A tile has a bounded number of neighbours however deep
the library is, which keeps the time linear. The distance between two tiles is the larger of their two ends' distances.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...genome.arrays import Array, running_total

_ROW = 2**32  # what one row adds to a tile's key


@dataclass(frozen=True)
class Tiles:
    """The tiles that hold pairs, sorted by row (the left end) and then column (the right end)."""

    keys: Array
    pairs: Array

    @classmethod
    def of(cls, left: Array, right: Array, width: int) -> "Tiles":
        """Count pairs in tiles of `width` bases a side."""
        return cls(*np.unique((left // width).astype(np.int64) * _ROW + right // width, return_counts=True))

    @property
    def rows(self) -> Array:
        return self.keys // _ROW

    @property
    def columns(self) -> Array:
        return self.keys % _ROW

    def subset(self, kept: Array) -> "Tiles":
        """The tiles that a mask or sorted indices select."""
        return Tiles(self.keys[kept], self.pairs[kept])

    def pairs_around(self, centres: "Tiles", rows: range, columns: range) -> Array:
        """The number of pairs in a rectangle, given by its offsets from each centre."""
        before, found = running_total(self.pairs), np.zeros(len(centres.keys))
        for row in rows:
            first, stop = (
                np.searchsorted(self.keys, centres.keys + row * _ROW + column)
                for column in (columns.start, columns.stop)
            )
            found += before[stop] - before[first]
        return found

    def distance(self, first: Array, second: Array) -> Array:
        """The distance between tiles, given by their indices."""
        (row, column), (other_row, other_column) = (np.divmod(self.keys[each], _ROW) for each in (first, second))
        return np.asarray(np.maximum(np.abs(row - other_row), np.abs(column - other_column)))

    def neighbours(self, reach: int) -> Iterator[tuple[Array, Array, Array]]:
        """Each two tiles within `reach`, once, in batches of (index, later index, distance)."""
        keys = np.append(self.keys, np.iinfo(np.int64).max)  # the last stops every walk
        for row in range(reach + 1):
            tile, straight_on = np.arange(len(self.keys)), self.keys + row * _ROW
            other = np.searchsorted(keys, straight_on - reach) if row else tile + 1
            while len(tile):
                near = np.flatnonzero(keys[other] <= straight_on + reach)
                tile, other, straight_on = tile[near], other[near], straight_on[near]
                yield tile, other, np.maximum(row, np.abs(keys[other] - straight_on))
                other = other + 1


def densities(tiles: Tiles, reach: int) -> Array:
    """The number of pairs within `reach` of each tile, its own included."""
    density = tiles.pairs.copy()
    for tile, other, _ in tiles.neighbours(reach):
        np.add.at(density, tile, tiles.pairs[other])
        np.add.at(density, other, tiles.pairs[tile])
    return density


def centres(tiles: Tiles, density: Array, reach: int) -> Array:
    """For each tile, the index of its cluster's centre.

    A centre has no denser tile within `reach`. Any other tile joins the cluster of the nearest denser tile, and of
    several equally near ones the densest. Of two equally dense tiles, the fuller and then the earlier is the denser.
    """
    count = len(density)
    densest_first = np.lexsort((-tiles.pairs, -density))
    rank = np.empty(count, dtype=np.int64)
    rank[densest_first] = np.arange(count)
    # One number orders the choices by distance and then rank. A tile starts as its own choice, beyond reach.
    choice = (reach + 1) * count + rank
    for tile, other, distance in tiles.neighbours(reach):
        sparser = np.where(rank[tile] > rank[other], tile, other)
        np.minimum.at(choice, sparser, distance * count + np.minimum(rank[tile], rank[other]))
    centre = densest_first[choice % max(count, 1)]
    while not np.array_equal(centre, centre[centre]):
        centre = centre[centre]
    return centre
