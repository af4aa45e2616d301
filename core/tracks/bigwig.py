"""bigWig tracks. pyBigWig reads views and single windows; figwig makes the long passes, which it reads far quicker."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pyBigWig

from ..engine.parts import Entries, Reported
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import merged
from ..io.report import Report
from ..io.signatures import require_whole_bbi
from .base import ChunkedTrack
from .format import TrackFormat
from .steps import Steps, furthest_from_zero

_CHUNK_BASES = 2**22  # read at a time, which bounds the memory of a pass
_SKIPPED_GAP = 200_000  # a shorter gap between windows costs less to read than to skip
_LONG_PASS_BASES = 4_000_000  # to read less, such as one loop's window, does not repay loading figwig and numba
_EXACT_VIEW_BASES = 10_000_000  # up to here, reading each base is no slower than asking the zoom levels for each pixel

_importing = threading.Lock()


@cache
def _private_folder() -> tempfile.TemporaryDirectory[str]:
    """New, closed to other users, and removed when the process ends."""
    return tempfile.TemporaryDirectory(prefix="loopscope-numba-")


def _import_figwig() -> ModuleType:
    """figwig cannot be imported unless numba has a folder in which to keep compiled code."""
    with _importing:
        try:
            import figwig
        except RuntimeError:
            import numba

            # numba runs what it finds there, so a folder with a name that others could guess will not do.
            numba.config.CACHE_DIR = _private_folder().name  # type: ignore[attr-defined]
            import figwig
    return figwig


def _exact_extremes(file: Any, name: str, edges: Array) -> Array:
    """Of the bases that each pixel touches. NaN where none has a value."""
    firsts, lasts = np.floor(edges[:-1]).astype(int), np.ceil(edges[1:]).astype(int) - 1
    start = int(firsts[0])
    values = file.values(name, start, int(lasts[-1]) + 1, numpy=True)
    last_values = values[lasts - start]  # a base that two pixels share counts in both
    high = np.fmax(np.fmax.reduceat(values, firsts - start), last_values)
    low = np.fmin(np.fmin.reduceat(values, firsts - start), last_values)
    return furthest_from_zero(low, high)


def _zoomed_extremes(file: Any, name: str, edges: Array) -> Array:
    """From the zoom levels, which may widen a peak by half a pixel, or from the values if the file has none."""
    start, end, pixels = int(edges[0]), int(np.ceil(edges[-1])), len(edges) - 1

    def summary(kind: str, bins: int) -> Array:
        return np.array(file.stats(name, start, end, type=kind, nBins=bins), dtype=float)

    high = summary("max", pixels)
    # One look at the whole view spares most tracks a second pass. The header cannot tell: it rounds -0.5 to 0.
    if summary("min", 1)[0] >= 0:
        return high
    return furthest_from_zero(summary("min", pixels), high)


def _extremes(file: Any, name: str, edges: Array) -> Array:
    """For evenly spaced edges that all lie on the chromosome."""
    if edges[-1] - edges[0] <= _EXACT_VIEW_BASES:
        return _exact_extremes(file, name, edges)
    return _zoomed_extremes(file, name, edges)


class BigWigTrack(ChunkedTrack):
    """A local bigWig. `spellings` maps the assembly's chromosome names to the file's. Threads may share it."""

    def __init__(self, path: Path, assembly: Assembly) -> None:
        self._path = path.absolute()  # pyBigWig fetches a name that starts like a URL; this one starts with a slash
        with self._opened() as file:
            self._lengths: dict[str, int] = file.chroms()
        self.spellings = assembly.spellings_in(path, self._lengths)

    def _damaged(self, cause: object) -> InputError:
        return InputError(f"{self._path.name} is a truncated or damaged bigWig ({cause}). Download it again.")

    def _require_finite(self, values: Array, name: str) -> None:
        if np.isinf(values).any():
            raise InputError(f"{self._path.name} holds infinite values on {name}. Replace them.")

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """A pyBigWig handle has one position in the file, so each read opens its own."""
        try:
            require_whole_bbi(self._path, "bigWig")
            with pyBigWig.open(str(self._path)) as file:
                yield file
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from error
        except RuntimeError as error:
            raise self._damaged(error) from error

    @cached_property
    def _pass_reader(self) -> Any:
        return _import_figwig().BigWigReader(self._path)

    def _read_directly(self, name: str, start: int, out: Array) -> None:
        """Fills `out` with one value a base, 0 where the file has none."""
        with self._opened() as file:
            out[:] = file.values(name, start, start + len(out), numpy=True)
        out[np.isnan(out)] = 0

    def _read_in_pass(self, name: str, start: int, out: Array) -> None:
        """The same values, by figwig."""
        try:
            self._pass_reader.read(name, [start], len(out), out=out[None], n_jobs=1)
        except (ValueError, OSError) as error:
            raise self._damaged(error) from error

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Steps]:
        """The stretches that these intervals touch, as runs of equal values."""
        if chrom not in self.spellings:
            return
        name = self.spellings[chrom]
        starts, ends = merged(np.maximum(starts, 0), np.minimum(ends, self._lengths[name]), _SKIPPED_GAP)
        read = self._read_in_pass if (ends - starts).sum() > _LONG_PASS_BASES else self._read_directly
        buffer = np.empty(_CHUNK_BASES, dtype=np.float32)
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            for first in range(start, end, _CHUNK_BASES):
                values = buffer[: end - first]
                read(name, first, values)
                breaks = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
                levels = values[breaks[:-1]]
                self._require_finite(levels, name)
                yield Steps(breaks + first, levels)

    def outline(self, chrom: str, edges: Array) -> Array:
        """The value furthest from 0 in each pixel; 0 in gaps and off the chromosome."""
        heights = np.zeros(len(edges) - 1)
        if chrom not in self.spellings:
            return heights
        name = self.spellings[chrom]
        # pyBigWig refuses an overhang and zooms only to pixels of one width, so those cut by an end are read apart.
        clipped = np.clip(edges, 0, self._lengths[name])
        on_chromosome = (edges[:-1] >= 0) & (edges[1:] <= self._lengths[name])
        whole, cut = np.flatnonzero(on_chromosome), np.flatnonzero(~on_chromosome & (np.diff(clipped) > 0))
        with self._opened() as file:
            if len(whole):
                heights[whole] = _extremes(file, name, edges[whole[0] : whole[-1] + 2])
            for pixel in cut:
                heights[pixel] = _extremes(file, name, clipped[pixel : pixel + 2])[0]
        self._require_finite(heights, name)
        return np.nan_to_num(heights)


def _check(path: Path, assembly: Assembly, threads: int) -> Entries:
    shared = len(BigWigTrack(path, assembly).spellings)
    return [Reported.report(Report(path.name, "bigWig", shared, notes=["The count is of chromosomes."]))]


BIGWIG = TrackFormat(
    "bigWig",
    r"\.(bw|bigwig)$",
    "signal",
    _check,
    lambda digest, assembly, path: BigWigTrack(path(), assembly),
    recognises=lambda start: start.binary == "bigWig",
)
