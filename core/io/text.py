"""A delimited file or workbook as rows of text cells, with their line numbers."""

import csv
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from . import limits
from .bigbed import bigbed_lines
from .lines import line_blocks, split_lines
from .lines import read_text as read_text
from .report import Report
from .signatures import binary_format
from .table import TRIMMED_CHARACTERS, Table, matches

_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_LINES = 200  # searched for the separator, the header and the first row
COMMENT = r'^\s*"?(#|track[ \t,;|].*=|browser[ \t,;|])'
BLANK = r'^[\s,;|"]*$'
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,' \u00a0\u202f]*([eE][-+]?\d+)?")
_LOCUS = re.compile(r"[^\s,:]+[,:]\d[\d,]*[,-]\d[\d,]*")
_CHROMOSOME = re.compile(r"(chr)?(\d+|[XYM]|MT)", re.IGNORECASE)
_CELLS = pa.large_list(pa.large_string())

RowTest = Callable[[Sequence[str]], bool]


class NoRows(InputError):
    """No line of a file looks like a row of the kind that is wanted."""


def has_interval(cells: Sequence[str]) -> bool:
    """Whether a row has two numbers side by side after its first cell, or starts with a locus."""
    numeric = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
    paired = any(numeric[index] and numeric[index + 1] for index in range(1, len(cells) - 1))
    return paired or (len(cells) > 1 and bool(_LOCUS.fullmatch(cells[0])))


def has_number(cells: Sequence[str]) -> bool:
    """Whether a row has a number after its first cell."""
    return any(_NUMBER.fullmatch(cell) for cell in cells[1:])


def has_anchors(cells: Sequence[str]) -> bool:
    """Whether a row has an interval, or two places, each a locus or a chromosome before a number."""
    loci = sum(bool(_LOCUS.fullmatch(cell)) for cell in cells)
    points = sum(bool(_CHROMOSOME.fullmatch(chrom) and _NUMBER.fullmatch(at)) for chrom, at in pairwise(cells))
    return has_interval(cells) or loci > 1 or points > 1


def has_two_positions(cells: Sequence[str]) -> bool:
    """Whether a row has two numbers or loci, in any columns."""
    return sum(bool(_NUMBER.fullmatch(cell) or _LOCUS.fullmatch(cell)) for cell in cells) > 1


def _padded(lines: list[str]) -> list[str]:
    """A workbook does not store the blank cells at the end of a row."""
    tabs = max((line.count("\t") for line in lines), default=0)
    return [line + "\t" * (tabs - line.count("\t")) for line in lines]


def _workbook_lines(path: Path, is_data: RowTest, sheet: str | None) -> list[str]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > limits.MAX_WORKBOOK_BYTES:
            raise InputError(f"{path.name} unpacks to more than the limit for workbooks. Save it as text.")
        with path.open("rb") as raw:
            sheets = {
                each.title: [
                    "\t".join("" if cell is None else " ".join(str(cell).split()) for cell in row)
                    for row in each.iter_rows(values_only=True)
                ]
                for each in openpyxl.load_workbook(raw, read_only=True, data_only=True).worksheets
            }
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, zlib.error) as error:
        raise InputError(f"{path.name} cannot be opened as an Excel workbook ({error}).") from error
    chosen = [
        name
        for name, lines in sheets.items()
        if (name == sheet if sheet else any(is_data(line.split("\t")) for line in lines[:_SAMPLE_LINES]))
    ]
    if len(chosen) != 1:
        raise InputError(
            f"{path.name}: {'several sheets hold' if chosen else 'no such sheet holds'} a table "
            f"(sheets: {', '.join(sheets)}). Name one with `sheet`, or save it as a file of its own."
        )
    return _padded(sheets[chosen[0]])


def _split(lines: pa.Array, separator: str) -> pa.Array:
    if separator == " ":
        return pc.cast(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines)), _CELLS)
    if separator != "\t" and pc.any(pc.match_substring(lines, '"')).as_py():
        # Line by line, so that a stray quote cannot swallow the rows after it.
        rows = [next(csv.reader([line], delimiter=separator), []) for line in lines.to_pylist()]
        return pa.array(rows, _CELLS)
    return pc.cast(pc.split_pattern(lines, separator), _CELLS)


def _tidy(rows: pa.Array) -> list[list[str]]:
    return [[cell.strip(TRIMMED_CHARACTERS) for cell in row] for row in rows.to_pylist()]


def _unpacked_lines(path: Path, is_data: RowTest, sheet: str | None) -> pa.Array | None:
    """The lines of a workbook or a bigBed; None for any other file."""
    binary = binary_format(path)
    if binary == "xlsx" or (binary == "zip" and path.suffix.lower() == ".xlsx"):
        return pa.array(_workbook_lines(path, is_data, sheet), pa.large_string())
    return pa.array(bigbed_lines(path), pa.large_string()) if binary == "bigBed" else None


