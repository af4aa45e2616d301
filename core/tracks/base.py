"""The track interface, and the one pass over a chromosome that bins any number of windows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ..genome.arrays import Array

BINNING_VERSION = 1  # raise it when a bin of the same track gets another value
_BLOCK_EDGES = 2**17  # keeps the temporaries in the processor's cache


class Chunk(Protocol):
    """A stretch of a track that fits in memory. A track is the sum of its chunks."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...

    def totals(self, edges: Array) -> Array:
        """The signal in each bin: (windows, bins + 1) ascending edges to (windows, bins)."""


class Track(ABC):
    """Signal along the genome, whatever file it came from."""

    read_count: int | None = None  # of a track that is scaled by its number of reads

    @abstractmethod
    def bin(self, chrom: str, edges: Array) -> Array:
        """The exact mean per base in each bin; bases without signal or off the chromosome count as 0."""

    @abstractmethod
    def outline(self, chrom: str, edges: Array) -> Array:
        """The extreme between each two of the evenly spaced edges, so that narrow peaks stay visible."""


class ChunkedTrack(Track):
    """A track that is binned one stretch at a time, so that its size does not matter."""

    @abstractmethod
    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Chunk]:
        """At least the chunks that these intervals touch."""

    def bin(self, chrom: str, edges: Array) -> Array:
        means = np.zeros((len(edges), edges.shape[1] - 1), dtype=np.float32)
        starts, ends = edges[:, 0].copy(), edges[:, -1].copy()
        step = max(1, _BLOCK_EDGES // edges.shape[1])
        for chunk in self.chunks(chrom, starts, ends):
            touched = np.flatnonzero((starts < chunk.end) & (ends > chunk.start))
            for first in range(0, len(touched), step):
                rows = touched[first : first + step]
                block = edges[rows]
                means[rows] += chunk.totals(block) / np.maximum(np.diff(block), 1)
        return means


class Edges(Protocol):
    """Bin edges of many windows. They may be made on demand, since all at once can be large."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: Array, /) -> Array: ...


def bin_windows(track: Track, chroms: Any, edges: Edges, threads: int = 1) -> Array:
    """`Track.bin` for windows on any chromosomes: (windows, bins) float32."""
    means = np.zeros((edges.shape[0], edges.shape[1] - 1), dtype=np.float32)

    rows_on = pd.Series(chroms).groupby(pd.Series(chroms), observed=True).indices

    def fill(chrom: str) -> None:
        means[rows_on[chrom]] = track.bin(chrom, edges[rows_on[chrom]])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, sorted(rows_on, key=lambda chrom: -len(rows_on[chrom]))))
    return means


class CombinedTrack(Track):
    """Several files as one track: a weighted sum. Strands count by size, as minus strands are often negative."""

    def __init__(self, parts: Sequence[Track], weights: Sequence[float], by_size: bool = False) -> None:
        self._parts = list(zip(parts, weights, strict=True))
        self._signed = np.abs if by_size else np.asarray

    def bin(self, chrom: str, edges: Array) -> Array:
        return np.asarray(sum(self._signed(part.bin(chrom, edges)) * weight for part, weight in self._parts))

    def outline(self, chrom: str, edges: Array) -> Array:
        return np.asarray(sum(self._signed(part.outline(chrom, edges)) * weight for part, weight in self._parts))
