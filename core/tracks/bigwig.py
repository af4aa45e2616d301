"""bigWig tracks. figwig reads exact values quickest; pybigtools reads the zoom levels for wide views."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path

import figwig
import numpy as np

from ..errors import InputError
from ..genome.arrays import Array, merged
from ..genome.assembly import Assembly
from .base import ChunkedTrack
from .steps import Steps, larger

_CHUNK_BASES = 2**22
_EXACT_VIEW = 500_000
_HAS_ZOOM_READER = importlib.util.find_spec("pybigtools") is not None
_SKIPPED_GAP = 200_000  # a shorter gap between windows costs less to read than to skip


class BigWigTrack(ChunkedTrack):
    def __init__(self, path: Path, assembly: Assembly) -> None:
        self._path = path
        try:
            self._reader = figwig.BigWigReader(path)
            with path.open("rb") as raw:
                # A whole bigWig ends with the signature that it starts with.
                signature = raw.read(4)
                raw.seek(-4, 2)
                if raw.read() != signature:
                    raise ValueError("its end is missing")
        except (ValueError, OSError) as error:
            raise self._damaged(error) from error
        self._lengths = self._reader.chrom_sizes
        self.spellings = assembly.spellings_in(path, self._lengths)

    def _damaged(self, cause: object) -> InputError:
        return InputError(f"{self._path.name} is a truncated or damaged bigWig ({cause}). Download it again.")

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Steps]:
        if (name := self.spellings.get(chrom)) is None:
            return
        buffer = np.empty((1, _CHUNK_BASES), dtype=np.float32)
        starts, ends = merged(np.maximum(starts, 0), np.minimum(ends, self._lengths[name]), _SKIPPED_GAP)
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            for first in range(start, end, _CHUNK_BASES):
                width = min(_CHUNK_BASES, end - first)
                try:
                    values = self._reader.read(name, [first], width, out=buffer[:, :width], n_jobs=1)[0]
                except ValueError as error:
                    raise self._damaged(error) from error
                breaks = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [width]])
                levels = values[breaks[:-1]]
                if np.isinf(levels).any():
                    raise InputError(f"{self._path.name} holds infinite values on {name}. Replace them.")
                yield Steps(breaks + first, levels)

    def outline(self, chrom: str, edges: Array) -> Array:
        if (name := self.spellings.get(chrom)) is None:
            return np.zeros(len(edges) - 1)
        if edges[-1] - edges[0] <= _EXACT_VIEW or not _HAS_ZOOM_READER:
            chunks = self.chunks(chrom, edges[:1].astype(int), edges[-1:].astype(int))
            parts = np.array([np.zeros(len(edges) - 1), *(chunk.extremes(edges) for chunk in chunks)])
            return larger(parts.min(axis=0), parts.max(axis=0))
        import pybigtools

        with pybigtools.open(str(self._path)) as file:
            high, low = (
                np.nan_to_num(
                    file.values(name, int(edges[0]), int(edges[-1]), bins=len(edges) - 1, summary=summary, fillna=0)
                )
                for summary in ("max", "min")
            )
        return larger(low, high)
