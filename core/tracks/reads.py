"""BAM and tagAlign tracks: reads that overlap a bin, per kb, per million counted reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..engine.parts import Entries, NumberedParts, Part, Reported
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import overlapping
from ..io.glimpse import Glimpse, glimpse
from ..io.report import Report
from ..io.tag_align import holds_reads, is_stranded, read_tags
from .base import Chunk, ChunkedTrack
from .format import TrackFormat

_OUTLINE_BASES = 200  # about one peak wide
_OUTLINE_PIECES = 64
_WINDOW_STRIDE = 2**36  # longer than any window
_PER_KB_PER_MILLION = 1e9


class ReadIndex(Reported):
    """Where a BAM's reads lie, in chunks. It stands in for the BAM, and needs no .bai and no sorting."""

    extents = Part[list[tuple[str, int, int]]]()  # each chunk's chromosome, start and end
    reads = NumberedParts[pd.DataFrame](keep=False)  # sorted starts and sorted ends
    gaps = NumberedParts[pd.DataFrame](keep=False)  # introns, with the number of reads that skip each


def _index_reads(path: Path, assembly: Assembly, threads: int) -> Entries:
    from ..io.alignments import read_alignments

    report, extents = Report(path.name), []
    is_text = glimpse(path).table is not None
    chunks = read_tags(path, assembly, report) if is_text else read_alignments(path, assembly, report, threads)
    for number, (chrom, reads, gaps) in enumerate(chunks):
        extents.append((chrom, int(reads["start"].iloc[0]), int(reads["end"].iloc[-1])))
        yield ReadIndex.reads(number, reads)
        yield ReadIndex.gaps(number, gaps)
    yield ReadIndex.extents(extents)
    yield ReadIndex.report(report)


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
        return np.where(edges[:, 1:] > edges[:, :-1], counts * self.scale, 0)

    def _skipping(self, edges: Array) -> Array:
        """Reads that span a bin but have an intron over all of it."""
        starts, ends, reads = (self.gaps[name].to_numpy() for name in ("start", "end", "reads"))
        window, gap = overlapping(edges[:, 0], edges[:, -1], starts, ends)
        # Each window gets a stretch of one axis, so one search serves them all.
        flat = (edges + np.arange(len(edges))[:, None] * _WINDOW_STRIDE).ravel()
        first = np.searchsorted(flat, starts[gap] + window * _WINDOW_STRIDE, "left")
        stop = np.searchsorted(flat, ends[gap] + window * _WINDOW_STRIDE, "right") - 1
        weight = np.where(stop > first, reads[gap], 0)
        change = np.bincount(first, weight, flat.size + 1) - np.bincount(stop.clip(0), weight, flat.size + 1)
        return np.cumsum(change[:-1]).reshape(edges.shape)[:, :-1].astype(np.int64)


class ReadTrack(ChunkedTrack):
    """A BAM, by its index."""

    def __init__(self, index: ReadIndex) -> None:
        self._index, self.read_count = index, index.report.kept
        self._scale = _PER_KB_PER_MILLION / index.report.kept

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Chunk]:
        for number, (chunk_chrom, start, end) in enumerate(self._index.extents):
            if chunk_chrom == chrom and ((starts < end) & (ends > start)).any():
                yield _Reads(start, end, self._index.reads(number), self._index.gaps(number), self._scale)

    def outline(self, chrom: str, edges: Array) -> Array:
        """Reads per kb per million in stretches of at least 200 bp, so that heights hold while zooming in."""
        width = (edges[-1] - edges[0]) / (len(edges) - 1)
        if width < _OUTLINE_BASES:
            around = np.add.outer((edges[1:] + edges[:-1]) // 2, [-_OUTLINE_BASES // 2, _OUTLINE_BASES // 2])
            return self.bin(chrom, around)[:, 0]
        pieces = int(min(width // _OUTLINE_BASES, _OUTLINE_PIECES))
        fine = np.linspace(edges[0], edges[-1], (len(edges) - 1) * pieces + 1).astype(np.int64)
        return np.asarray(self.bin(chrom, fine[None]).reshape(-1, pieces).max(axis=1))


def _is_tag_align(start: Glimpse) -> bool:
    if start.table is None:
        return False
    return is_stranded(start.table) if TAG_ALIGN.fits(start.name) else holds_reads(start.table)


BAM = TrackFormat(
    "BAM",
    r"\.bam$",
    "reads",
    _index_reads,
    lambda digest, assembly, path: ReadTrack(ReadIndex(digest)),
    bytes_a_second=3e7,
    recognises=lambda start: start.binary == "BAM",
)
TAG_ALIGN = replace(BAM, name="tagAlign", pattern=r"\.tagalign(\.|$)", recognises=_is_tag_align)
