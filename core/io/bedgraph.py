"""A bedGraph of any size, in blocks with the columns chrom, start, end and value."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from ..genome.assembly import Assembly
from .peaks import VALUE_NAMES, intervals_of
from .report import Report
from .table import NUMERIC, STRAND, Table, blocks_on_assembly
from .text import table_blocks

_DECLARATION = re.compile(r'\s*"?(track\W.*type="*bedGraph|#bedGraph section)', re.IGNORECASE)
_FEWEST_ROWS = 10  # two or three peaks may touch by chance


def declares_bedgraph(lines: Iterable[str]) -> bool:
    """Whether a track line or a comment of bigWigToWig says so."""
    return any(map(_DECLARATION.match, lines))


def _value_column(table: Table) -> int:
    return table.locate(VALUE_NAMES, 3)


def has_values(table: Table) -> bool:
    """Whether the rows could be a bedGraph's: a value, and no strand as peaks have."""
    return table.mostly(_value_column(table), NUMERIC + "|(?i)^nan?$") and not table.mostly(5, STRAND)


def is_continuous(rows: pd.DataFrame) -> bool:
    """Whether most intervals start where another ends, which called peaks do not."""
    starts, ends = (pd.MultiIndex.from_frame(rows[["chrom", column]]) for column in ("start", "end"))
    return len(rows) >= _FEWEST_ROWS and bool(starts.isin(ends).mean() > 0.5)


def usable_signal(blocks: Iterable[pd.DataFrame], assembly: Assembly, report: Report) -> Iterator[pd.DataFrame]:
    """The rows that lie on the assembly and have a width and a value; the report counts the others."""
    kept = 0
    for block in blocks_on_assembly(blocks, assembly, report):
        rows = report.drop(block, block["value"].isna().to_numpy(), "without a value")
        rows = report.drop(rows, (rows["end"] == rows["start"]).to_numpy(), "of zero width")
        kept += len(rows)
        yield rows
    report.kept = kept


def read_bedgraph(path: Path, assembly: Assembly, report: Report) -> Iterator[pd.DataFrame]:
    """The rows in file order. The report is complete after the last block."""

    def rows_of(table: Table) -> pd.DataFrame:
        rows, column = intervals_of(table), _value_column(table)
        table.require(column)
        return rows.assign(value=table.numbers(column, "the signal"))

    report.layout = "bedGraph"
    return usable_signal(map(rows_of, table_blocks(path, report=report)), assembly, report)
