"""BAM tracks: reads that overlap a bin, per kb, per million counted reads."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..engine.result import Parts, Result
from ..genome.arrays import Array, overlapping
from ..genome.assembly import Assembly
from ..io.report import Report
from .base import Chunk, ChunkedTrack

_OUTLINE_BASES = 200  # about one peak wide
_OUTLINE_PIECES = 64


def index_reads(path: Path, assembly: Assembly, threads: int) -> Parts:
    """The index that stands in for the BAM from then on; it needs no .bai and no sorting."""
    from ..io.alignments import read_alignments

    report, extents = Report(path.name), []
    for number, (chrom, reads, gaps) in enumerate(read_alignments(path, assembly, report, threads)):
        extents.append((chrom, int(reads["start"].iloc[0]), int(reads["end"].iloc[-1])))
        yield from ((f"reads{number}", reads), (f"gaps{number}", gaps))
    yield from (("extents", extents), ("report", asdict(report)))


@dataclass(frozen=True)
class _Reads:
    start: int
    end: int
    reads: pd.DataFrame
    gaps: pd.DataFrame
    scale: float

    def totals(self, edges: Array) -> Array:
        clipped = edges.clip(0, self.end).astype(np.uint32)
        begun = np.searchsorted(self.reads["start"].to_numpy(), clipped[:, 1:], "left")
        counts = begun - np.searchsorted(self.reads["end"].to_numpy(), clipped[:, :-1], "right")
        if len(self.gaps):
            counts -= self._skipping(edges)
        return np.asarray(counts * (edges[:, 1:] > edges[:, :-1]) * self.scale)

    def _skipping(self, edges: Array) -> Array:
        """Reads that span a bin but have an intron over all of it."""
        starts, ends, reads = (self.gaps[name].to_numpy() for name in ("start", "end", "reads"))
        window, gap = overlapping(edges[:, 0], edges[:, -1], starts, ends)
        # Each window gets a stretch of one axis, so one search serves them all.
        flat = (edges + (np.arange(len(edges))[:, None] << 36)).ravel()
        first = np.searchsorted(flat, starts[gap] + (window << 36), "left")
        stop = np.searchsorted(flat, ends[gap] + (window << 36), "right") - 1
        weight = np.where(stop > first, reads[gap], 0)
        change = np.bincount(first, weight, flat.size + 1) - np.bincount(stop.clip(0), weight, flat.size + 1)
        return np.cumsum(change[:-1]).reshape(edges.shape)[:, :-1].astype(np.int64)


class ReadTrack(ChunkedTrack):
    def __init__(self, index: Result) -> None:
        self._index = index
        self.counted: int = index["report"]["kept"]

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Chunk]:
        for number, (own, start, end) in enumerate(self._index["extents"]):
            if own == chrom and ((starts < end) & (ends > start)).any():
                reads, gaps = self._index.read(f"reads{number}"), self._index.read(f"gaps{number}")
                yield _Reads(start, end, reads, gaps, 1e9 / self.counted)

    def outline(self, chrom: str, edges: Array) -> Array:
        """Reads per kb per million in stretches of at least 200 bp, so that heights hold while zooming in."""
        width = (edges[-1] - edges[0]) / (len(edges) - 1)
        if width < _OUTLINE_BASES:
            around = np.add.outer((edges[1:] + edges[:-1]) // 2, [-_OUTLINE_BASES // 2, _OUTLINE_BASES // 2])
            return self.bin(chrom, around)[:, 0]
        pieces = int(min(width // _OUTLINE_BASES, _OUTLINE_PIECES))
        fine = np.linspace(edges[0], edges[-1], (len(edges) - 1) * pieces + 1).astype(np.int64)
        return np.asarray(self.bin(chrom, fine[None]).reshape(-1, pieces).max(axis=1))
