"""The first lines of a file, from which each kind of input tells whether the file is one of its own."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...io.glimpse import Glimpse, glimpse
from ...io.table import CHROM_NAMES, NUMERIC, START_NAMES, Table
from ...io.text import has_number, read_table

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
    def start(self) -> Glimpse:
        """Its binary format and first lines."""
        return glimpse(self.path)

    @cached_property
    def table(self) -> Table | None:
        """The first rows, if they hold positions or other numbers."""
        if self.start.table or self.start.binary not in (None, "xlsx"):
            return self.start.table
        try:
            if self.start.binary == "xlsx":
                return read_table(self.path, has_number)
            with tempfile.TemporaryDirectory() as folder:  # a table without intervals can only be read whole
                copy = Path(folder) / "head"
                copy.write_text("\n".join(self.start.lines), encoding="utf-8")
                return read_table(copy, has_number)
        except InputError:
            return None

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
