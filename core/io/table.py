"""Typed columns out of text cells. Every failure names the file, the line and the value."""

import re
from collections.abc import Iterable, Iterator
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import MAX_LENGTH, Assembly, is_mitochondrial
from .report import Report

_FLOAT = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_ABSENT = r"(?i)^(|\.|-|na|n/a|#n/a|nan|null|none)$"
_GROUPED = r"^[1-9]\d{0,2}([,' \x{a0}\x{202f}]\d{3})+$|^[1-9]\d{0,2}(\.\d{3}){2,}$"
# 700.000 may be 700; Excel's 1.21E+06 has fewer digits than the number that it stands for.
_DOUBTFUL = "|".join([r"^\d{1,3}\.\d{3}$", *(rf"^\d[.,]\d{{1,{power - 1}}}E\+0?{power}$" for power in range(2, 10))])
_SAMPLE_ROWS = 1000  # enough to tell layouts apart
_LARGEST_VALUE = 1e30  # leaves room to add values up in 32-bit floats

TRIMMED_CHARACTERS = ' "\u00a0'  # spaces and quotes around a cell are no part of it
NUMERIC = r"^[-+]?(\d+([.,]\d*)?|\d{1,3}(,\d{3})+\.\d+|\.\d+)([eE][-+]?\d+)?$"
POSITION = r"^\d[\d.,' \x{a0}\x{202f}]*([eE]\+?\d+)?$"
STRAND = r"^[-+.*]$"
_LOCUS = r"^(?P<chrom>[^\s:]+):(?P<start>[\d,]+)-(?P<end>[\d,]+)$"
CHROM_NAMES = ("chrom", "chr", "chromosome", "seqnames", "seqname", "sequencename", "contig")
START_NAMES = ("start", "chromstart", "txstart")
END_NAMES = ("end", "stop", "chromend", "txend")


