"""The first lines of a file, from which each kind of input tells whether the file is one of its own."""

import gzip
import tempfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...io.signatures import binary_format, is_gzipped
from ...io.table import CHROM_NAMES, NUMERIC, START_NAMES, Table
from ...io.text import RowTest, has_interval, has_number, read_table

_HEAD_BYTES = 32_768  # room for a long header and some hundred rows
STRAND = r"^[-+]$"


@dataclass(frozen=True)
class Head:
    """A file that cannot be read has no text and no table; `check` says why."""

    path: Path

    @property
    def name(self) -> str:
        """The file's name, in lower case and without .gz."""
        return self.path.name.lower().removesuffix(".gz")

    @cached_property
    def binary(self) -> str | None:
        """The name of its binary format."""
        return binary_format(self.path)

    @cached_property
    def start(self) -> bytes:
        """Its first whole lines, unzipped, if it is text."""
        if self.binary or not self.path.is_file():
            return b""
        try:
            with gzip.open(self.path) if is_gzipped(self.path) else self.path.open("rb") as source:
                start = source.read(_HEAD_BYTES)
        except (OSError, EOFError, zlib.error):
            return b""
        return start if len(start) < _HEAD_BYTES else start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1]

    def read(self, is_data: RowTest = has_interval) -> Table | None:
        """A new table of the first rows, as the readers would find it."""
        try:
            if self.binary == "xlsx":  # a workbook has no readable beginning
                return read_table(self.path, is_data)
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder) / "head"
                copy.write_bytes(self.start)
                return read_table(copy, is_data)
        except InputError:
            return None

    @cached_property
    def table(self) -> Table | None:
        """The first rows, if they hold positions or other numbers."""
        return self.read() or self.read(has_number)

    @cached_property
    def intervals(self) -> pd.DataFrame | None:
        """Columns chrom, start and end, if each row is an interval."""
        table = self.table
        if table is None or (table.find(CHROM_NAMES) and table.find(START_NAMES) is None):
            return None  # a chromosome that is not in front needs a named start, which a table of SNPs lacks
        try:
            return table.interval_columns()
        except InputError:
            return None

    @property
    def typical_length(self) -> float:
        """The median length of its intervals, or 0."""
        return 0 if self.intervals is None else float((self.intervals["end"] - self.intervals["start"]).median())

    def has_column(self, pattern: str) -> bool:
        """Whether most cells of some column fit the pattern."""
        table = self.table
        return table is not None and any(table.mostly(column, pattern) for column in range(table.width))

    @cached_property
    def has_peak_columns(self) -> bool:
        """Whether the rows go on as a narrowPeak's or broadPeak's: a strand, a signal, and two significances."""
        table = self.table
        if table is None or self.intervals is None or table.width not in (9, 10, 15) or not table.mostly(2, NUMERIC):
            return False
        if table.width == 15:  # a gappedPeak has them after its blocks
            return table.mostly(5, r"^\.$") and all(table.mostly(column, NUMERIC) for column in (12, 13, 14))
        return table.mostly(5, r"^[-+.*]?$") and all(table.mostly(column, NUMERIC) for column in (6, 7, 8))
