"""A delimited file or workbook as rows of text cells, with their line numbers."""

import csv
import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from . import limits
from .report import Report
from .signatures import GZIP_SIGNATURE, refuse_binary
from .table import TRIMMED_CHARACTERS, Table, matches

_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_LINES = 200  # searched for the separator, the header and the first row
_MEMORY_PER_BYTE = 6  # of text, while it is split into cells
_COMMENT = r'^\s*"?(#|track[ \t].*=|browser[ \t])'
_BLANK = r'^[\s,;|"]*$'
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,' \u00a0\u202f]*([eE][-+]?\d+)?")
_LOCUS = re.compile(r"[^\s,:]+[,:]\d+[,-]\d+")
_CHROMOSOME = re.compile(r"(chr)?(\d+|[XYM]|MT)", re.IGNORECASE)
_CELLS = pa.large_list(pa.large_string())

RowTest = Callable[[Sequence[str]], bool]


def has_interval(cells: Sequence[str]) -> bool:
    """Whether a row has two numbers side by side after its first cell, or starts with a locus."""
    numeric = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
    paired = any(numeric[index] and numeric[index + 1] for index in range(1, len(cells) - 1))
    return paired or (len(cells) > 1 and bool(_LOCUS.fullmatch(cells[0])))


def has_number(cells: Sequence[str]) -> bool:
    """Whether a row has a number after its first cell."""
    return any(_NUMBER.fullmatch(cell) for cell in cells[1:])


def read_text(path: Path) -> str:
    """The file's UTF-8 text, gzipped or not."""
    refuse_binary(path)
    try:
        with path.open("rb") as raw:
            zipped = raw.peek().startswith(GZIP_SIGNATURE)
            size = path.stat().st_size
            if zipped:
                # Seeking inflates without keeping anything, so a bomb is refused in constant memory.
                with gzip.open(path) as inflated:
                    size = inflated.seek(limits.MAX_TEXT_BYTES + 1)
            if size > limits.MAX_TEXT_BYTES:
                raise InputError(
                    f"{path.name} holds more than {limits.MAX_TEXT_BYTES / limits.GB:g} GB of text, the limit. "
                    "Give large tracks as bigWig."
                )
            limits.require_memory(_MEMORY_PER_BYTE * size, f"Reading {path.name}", "Give large tracks as bigWig.")
            return (gzip.decompress(raw.read()) if zipped else raw.read()).decode("utf-8-sig")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path.name} is a truncated or damaged gzip file. Download it again.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8 text, or as .xlsx.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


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
    return sheets[chosen[0]]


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


def read_table(path: Path, is_data: RowTest = has_interval, sheet: str | None = None) -> Table:
    """Finds the separator, the header and the first row of data; titles and comments are counted."""
    if path.suffix.lower() == ".xlsx":
        lines = pa.array(_workbook_lines(path, is_data, sheet), pa.large_string())
    else:
        text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
        if text[:200].lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
            raise InputError(f"{path.name}, line 1: this is a web page (HTML), not data. Download it again.")
        lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
        del text
    try:
        return _find_table(path, lines, is_data)
    except csv.Error as error:
        raise InputError(f"{path.name} is not a readable table: {error}.") from error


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


def _find_table(path: Path, lines: pa.Array, is_data: RowTest) -> Table:
    blank, comment = matches(lines, _BLANK), matches(lines, _COMMENT)
    body = np.flatnonzero(~blank & ~comment)
    sample = lines.take(body[:_SAMPLE_LINES])
    splits = {separator: _tidy(_split(sample, separator)) for separator in _SEPARATORS}
    separator = max(splits, key=lambda separator: sum(map(is_data, splits[separator])))
    rows = splits[separator]
    first = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        found = f"line {body[0] + 1} reads {sample[0].as_py()[:60]!r}" if len(body) else "it is empty"
        raise InputError(f"{path.name} has no rows of data, at most a header: {found}.")
    while first and _is_damaged_row(rows[first - 1]):  # it must fail as a row, not vanish as a title
        first -= 1

    above = lines.take(np.flatnonzero(~blank[: body[first]])[-_SAMPLE_LINES:])
    place, header = _find_header(_tidy(_split(above, separator)), separator, sum(map(bool, rows[first])), is_data)
    body, report = body[first:], Report(path.name)
    if header:
        repeated = pc.equal(lines.take(body), above[place]).to_numpy(zero_copy_only=False)
        report.count("repeated headers", int(repeated.sum()))
        body = body[~repeated]
    header_lines = 1 if header else 0
    skipped = int((~blank).sum()) - len(body) - header_lines - sum(report.dropped.values())
    if skipped:
        report.notes.append(f"Title or comment lines: {skipped:,}.")
    report.kept = len(body)
    return Table(_split(lines.take(body), separator), body + 1, header, report)