def read_table(path: Path, is_data: RowTest = has_interval, sheet: str | None = None) -> Table:
    """Finds the separator, the header and the first row of data; titles and comments are counted."""
    lines = _unpacked_lines(path, is_data, sheet)
    if lines is None:
        lines = split_lines(read_text(path))
    (table,) = _tables(iter([(1, lines)]), is_data, Report(path.name))
    return table


def table_blocks(path: Path, characters: int | None = None, report: Report | None = None) -> Iterator[Table]:
    """As `read_table`, a block of rows at a time, so that the file may be of any size. They share one report."""
    lines = _unpacked_lines(path, has_interval, None)
    blocks = line_blocks(path, characters) if lines is None else iter([(1, lines)])
    return _tables(blocks, has_interval, report or Report(path.name))


def _is_damaged_row(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and bool(_CHROMOSOME.fullmatch(cells[0])) and (has_number(cells) or len(cells) == 2)


def _find_header(rows: list[list[str]], separator: str, filled: int, is_data: RowTest) -> tuple[int, list[str]]:
    """The last row of names above the data, with its place; no names where there is none."""
    header_place = -1
    header: list[str] = []
    for place, row in enumerate(rows):
        names = [cell.lstrip("# ") for cell in row if cell != "#" or separator != " "]
        is_units = len(names) == len(header) and len(set(names) - {""}) < len(set(header) - {""})  # bp, bp, …
        plausible = sum(map(bool, names)) >= max(2, filled // 2 + 1) and "=" not in "".join(names)
        if plausible and not is_units and not is_data(names):
            header_place, header = place, names
    return header_place, header


def _data_rows(rows: list[list[str]], is_data: RowTest) -> int:
    """A row whose first cell holds a whole interval was split at commas inside its cells."""
    return sum(is_data(row) and not has_interval(row[0].split()) for row in rows)


class _Shape(NamedTuple):
    separator: str
    first_row: int  # its place among the lines
    header: list[str]
    header_line: str | None


def _find_shape(name: str, lines: pa.Array, is_data: RowTest) -> _Shape:
    blank, comment = matches(lines, BLANK), matches(lines, COMMENT)
    body = np.flatnonzero(~blank & ~comment)
    sample = lines.take(body[:_SAMPLE_LINES])
    if len(body) and sample[0].as_py().lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
        raise InputError(f"{name}, line {body[0] + 1}: this is a web page (HTML), not data. Download it again.")
    splits = {separator: _tidy(_split(sample, separator)) for separator in _SEPARATORS}
    separator = max(splits, key=lambda separator: _data_rows(splits[separator], is_data))
    rows = splits[separator]
    first = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        found = f"line {body[0] + 1} reads {sample[0].as_py()[:60]!r}" if len(body) else "it is empty"
        raise NoRows(f"{name} has no rows of data, at most a header: {found}.")
    while first and _is_damaged_row(rows[first - 1]):  # it must fail as a row, not vanish as a title
        first -= 1

    above = lines.take(np.flatnonzero(~blank[: body[first]])[-_SAMPLE_LINES:])
    place, header = _find_header(_tidy(_split(above, separator)), separator, sum(map(bool, rows[first])), is_data)
    return _Shape(separator, int(body[first]), header, above[place].as_py() if header else None)


def _tables(blocks: Iterator[tuple[int, pa.Array]], is_data: RowTest, report: Report) -> Iterator[Table]:
    """The first block settles the separator, the header and the first column for all."""
    first_block = next(blocks, (1, split_lines("")))
    first_table = None
    try:
        shape = _find_shape(report.file, first_block[1], is_data)
        skipped = -1 if shape.header else 0
        for first_line, lines in chain([first_block], blocks):
            blank = matches(lines, BLANK)
            is_row = ~blank & ~matches(lines, COMMENT)
            if first_table is None:
                is_row[: shape.first_row] = False
            skipped += int((~blank & ~is_row).sum())
            if shape.header:
                repeated = is_row & pc.equal(lines, shape.header_line).to_numpy(zero_copy_only=False)
                report.count("repeated headers", int(repeated.sum()))
                is_row &= ~repeated
            body = np.flatnonzero(is_row)
            if len(body):
                report.kept = len(body)
                cells = _split(lines.take(body), shape.separator)
                table = Table(cells, body + first_line, shape.header, report, like=first_table)
                if first_table is None:
                    first_table = table
                yield table
    except csv.Error as error:
        raise InputError(f"{report.file} is not a readable table: {error}.") from error
    if skipped:
        report.notes.insert(0, f"Title or comment lines: {skipped:,}.")
