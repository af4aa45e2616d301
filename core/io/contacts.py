"""Contact maps from .hic, .cool and .mcool files. They are drawn and piled up, never learnt from.

A resolution is any multiple of one that the file stores. Balanced values stay on the scale of read pairs, since the
biases of a chromosome's bins average 1.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.balancing import bin_biases
from .map_files import MapFile, Pixels, map_file
from .report import Report

OUR_BALANCING = "iterative correction"
BALANCING_DEPTH = 500  # bins from the diagonal that our balancing reads; they hold most of a bin's contacts
_PIXELS_AT_ONCE = 4_000_000  # at most, which bounds the memory that coarsening takes
_VECTORS_KEPT = 64


class Band(NamedTuple):
    """`Pixels` near the diagonal, each in two valid bins, and for each of the chromosome's bins whether it is valid."""

    rows: Array
    columns: Array
    values: Array
    valid: Array


class _Level(NamedTuple):
    """One chromosome, as the file spells it, at one resolution."""

    file: MapFile
    chrom: str
    resolution: int
    stored: int  # the resolution that is read

    @property
    def bins(self) -> int:
        return self.file.bins(self.chrom, self.resolution)

    @property
    def pooled(self) -> int:
        """Stored bins in a bin."""
        return self.resolution // self.stored


class _Weights(NamedTuple):
    name: str
    biases: Array  # NaN for the bins that are left out
    valid_stored: Array | None = None  # which stored bins count, if the file decides that


def _pooled(pixels: Pixels, pooled: int, bins: int) -> Pixels:
    from scipy.sparse import coo_array

    places = pixels.rows // pooled, pixels.columns // pooled
    sums = coo_array((pixels.values, places), shape=(bins, bins)).tocsr().tocoo()
    return Pixels(sums.row.astype(np.int64), sums.col.astype(np.int64), sums.data)


def _where(pixels: Pixels, wanted: Array) -> Pixels:
    return Pixels(*(column[wanted] for column in pixels))


