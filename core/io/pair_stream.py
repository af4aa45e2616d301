"""Read pairs from BEDPE, 4DN .pairs or HiC-Pro valid pairs, a block at a time, so that a file may be of any size."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly, is_mitochondrial
from .liftover import Chain
from .lines import line_blocks
from .report import Report
from .table import STRAND, Table, matches
from .text import BLANK, COMMENT

_COORDINATE = r"^-?\d[\d.,]*([eE]\+?\d+)?$"  # bedtools writes -1 for an unmapped read
_UNMAPPED = pa.array([".", "!", "*"], pa.large_string())  # the chromosome that bedtools, pairtools and SAM give it
_WIDEST_READ = 500  # Illumina's reads are shorter, and loop callers' anchors are wider
_PAIR_TYPE = 7  # the column in which pairtools marks a duplicate as DD
_IF_LOOPS = "Loops that are already called need no calling: give them to `loopscope loops`, or to a study as `loops`."


class _Columns(NamedTuple):
    """Those of one read."""

    chrom: int
    position: int
    strand: int
    end: int | None = None  # where the read is an interval from 0; a lone position counts from 1


class _Layout(NamedTuple):
    name: str
    reads: tuple[_Columns, _Columns]

    @property
    def coordinates(self) -> list[int]:
        return [column for read in self.reads for column in (read.position, read.end) if column is not None]


_HIC_PRO = _Layout("HiC-Pro valid pairs", (_Columns(1, 2, 3), _Columns(4, 5, 6)))
_PAIRS = _Layout("4DN pairs", (_Columns(1, 2, 5), _Columns(3, 4, 6)))
_BEDPE = _Layout("BEDPE read pairs", (_Columns(0, 1, 8, end=2), _Columns(3, 4, 9, end=5)))


class PairBlock(NamedTuple):
    """Pairs within one chromosome each. Arrays of two rows hold the first and the second read."""

    chrom: Array  # places in the assembly's chromosomes
    position: Array  # of each read's 5' end, from 0
    reverse: Array  # False also where the file gives no strand


def _split(lines: pa.Array) -> pa.Array:
    """At tabs, and a line without any at its spaces."""
    cells = pc.split_pattern(lines, "\t")
    untabbed = pc.equal(pc.list_value_length(cells), 1)
    if not pc.any(untabbed).as_py():
        return cells
    return pc.if_else(untabbed, pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines)), cells)


def _is_row(lines: pa.Array) -> Array:
    """Only the few lines that start as a comment or a blank line does are worth a regular expression."""
    doubtful = np.flatnonzero(np.isin(_first_bytes(lines), list(b'#" \t\n,;|tb')))
    is_row = pc.binary_length(lines).to_numpy() > 0
    is_row[doubtful] &= ~matches(lines.take(doubtful), f"{COMMENT}|{BLANK}")
    return np.asarray(is_row)


def _first_bytes(lines: pa.Array) -> Array:
    padded = pc.binary_slice(pc.ascii_rpad(lines, 1).cast(pa.large_binary()), 0, 1)
    return np.frombuffer(padded.buffers()[2], np.uint8, len(lines))


def _layout(table: Table) -> _Layout:
    for layout in (_HIC_PRO, _PAIRS, _BEDPE):
        stranded = layout is _BEDPE or all(table.mostly(read.strand, STRAND) for read in layout.reads)
        if stranded and all(table.mostly(column, _COORDINATE) for column in layout.coordinates):
            return layout
    table.fail(
        0, f"these are not read pairs in BEDPE, 4DN .pairs or HiC-Pro's layout, between tabs or spaces. {_IF_LOOPS}"
    )


def _check_stated_sizes(path: Path, lines: pa.Array, assembly: Assembly) -> None:
    """The header of a .pairs file gives the lengths of its chromosomes."""
    stated = pc.extract_regex(lines.filter(pc.starts_with(lines, "#")), r"^#chromsize:\s+(?P<name>\S+)\s+(?P<bp>\d+)")
    sizes = {each["name"]: int(each["bp"]) for each in stated.drop_null().to_pylist()}
    if sizes:
        assembly.spellings_in(path, sizes)


def _tables(path: Path, assembly: Assembly | None, report: Report) -> Iterator[tuple[Table, _Layout]]:
    """Blocks of rows without comments and headers. `assembly` is the one that the file should state."""
    first: Table | None = None
    header = None
    for first_line, lines in line_blocks(path):
        if first is None and assembly:
            _check_stated_sizes(path, lines, assembly)
        is_row = _is_row(lines)
        if first is None and is_row.any():
            top = lines[int(is_row.argmax())].as_py()
            if not any(cell.isdecimal() for cell in top.split()):
                header = top
        if header:
            is_row &= pc.not_equal(lines, header).to_numpy(zero_copy_only=False)
        rows = np.flatnonzero(is_row)
        if len(rows):
            body = lines if is_row.all() else lines.take(rows)
            table = Table(_split(body), rows + first_line, [], report, like=first)
            if first is None:
                first, layout = table, _layout(table)
                report.layout = layout.name
            yield table, layout
    if first is None:
        raise InputError(f"{path.name} has no rows of read pairs, at most a header.")


def _keep(table: Table, unwanted: Array, reason: str) -> bool:
    """Drops and counts rows, and tells whether any is left."""
    if unwanted.all():
        table.report.count(reason, len(table))
        return False
    if unwanted.any():
        table.keep(~unwanted, reason)
    return True


def _is(cells: pa.Array, text: str) -> Array:
    return np.asarray(pc.equal(cells, text).to_numpy(zero_copy_only=False))


def _five_prime_ends(table: Table, read: _Columns, is_first_block: bool) -> tuple[Array, Array]:
    """Each read's position, and whether it lies on the minus strand."""
    reverse = _is(table.text(read.strand), "-")
    position = table.positions(table.text(read.position), "the position")
    if read.end is None:
        return np.maximum(position - 1, 0), reverse
    end = table.positions(table.text(read.end), "the end")
    table.reject(end < position, "the end lies before the start. Are the columns in order?")
    if is_first_block and (width := np.median(end - position)) >= _WIDEST_READ:
        raise InputError(
            f"{table.report.file} holds called loops, not read pairs: its ends are about {width:,.0f} bp wide. "
            f"{_IF_LOOPS}"
        )
    return np.where(reverse, np.maximum(end - 1, position), position), reverse