def plain_name(name: str) -> str:
    """In lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def matches(cells: pa.Array, pattern: str) -> Array:
    """For each cell, whether the regular expression is found in it."""
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False))


class Table:
    """Rows of text cells, with each row's line in the file. Columns count from 0."""

    def __init__(
        self, cells: pa.Array, lines: Array, header: list[str], report: Report, like: "Table | None" = None
    ) -> None:
        """`like` is an earlier block of the same file, whose columns this one shares."""
        self.lines, self.header, self.report = lines, header, report
        offsets = cells.offsets.to_numpy()
        self._values, self._first, self._widths = cells.values, offsets[:-1], np.diff(offsets)
        self._skipped_columns = 0
        if like is None:
            self._skip_leading_columns()
        else:
            self.header = like.header
            self._skip(like._skipped_columns)

    def _skip(self, columns: int) -> None:
        self._first, self._widths = self._first + columns, self._widths - columns
        self._skipped_columns += columns

    def _skip_leading_columns(self) -> None:
        """Spreadsheets leave empty columns on the left; R and pandas write row names there."""
        if self.header and len(self.header) == self.width - 1 and self.text(0)[0].as_py() == "1":
            numbered = self.text(0).to_pylist() == [str(row + 1) for row in range(len(self))]
            self.header = ["", *self.header] if numbered else self.header
        while self.width > 2 and (self._is_row_index() if self.header else self.all_match(0, "^$", among=len(self))):
            self.header = self.header[1:]
            self._skip(1)

    def _is_row_index(self) -> bool:
        return plain_name(self.header[0]) in ("", "unnamed0") and self.all_match(0, r"^\d*$")

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        """The number of cells in most rows."""
        counts = np.bincount(np.maximum(self._widths, 0))
        return int(len(counts) - 1 - counts[::-1].argmax())

    def fail(self, row: int, problem: str) -> NoReturn:
        """Raises an InputError that names the file and the row's line."""
        raise InputError(f"{self.report.file}, line {self.lines[row]}: {problem}")

    def reject(self, wrong: Array, problem: str, cells: pa.Array | None = None) -> None:
        """Fails on the first wrong row, if there is one. `{}` in the problem stands for its cell."""
        if wrong.any():
            row = int(wrong.argmax())
            self.fail(row, problem if cells is None else problem.replace("{}", repr(cells[row].as_py()[:40])))

    def keep(self, wanted: Array, reason: str) -> None:
        """Drops the other rows and counts them under the reason. Fails if none is left."""
        self.report.count(reason, int((~wanted).sum()))
        if not wanted.any():
            raise InputError(f"{self.report.file} has no usable row: dropped {self.report.losses}.")
        self.lines, self._first, self._widths = self.lines[wanted], self._first[wanted], self._widths[wanted]

    def find(self, names: Iterable[str]) -> int | None:
        """The column under the first of these names that the header has, in any case or punctuation."""
        header = [plain_name(name) for name in self.header]
        return next((header.index(plain) for plain in map(plain_name, names) if plain in header), None)

    def locate(self, names: Iterable[str], otherwise: int) -> int:
        """As `find`, with a column to use where the header has none of the names."""
        column = self.find(names)
        return otherwise if column is None else column

    def require(self, column: int) -> None:
        """Fails on the first row that ends before this column."""
        short = self._widths <= column
        if short.any():
            row = int(short.argmax())
            self.fail(
                row,
                f"the row has {self._widths[row]} columns where at least {column + 1} are needed. "
                "Is the file cut short?",
            )

    def text(self, column: int, rows: int | None = None) -> pa.Array:
        """The column's cells without padding or quotes; empty where a row ends before it."""
        index = pa.array(self._first[:rows] + column, mask=self._widths[:rows] <= column)
        return pc.utf8_trim(self._values.take(index).fill_null(""), TRIMMED_CHARACTERS)

    def all_match(self, column: int, pattern: str, among: int = _SAMPLE_ROWS) -> bool:
        """Whether the pattern is found in each of the column's first cells."""
        return bool(matches(self.text(column, among), pattern).all())

    def mostly(self, column: int, pattern: str) -> bool:
        """For telling layouts apart: one bad cell must be an error, not another layout."""
        return bool(matches(self.text(column, _SAMPLE_ROWS), pattern).mean() > 0.5)

    def has_only_numbers(self, column: int) -> bool:
        """Whether the column holds a number, and nothing else but missing values."""
        cells = self.text(column)
        given = cells.filter(pa.array(~matches(cells, _ABSENT)))
        return len(given) > 0 and bool(matches(given, NUMERIC).all())

    def _floats(self, cells: pa.Array, what: str) -> Array:
        absent = matches(cells, _ABSENT)
        self.reject(~absent & ~matches(cells, _FLOAT), f"{what} is {{}}, which is not a number.", cells)
        return np.asarray(pc.cast(pc.if_else(absent, "nan", cells), pa.float64()).to_numpy())

    def numbers(self, column: int | pa.Array, what: str) -> Array:
        """Floats, NaN where a cell is empty or NA. Reads decimal commas unless they could be thousands."""
        cells = self.text(column) if isinstance(column, int) else column
        try:
            values = pc.cast(cells, pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            comma, grouped = matches(cells, ","), matches(cells, r"^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$")
            if (comma & ~grouped).any() and not matches(cells, r"\d\.\d").any():
                cells = pc.replace_substring(cells, ",", ".")
            elif matches(cells, r"\d\.\d|,\d{3},").any() and not (comma & ~grouped).any():
                cells = pc.replace_substring(cells, ",", "")
            else:
                problem = "could hold a decimal comma or a thousands separator. Save it as a plain number."
                self.reject(comma, f"{what} {{}} {problem}", cells)
            values = self._floats(cells, what)
        self.reject(np.abs(values) > _LARGEST_VALUE, f"{what} is {{}}, which is not a finite value.", cells)
        return np.asarray(values)

    def positions(self, cells: pa.Array, what: str) -> Array:
        """Whole numbers from 0 up, also as `1200000.0`, `7e+05` or `1,200,000`."""
        try:
            values = pc.cast(cells, pa.int64()).to_numpy()
        except pa.ArrowInvalid:
            self.reject(
                matches(cells, _DOUBTFUL),
                f"{what} {{}} is ambiguous or was rounded by a spreadsheet. Save positions as plain whole numbers.",
                cells,
            )
            plain = pc.if_else(matches(cells, _GROUPED), pc.replace_substring_regex(cells, r"\D", ""), cells)
            values = self._floats(pc.replace_substring_regex(plain, r",00?$", ""), what)
        valid = (values >= 0) & (values <= MAX_LENGTH) & (values == np.floor(values))
        self.reject(~valid, f"{what} is {{}}, which is not a position on a chromosome.", cells)
        return np.asarray(values, dtype=np.int64)

    def intervals(self, chrom: pa.Array, start: pa.Array, end: pa.Array) -> pd.DataFrame:
        """Columns chrom, start, end."""
        starts, ends = self.positions(start, "the start"), self.positions(end, "the end")
        self.reject(ends < starts, "the end {} lies before the start. Are the columns in order?", end)
        self.reject(matches(chrom, "^$"), "the chromosome is empty.")
        return pd.DataFrame({"chrom": chrom.to_pandas(), "start": starts, "end": ends})

    def loci(self, column: int) -> pd.DataFrame:
        """The intervals in a column of cells such as `chr1:1000-2000`."""
        self.require(column)
        cells = self.text(column)
        self.reject(~matches(cells, _LOCUS), "{} should look like chr1:1000-2000.", cells)
        parts = pc.extract_regex(cells, _LOCUS)
        return self.intervals(*(parts.field(name) for name in ("chrom", "start", "end")))

    def has_loci(self, column: int) -> bool:
        """Whether the column is one for `loci`."""
        return self.mostly(column, _LOCUS)

    def interval_columns(self, *columns: int) -> pd.DataFrame:
        """The intervals in these three columns; by default those that the header names, or the first three."""
        named = (CHROM_NAMES, START_NAMES, END_NAMES)
        columns = columns or tuple(self.locate(names, place) for place, names in enumerate(named))
        self.require(max(columns))
        return self.intervals(*map(self.text, columns))


def _no_known_chromosome(report: Report, example: str, assembly: Assembly) -> InputError:
    return InputError(
        f"{report.file}: none of its chromosomes (such as {example!r}) is in {assembly.name}. "
        "Check the assembly and the order of the columns."
    )


def blocks_on_assembly(blocks: Iterable[pd.DataFrame], assembly: Assembly, report: Report) -> Iterator[pd.DataFrame]:
    """As `on_assembly`, for a file in blocks, of which some may lie wholly on unknown chromosomes."""
    unknown_name, any_known = None, False
    for rows in blocks:
        if any(map(assembly.match, rows["chrom"].unique())):
            any_known = True
            yield on_assembly(rows, assembly, report)
        else:
            unknown_name = rows["chrom"].iloc[0]
            report.count("on unknown chromosomes", len(rows))
    if unknown_name and not any_known:
        raise _no_known_chromosome(report, unknown_name, assembly)


def on_assembly(rows: pd.DataFrame, assembly: Assembly, report: Report, ends: tuple[str, ...] = ("",)) -> pd.DataFrame:
    """Rows on known chromosomes, in the assembly's spelling. `ends` are the suffixes of interval columns."""
    names, sizes = np.array(assembly.chromosomes, dtype=object), np.array(list(assembly.sizes.values()))
    nuclear = np.array([not is_mitochondrial(name) for name in names])
    for end in ends:
        codes = assembly.codes(rows[f"chrom{end}"], report.file)
        if len(rows) and (codes < 0).all():
            raise _no_known_chromosome(report, rows[f"chrom{end}"].iloc[0], assembly)
        rows, codes = report.drop(rows, codes < 0, "on unknown chromosomes"), codes[codes >= 0]
        beyond = rows[f"start{end}"].to_numpy() >= sizes[codes]
        evidence = beyond & nuclear[codes]
        if assembly.checked and evidence.any():
            row = rows.iloc[evidence.argmax()]
            raise assembly.mismatch(
                report.file,
                f"{evidence.sum():,} rows lie past a chromosome's end, such as "
                f"{row[f'chrom{end}']}:{row[f'start{end}']:,}",
            )
        rows = rows.assign(**{f"chrom{end}": pa.array(names, pa.large_string()).take(codes).to_pandas()})
        rows = report.drop(rows, beyond, "past a chromosome's end")
    return rows