def _pieces(level: _Level, span: range, depth: int, weights: _Weights | None = None) -> Iterator[Pixels]:
    """The pixels among the bins of `span`, up to `depth` bins from the diagonal, some rows at a time."""
    pooled, depth = level.pooled, min(depth, len(span))
    step = max(_PIXELS_AT_ONCE // ((depth + 1) * pooled**2), 1)
    for first in span[::step]:
        last = min(first + step, span.stop)
        rows, stop = range(first * pooled, last * pooled), min(last + depth, span.stop) * pooled
        pixels = level.file.pixels(level.chrom, level.stored, rows, stop, (depth + 1) * pooled - 1)
        if weights and weights.valid_stored is not None:
            pixels = _where(pixels, weights.valid_stored[pixels.rows] & weights.valid_stored[pixels.columns])
        if pooled > 1:
            pixels = _pooled(pixels, pooled, level.bins)
        rows_of, columns_of, values = pixels
        if weights:
            values = values / (weights.biases[rows_of] * weights.biases[columns_of])
        yield _where(Pixels(rows_of, columns_of, values), (values > 0) & (columns_of - rows_of <= depth))


def _whole(level: _Level, depth: int, weights: _Weights | None = None) -> Pixels:
    pieces = _pieces(level, range(level.bins), depth, weights)
    return Pixels(*map(np.concatenate, zip(*pieces, strict=True)))


def _around_one(biases: Array) -> Array:
    return biases if np.isnan(biases).all() else np.asarray(biases / np.nanmean(biases))


@lru_cache(_VECTORS_KEPT)
def _weights(level: _Level) -> _Weights:
    """The file's if it has any for the chromosome: Juicer leaves out those that did not converge. Otherwise ours."""
    for name in level.file.weight_names(level.stored):
        stored = level.file.biases(level.chrom, level.stored, name)
        valid = np.isfinite(stored)
        if valid.any():
            sums = np.add.reduceat(np.nan_to_num(stored), np.arange(0, len(stored), level.pooled))
            return _Weights(name, _around_one(np.where(sums > 0, sums, np.nan)), valid)
    return _Weights(OUR_BALANCING, _around_one(bin_biases(*_whole(level, BALANCING_DEPTH), level.bins)))


@lru_cache(_VECTORS_KEPT)
def _valid(level: _Level, balanced: bool) -> Array:
    if balanced:
        return np.asarray(np.isfinite(_weights(level).biases))
    covered = np.zeros(level.bins, dtype=bool)
    for pixels in _pieces(level, range(level.bins), BALANCING_DEPTH):
        covered[pixels.rows] = covered[pixels.columns] = True
    return covered


def _valid_pieces(level: _Level, depth: int, balanced: bool) -> Iterator[Pixels]:
    valid = _valid(level, balanced)
    for pixels in _pieces(level, range(level.bins), depth, _weights(level) if balanced else None):
        yield _where(pixels, valid[pixels.rows] & valid[pixels.columns])


@lru_cache(_VECTORS_KEPT)
def _expected(level: _Level, depth: int, balanced: bool) -> Array:
    sums = np.zeros(depth + 1)
    for pixels in _valid_pieces(level, depth, balanced):
        sums += np.bincount(pixels.columns - pixels.rows, pixels.values, depth + 1)
    spectrum = np.fft.rfft(_valid(level, balanced).astype(float), 2 * level.bins)
    valid_pixels = np.rint(np.fft.irfft(np.abs(spectrum) ** 2)[: depth + 1])  # the autocorrelation of the valid bins
    return np.asarray(np.divide(sums, valid_pixels, out=np.full(depth + 1, np.nan), where=valid_pixels > 0))


class ContactMap:
    """A map that fits the assembly, under the assembly's chromosome names. Making one is cheap.

    A bin is valid if balancing keeps it or, without balancing, if it has a contact within `BALANCING_DEPTH` bins.
    """

    def __init__(self, path: Path, assembly: Assembly) -> None:
        self.path, self._file = path, map_file(path)
        self._spellings = assembly.spellings_in(path, self._file.lengths)
        self.chromosomes = [chrom for chrom in assembly.chromosomes if chrom in self._spellings]
        self.resolutions = self._file.resolutions  # as stored, from the finest

    def _stored(self, resolution: int) -> int:
        stored = [size for size in self.resolutions if resolution >= size and resolution % size == 0]
        if not stored:
            sizes = ", ".join(f"{size:,}" for size in self.resolutions)
            raise InputError(
                f"{self.path.name} has bins of {sizes} bp. A resolution must be a multiple of one of these, "
                f"which {resolution:,} is not."
            )
        return stored[-1]

    def _level(self, chrom: str, resolution: int) -> _Level:
        if chrom not in self._spellings:
            raise InputError(f"{self.path.name} has no {chrom}.")
        return _Level(self._file, self._spellings[chrom], resolution, self._stored(resolution))

    def can_balance(self, resolution: int) -> bool:
        """Whether the file's own weights can. If not, `balanced` values come from our iterative correction."""
        return bool(self._file.weight_names(self._stored(resolution)))

    def balancing(self, chrom: str, resolution: int) -> str:
        """The name of the file's weights that are used, or `OUR_BALANCING`."""
        return _weights(self._level(chrom, resolution)).name

    def valid(self, chrom: str, resolution: int, balanced: bool) -> Array:
        """For each of the chromosome's bins, whether it is valid."""
        return _valid(self._level(chrom, resolution), balanced).copy()

    def square(self, chrom: str, start: int, end: int, resolution: int, balanced: bool) -> Array:
        """The symmetric matrix of the bins that the region touches. Bins that balancing leaves out are NaN."""
        level = self._level(chrom, resolution)
        span = range(level.bins)[max(start, 0) // resolution : -(-end // resolution)]
        weights, square = _weights(level) if balanced else None, np.zeros((len(span), len(span)))
        for pixels in _pieces(level, span, len(span), weights):
            rows, columns = pixels.rows - span.start, pixels.columns - span.start
            square[rows, columns] = square[columns, rows] = pixels.values
        if weights:
            left_out = np.isnan(weights.biases[span.start : span.stop])
            square[left_out, :] = square[:, left_out] = np.nan
        return square

    def pieces(self, chrom: str, resolution: int, max_distance: int, balanced: bool) -> Iterator[Pixels]:
        """The pixels of `band` some rows at a time, for a band that may not fit in memory."""
        return _valid_pieces(self._level(chrom, resolution), max_distance // resolution, balanced)

    def band(self, chrom: str, resolution: int, max_distance: int, balanced: bool) -> Band:
        """The pixels at most `max_distance // resolution` bins from the diagonal, by row and then by column."""
        pieces = self.pieces(chrom, resolution, max_distance, balanced)
        rows, columns, values = map(np.concatenate, zip(*pieces, strict=True))
        return Band(rows, columns, values, self.valid(chrom, resolution, balanced))

    def expected(self, chrom: str, resolution: int, balanced: bool, max_distance: int | None = None) -> Array:
        """The mean of each diagonal over its pixels in two valid bins, zeros included. NaN where there are none."""
        level = self._level(chrom, resolution)
        depth = level.bins - 1 if max_distance is None else min(max_distance // resolution, level.bins - 1)
        return _expected(level, depth, balanced).copy()


def check_contacts(path: Path, assembly: Assembly) -> Report:
    """The map's resolutions, once it is known to be readable and to fit the assembly."""
    contacts = ContactMap(path, assembly)
    finest = contacts.resolutions[0]
    contacts.square(contacts.chromosomes[-1], 0, finest, finest, balanced=False)  # a .hic's index is at its end
    sizes = ", ".join(f"{size:,}" for size in contacts.resolutions)
    notes = ["The count is of chromosomes."]
    return Report(path.name, f"contact map in bins of {sizes} bp", len(contacts.chromosomes), notes=notes)
