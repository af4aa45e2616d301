"""narrowPeak, broadPeak, bedGraph and BED, as columns chrom, start, end, value and summit."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .report import Report
from .table import NUMERIC, Table, on_assembly
from .text import read_table

_VALUE_NAMES = ("signalValue", "signal", "fold_enrichment", "value", "dataValue")


def _layout(table: Table, rows: pd.DataFrame) -> tuple[str, int | None, int | None]:
    """The layout's name, and its columns for the value and the summit."""
    summit = table.find(["peak", "summit", "abs_summit"])
    value = table.find(_VALUE_NAMES)
    if value is not None:
        return "bedGraph" if table.width == 4 else "peaks with a header", value, summit
    if table.width >= 7 and table.mostly(5, r"^[-+.*]?$") and table.mostly(6, NUMERIC):
        # Columns 7 and 8 of a plain BED are positions inside the row's own interval.
        thick = table.numbers(6, "the signal")
        if not ((thick >= rows["start"]) & (thick <= rows["end"])).all() or not table.mostly(7, r"^\d+$"):
            narrow = table.width >= 10 and table.mostly(9, r"^-?\d+([.,]0+)?$")
            return ("narrowPeak", 6, 9) if narrow else ("broadPeak", 6, None)
    score = table.find(["score"])
    if score is not None and table.mostly(score, NUMERIC):
        return "BED", score, summit
    if table.mostly(4, "^$") and table.mostly(3, NUMERIC + "|(?i)^nan?$"):
        return "bedGraph", 3, None
    return "BED", 4 if table.mostly(4, NUMERIC) else None, summit


def _summits(table: Table, rows: pd.DataFrame, column: int | None) -> Array:
    start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
    if column is None:
        return np.asarray((start + end) // 2)
    table.require(column)
    offset = table.numbers(column, "the summit")
    if (offset >= start).all():  # a position, not an offset
        first_base = 0 if table.find(["abs_summit"]) is None else 1  # MACS tables count from 1
        offset = offset - start - first_base
    table.reject(offset > end - start, "the summit {} lies outside its peak.", table.text(column))
    return np.asarray(np.where(offset >= 0, start + np.nan_to_num(offset), (start + end) // 2), np.int64)


def read_peaks(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The intervals in file order. Without a summit the middle stands in, and without values, 1."""
    table = read_table(path)
    rows = table.interval_columns()
    if table.mostly(3, r"(?i)^(chr)?(\d\d?|[XY])$") and all(table.mostly(c, r"^\d{4,}$") for c in (4, 5)):
        table.fail(0, "each row has two intervals. This is a loop file, not a track.")
    if table.find(["abs_summit"]) is not None:  # MACS tables count from 1
        rows["start"] -= 1
    layout, value, summit = _layout(table, rows)
    report = table.report
    report.layout = layout
    if value is not None:
        table.require(value)
        rows["value"] = table.numbers(value, "the signal")
    if value is None or (layout != "bedGraph" and rows["value"].isin([0, -1]).all()):
        rows["value"] = 1.0
        report.notes.append("It has no signal values, so each interval counts as 1.")
    rows["summit"] = _summits(table, rows, summit)
    rows = on_assembly(rows, assembly, report)
    rows = report.drop(rows, rows["value"].isna().to_numpy(), "without a value")
    return report.drop(rows, (rows["end"] == rows["start"]).to_numpy(), "of zero width"), report


def read_regions(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """Columns chrom, start and end of any BED, such as a blacklist."""
    table = read_table(path)
    table.report.layout = "BED"
    return on_assembly(table.interval_columns(), assembly, table.report), table.report
