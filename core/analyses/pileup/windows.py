"""Square windows of observed over expected, cut from the pixels of one chromosome."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from ...genome.arrays import Array, expand_ranges
from ...io.map_files import Pixels

SKIPPED_DIAGONALS = 2  # the first two hold unligated and self-ligated fragments
_RICHNESS_ROUNDS = 12  # each about halves the error


def anchor_bins(loops: pd.DataFrame, resolution: int) -> Array:
    """(loops, 2): the bins of both anchors' midpoints, the lower first."""
    middles = [(loops[f"start{end}"].to_numpy(np.int64) + loops[f"end{end}"].to_numpy(np.int64)) // 2 for end in "12"]
    return np.asarray(np.sort(np.column_stack(middles), axis=1) // resolution)


def around(bins: Array, flank_bins: int) -> Array:
    """(bins, side): the bins that windows cover along one axis."""
    return np.asarray(bins[:, None] + np.arange(-flank_bins, flank_bins + 1))


class Windows:
    """The pixels are those above the diagonal, by row and then column. `expected` is by distance in bins."""

    def __init__(self, pixels: Pixels, valid: Array, expected: Array, flank_bins: int) -> None:
        self._rows, self._columns, self._counts = pixels
        self._valid, self._flank = valid, flank_bins
        self._expected = np.where(expected > 0, expected, np.nan)
        self._keys = self._rows * len(valid) + self._columns

    def ratios(self, left: Array, right: Array) -> Array:
        """(loops, side, side), NaN where a bin is masked or nothing is expected. Windows must lie inside the map."""
        rows, columns, side = around(left, self._flank), around(right, self._flank), 2 * self._flank + 1
        first = (rows * len(self._valid) + columns[:, :1]).ravel()
        line, pixel = expand_ranges(np.searchsorted(self._keys, first), np.searchsorted(self._keys, first + side))
        observed = np.zeros((len(first), side))
        observed[line, self._keys[pixel] - first[line]] = self._counts[pixel]
        # Along a row the distance grows by one a pixel, so a row's expected values are a slice.
        expected = sliding_window_view(self._expected, side)[columns[:, :1] - rows]
        ratios = observed.reshape(-1, side, side) / expected
        ratios[~(self._valid[rows][:, :, None] & self._valid[columns][:, None, :])] = np.nan
        return np.asarray(ratios)

    def richness(self, reach_bins: int) -> Array:
        """A factor for each bin, such that expected × both bins' factors gives each bin its contacts within reach."""
        size = len(self._valid)
        distance = self._columns - self._rows
        near = (distance >= SKIPPED_DIAGONALS) & (distance <= reach_bins)
        counts = np.where(near, self._counts, 0)
        observed = np.bincount(self._rows, counts, size) + np.bincount(self._columns, counts, size)
        decay = np.nan_to_num(self._expected[: reach_bins + 1])
        decay[:SKIPPED_DIAGONALS] = 0
        both_ways, middle = np.r_[decay[:0:-1], decay], len(decay) - 1
        richness = self._valid.astype(float)
        for _ in range(_RICHNESS_ROUNDS):
            offered = np.convolve(richness, both_ways)[middle : middle + size]
            fitted = np.divide(observed, offered, out=np.zeros(size), where=offered > 0)
            richness = np.sqrt(richness * fitted)  # half a step, since whole ones swing to and fro
        return np.asarray(richness)
