"""The pairs that chance puts on a chromosome's map: coverage(left) x coverage(right) x decay(distance)."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...genome.arrays import Array
from .density_peaks import Tiles

_SHELLS_A_DOUBLING = 8  # the decay is constant within a shell, whose distances differ by at most 9%
_FITTING_ROUNDS = 6


@dataclass(frozen=True)
class Collisions:
    """The tile at (row, column) expects coverage[row] * coverage[column] * decay[column - row] pairs."""

    coverage: Array
    decay: Array

    @classmethod
    def fit(cls, tiles: Tiles) -> "Collisions":
        """Fit both in turn, so that the model has the observed number of pairs at each place and each distance.

        The count of ends alone is no measure of coverage: a place beside a strong peak collects more ends than an
        equally visible place far from any.
        """
        from scipy.fft import irfft, next_fast_len, rfft

        rows, columns = tiles.rows, tiles.columns
        length = int(columns.max()) + 1
        padded = next_fast_len(2 * length, real=True)
        ends = np.bincount(rows, tiles.pairs, length) + np.bincount(columns, tiles.pairs, length)
        shell = (_SHELLS_A_DOUBLING * np.log2(np.arange(length) + 1)).astype(int)
        observed = np.bincount(shell, np.bincount(columns - rows, tiles.pairs, length))

        def fit_decay(spectrum: Array) -> Array:
            chances = irfft(np.abs(spectrum) ** 2, padded)[:length]
            return np.asarray(_ratio(observed, np.bincount(shell, chances))[shell])

        coverage = ends
        for _ in range(_FITTING_ROUNDS):
            spectrum = rfft(coverage, padded)
            both_ways = 2 * rfft(fit_decay(spectrum), padded).real
            partners = irfft(spectrum * both_ways, padded)[:length]
            # Half a step, since both ends of a pair move at once and a whole step would swing to and fro.
            coverage = np.sqrt(coverage * _ratio(ends, partners))
        return cls(coverage, fit_decay(rfft(coverage, padded)))

    def pairs_around(self, centres: Tiles, rows: range, columns: range) -> Array:
        """The expected number of pairs in a rectangle, given by its offsets from each centre."""
        left = _windows(self.coverage, centres.rows, rows)
        right = _windows(self.coverage, centres.columns, columns)
        distances = range(columns[0] - rows[-1], columns[-1] - rows[0] + 1)
        decay = _windows(self.decay, centres.columns - centres.rows, distances)
        decay_by_tile = sliding_window_view(decay, len(columns), axis=1)[:, ::-1]
        return np.asarray((np.einsum("nrc,nc->nr", decay_by_tile, right) * left).sum(axis=1))


def _ratio(counts: Array, chances: Array) -> Array:
    return np.asarray(np.divide(counts, chances, out=np.zeros(len(counts)), where=counts > 0))


def _windows(values: Array, places: Array, offsets: range) -> Array:
    """A row of values[place + offsets] for each place, with 0 beyond either end."""
    margin = max(abs(offsets.start), abs(offsets.stop))
    return np.asarray(sliding_window_view(np.pad(values, margin), len(offsets))[places + margin + offsets.start])