def _codes(names: pa.Array, assembly: Assembly, file: str) -> Array:
    encoded = pc.dictionary_encode(names)
    return np.asarray(assembly.codes(encoded.dictionary.to_pylist(), file)[encoded.indices.to_numpy()])


def _on_assembly(
    names: list[pa.Array], position: Array, reverse: Array, assembly: Assembly, chain: Chain | None, report: Report
) -> PairBlock:
    wanted = np.ones(position.shape[1], dtype=bool)

    def drop(unwanted: Array, reason: str) -> None:
        report.count(reason, int((wanted & unwanted).sum()))
        wanted[unwanted] = False

    if chain:
        lifted = [chain.lift(pd.Series(chrom.to_pandas()), at) for chrom, at in zip(names, position, strict=True)]
        drop(~(lifted[0].unique & lifted[1].unique), "that did not lift over")
        names = [pa.array(read.chrom, pa.large_string()) for read in lifted]
        position = np.array([read.position for read in lifted])
        reverse = reverse ^ np.array([read.step < 0 for read in lifted])
    codes = np.array([_codes(chrom, assembly, report.file) for chrom in names])
    drop((codes[0] < 0) | (codes[1] < 0), "on unknown chromosomes")
    beyond = wanted & (position >= np.array(list(assembly.sizes.values()))[codes])
    nuclear = np.array([not is_mitochondrial(name) for name in assembly.chromosomes])
    evidence = beyond & nuclear[codes]
    if assembly.checked and evidence.any():
        place = f"{assembly.chromosomes[codes[evidence][0]]}:{position[evidence][0] + 1:,}"
        raise assembly.mismatch(report.file, f"reads lie past a chromosome's end, such as {place}")
    drop(beyond[0] | beyond[1], "past a chromosome's end")
    drop(codes[0] != codes[1], "between chromosomes")
    return PairBlock(codes[0, wanted], position[:, wanted], reverse[:, wanted])


def pair_blocks(path: Path, assembly: Assembly, report: Report, chain: Chain | None = None) -> Iterator[PairBlock]:
    """The file's mapped pairs within chromosomes. The report gets the layout and counts all other rows."""
    is_first_block = True
    for table, layout in _tables(path, chain.source if chain else assembly, report):
        last_strand = layout.reads[1].strand
        table.require(max(layout.coordinates) if layout is _BEDPE and table.width <= last_strand else last_strand)
        names = [table.text(read.chrom) for read in layout.reads]
        unmapped = pc.or_(*(pc.is_in(chrom, _UNMAPPED) for chrom in names)).to_numpy(zero_copy_only=False)
        if not _keep(table, unmapped, "unmapped"):
            continue
        if layout is _PAIRS and not _keep(table, _is(table.text(_PAIR_TYPE), "DD"), "duplicates"):
            continue
        if len(table) < len(unmapped):
            names = [table.text(read.chrom) for read in layout.reads]
        position, reverse = zip(*(_five_prime_ends(table, read, is_first_block) for read in layout.reads), strict=True)
        is_first_block = False
        yield _on_assembly(names, np.array(position), np.array(reverse), assembly, chain, report)
