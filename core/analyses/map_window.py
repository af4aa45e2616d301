"""The part of a contact map that lies over a locus, at a resolution that suits the locus's width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..genome.arrays import Array
from ..genome.locus import Locus
from ..io.contacts import ContactMap

MOST_BINS = 300  # across the locus
_REACH = 0.5  # the longest distance that is shown, as a share of the locus's width
_LEAST_REACH = 3  # bins
_LARGEST_STEP = 2.5  # between Juicer's resolutions; a stored one that is further off wastes the room


@dataclass(frozen=True)
class MapWindow:
    """A square of the map that holds every contact with its middle in the locus, up to `reach` bp long."""

    values: Array  # NaN where nothing is known
    start: int  # of the first bin
    resolution: int
    reach: int
    balancing: str  # the weights' name; empty for raw counts
    over_expected: bool

    def at(self, left: Array, right: Array) -> Array:
        """The values between these positions, or NaN beyond the square."""
        rows, columns = (np.floor((end - self.start) / self.resolution).astype(int) for end in (left, right))
        inside = (rows >= 0) & (columns < len(self.values))
        found = np.full(inside.shape, np.nan)
        found[inside] = self.values[rows[inside], columns[inside]]
        return found


def fitting_resolution(stored: Sequence[int], finest: float) -> int:
    """The first stored resolution that is not finer than `finest`, if one is near. Else a round multiple of one."""
    coarser, finer = [size for size in stored if size >= finest], [size for size in stored if size < finest]
    if coarser and (not finer or coarser[0] <= _LARGEST_STEP * finest):
        return coarser[0]
    multiples = (finer[-1] * digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(size for size in multiples if size >= finest))


def map_window(
    contacts: ContactMap, locus: Locus, balanced: bool, over_expected: bool, smallest_bins: float = 0
) -> MapWindow:
    """`over_expected` divides by the chromosome's mean at each distance. A pixel without contacts then has no value."""
    size = fitting_resolution(contacts.resolutions, max(locus.width / MOST_BINS, smallest_bins))
    reach = max(int(locus.width * _REACH), _LEAST_REACH * size)
    start = max(locus.start - reach // 2 - 1, 0) // size * size
    values = contacts.square(locus.chrom, start, locus.end + reach // 2 + 1, size, balanced)
    if over_expected:
        # As far as any window of this resolution reaches, so that all share one calculation.
        means = contacts.expected(locus.chrom, size, balanced, (int(MOST_BINS * _REACH) + 1) * size)
        bins = np.arange(len(values))
        expected = np.r_[means, np.full(len(bins), np.nan)][np.abs(bins[:, None] - bins)]
        values = np.divide(values, expected, out=np.full(values.shape, np.nan), where=(values > 0) & (expected > 0))
    balancing = contacts.balancing(locus.chrom, size) if balanced else ""
    return MapWindow(values, start, size, reach, balancing, over_expected)
