"""bedGraph and wig tracks. Their rows are sorted into tiles of the genome, so that only one tile is ever in memory."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from ..engine.archive import Archive
from ..engine.parts import Entries, NumberedParts, Part, Reported
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..io.bedgraph import declares_bedgraph, has_values, is_continuous, read_bedgraph
from ..io.files import write_error
from ..io.glimpse import Glimpse, glimpse
from ..io.report import Report
from ..io.wig import declares_wig, read_wig
from .base import ChunkedTrack
from .format import TrackFormat
from .steps import Steps, furthest_from_zero

_TILE_BASES = 2**21
_ROW = np.dtype([("start", np.uint32), ("end", np.uint32), ("value", np.float64)])


class TileIndex(Reported):
    """Signal in tiles that do not overlap."""

    extents = Part[list[tuple[str, int, int]]]()  # each tile's chromosome, start and end
    steps = NumberedParts[pd.DataFrame](keep=False)  # each break, and the level from there on


def _cut_at_tiles(rows: pd.DataFrame, length: int) -> Iterator[tuple[int, Array]]:
    """Each tile that these rows of one chromosome touch, with their pieces in it."""
    starts, ends = rows["start"].to_numpy(), np.minimum(rows["end"].to_numpy(), length)
    counts = (ends - 1) // _TILE_BASES - starts // _TILE_BASES + 1
    row = np.repeat(np.arange(len(rows)), counts)
    tiles = starts[row] // _TILE_BASES + np.arange(len(row)) - (np.cumsum(counts) - counts)[row]
    pieces = np.empty(len(row), _ROW)
    pieces["start"] = np.maximum(starts[row], tiles * _TILE_BASES)
    pieces["end"] = np.minimum(ends[row], (tiles + 1) * _TILE_BASES)
    pieces["value"] = rows["value"].to_numpy()[row]
    order = np.argsort(tiles, kind="stable")
    distinct, firsts = np.unique(tiles[order], return_index=True)
    return zip(distinct.tolist(), np.split(pieces[order], firsts[1:]), strict=True)


def _by_tile(blocks: Iterable[pd.DataFrame], assembly: Assembly, spill: IO[bytes]) -> Iterator[tuple[str, Array]]:
    """All rows of one tile after another. Until their turn they wait in `spill`, as the file may be in any order."""
    places: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)  # offsets and sizes
    for block in blocks:
        for chrom, rows in block.groupby("chrom"):
            for tile, pieces in _cut_at_tiles(rows, assembly.sizes[str(chrom)]):
                places[str(chrom), tile].append((spill.tell(), spill.write(pieces.tobytes())))
    for (chrom, _), stretches in sorted(places.items()):
        content = bytearray()
        for offset, size in stretches:
            spill.seek(offset)
            content += spill.read(size)
        yield chrom, np.frombuffer(content, _ROW)


def _digest(blocks: Iterable[pd.DataFrame], assembly: Assembly, report: Report) -> Entries:
    extents = []
    try:
        with tempfile.TemporaryFile() as spill:
            for number, (chrom, rows) in enumerate(_by_tile(blocks, assembly, spill)):
                steps = Steps.summing(rows["start"], rows["end"], rows["value"])
                extents.append((chrom, steps.start, steps.end))
                columns = {"break": steps.breaks.astype(np.uint32), "level": np.append(steps.levels, 0)}
                yield TileIndex.steps(number, pd.DataFrame(columns))
    except OSError as error:
        raise write_error(Path(tempfile.gettempdir()) / report.file, error) from error
    if not extents:
        raise InputError(f"{report.file} has no usable row: dropped {report.losses or 'none'}.")
    yield TileIndex.extents(extents)
    yield TileIndex.report(report)


class TiledTrack(ChunkedTrack):
    """A bedGraph or wig, by its tiles."""

    def __init__(self, index: TileIndex) -> None:
        self._index = index

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Steps]:
        """The tiles that these intervals touch."""
        for number, (tile_chrom, start, end) in enumerate(self._index.extents):
            if tile_chrom == chrom and ((starts < end) & (ends > start)).any():
                steps = self._index.steps(number)
                yield Steps(steps["break"].to_numpy(), steps["level"].to_numpy()[:-1])

    def outline(self, chrom: str, edges: Array) -> Array:
        """The level furthest from 0 in each pixel."""
        heights = np.zeros(len(edges) - 1)
        for steps in self.chunks(chrom, edges[:1], edges[-1:]):
            extremes = steps.extremes(edges)
            heights = furthest_from_zero(np.minimum(heights, extremes), np.maximum(heights, extremes))
        return heights


def _digest_text(path: Path, assembly: Assembly, threads: int) -> Entries:
    report = Report(path.name)
    read = read_wig if declares_wig(glimpse(path).lines) else read_bedgraph
    return _digest(read(path, assembly, report), assembly, report)


def _open(digest: Archive, assembly: Assembly, path: Callable[[], Path]) -> TiledTrack:
    return TiledTrack(TileIndex(digest))


def _is_bedgraph(start: Glimpse) -> bool:
    """Four columns may also be peaks with a score, so something else must speak for signal."""
    if start.table is None or not has_values(start.table):
        return False
    if declares_bedgraph(start.lines) or BEDGRAPH.fits(start.name) or WIG.fits(start.name):
        return True
    return start.table.mostly(4, "^$") and is_continuous(start.table.interval_columns())


BEDGRAPH = TrackFormat(
    "bedGraph", r"\.(bedgraph|bdg|bg)(\.|$)", "signal", _digest_text, _open, bytes_a_second=2e7, recognises=_is_bedgraph
)
WIG = replace(BEDGRAPH, name="wig", pattern=r"\.wig(\.gz)?$", recognises=lambda start: declares_wig(start.lines))
