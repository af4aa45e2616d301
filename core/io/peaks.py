"""Peak files, as columns chrom, start, end, value and summit.

Where a peak has a row for each of its summits, the further column `height` is what each row adds to the signal.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .report import Report
from .table import END_NAMES, NUMERIC, POSITION, START_NAMES, STRAND, Table, matches, on_assembly
from .text import read_table

VALUE_NAMES = ("signalValue", "signal", "fold_enrichment", "value", "dataValue")
_INTEGERS = r"^\d+(,\d+)*(,|\.0+)?$"


def _are_positions(table: Table, *columns: int) -> bool:
    return all(table.mostly(column, POSITION) for column in columns)


def _homer_columns(table: Table) -> tuple[int, int, int] | None:
    """Those of the interval in a HOMER table, which has a name, the chromosome, the start, the end and the strand."""
    if table.header:
        named = table.locate(["chr"], 1), table.locate(["start"], 2), table.locate(["end"], 3)
        is_bed = named == (1, 2, 3) and table.mostly(5, STRAND)  # under the header that pos2bed.pl copied
        return named if table.find(["PeakID"]) is not None and not is_bed else None
    fits = not _are_positions(table, 1) and _are_positions(table, 2, 3) and table.mostly(4, r"^[-+]$")
    return (1, 2, 3) if fits else None


def _counts_from_one(table: Table, rows: pd.DataFrame) -> bool:
    """MACS tables and R's genomic ranges do, as the length beside each interval shows."""
    if table.find(["abs_summit"]) is not None:
        return True
    length = table.find(["length", "width"])
    if length is None or not _are_positions(table, length):
        return False
    return bool((table.positions(table.text(length), "the length") == rows["end"] - rows["start"] + 1).all())


def intervals_of(table: Table) -> pd.DataFrame:
    """Columns chrom, start and end, from 0. A header that belongs to another layout is taken off the table."""
    homer = _homer_columns(table)
    if homer:
        rows = table.interval_columns(*homer)
    else:
        named = (table.locate(START_NAMES, 1), table.locate(END_NAMES, 2))
        misfit = table.find(["PeakID"]) is not None or not _are_positions(table, *named)
        if named != (1, 2) and _are_positions(table, 1, 2) and misfit:
            table.header = []  # converters copy the comments of their input
        rows = table.interval_columns()
        if not _counts_from_one(table, rows):
            return rows
    return rows.assign(start=(rows["start"] - 1).clip(lower=0))


def _is_gapped_peak(table: Table) -> bool:
    """BED12, then the signal, the p-value and the q-value."""
    blocks = all(table.mostly(column, _INTEGERS) for column in (6, 7, 9, 10, 11))
    if not (table.width >= 15 and blocks and table.mostly(5, STRAND) and table.mostly(8, r"^(0(\.0+)?|\d+,\d+,\d+)$")):
        return False
    starts = table.text(11)
    table.reject(
        ~matches(starts, r"^0([,.]|$)"), "the blocks' starts are {}, not a list from 0. Save it with tabs.", starts
    )
    return True


def _layout(table: Table, rows: pd.DataFrame) -> tuple[str, int | None, int | None]:
    """The layout's name, and its columns for the value and the summit."""
    summit = table.find(["peak", "summit", "abs_summit"])
    value = table.find(VALUE_NAMES)
    if _homer_columns(table):
        tags = table.locate(["Normalized Tag Count", "Peak Score"], 5)
        return "HOMER peaks", None if table.mostly(tags, "^$") else tags, None
    if table.has_loci(5) and table.mostly(4, NUMERIC):
        return "SEACR", 4, 5
    if value is not None:
        return "bedGraph" if table.width == 4 else "peaks with a header", value, summit
    if _is_gapped_peak(table):
        return "gappedPeak", 12, None
    if table.width >= 7 and table.mostly(5, r"^[-+.*]?$") and table.mostly(6, NUMERIC):
        # Columns 7 and 8 of a plain BED are positions inside the row's own interval.
        thick = table.numbers(6, "the signal")
        if not ((thick >= rows["start"]) & (thick <= rows["end"])).all() or not table.mostly(7, r"^\d+$"):
            narrow = table.width >= 10 and table.mostly(9, r"^-?\d+([.,]0+)?$")
            return ("narrowPeak", 6, 9) if narrow else ("broadPeak", 6, None)
    score = table.find(["score"])
    if score is not None and table.mostly(score, NUMERIC):
        return "BED", score, summit
    if max(table.locate(START_NAMES, 1), table.locate(END_NAMES, 2)) > 2:  # so columns 4 and 5 are not those of BED
        return "BED", None, summit
    if table.mostly(4, "^$") and table.mostly(3, NUMERIC + "|(?i)^nan?$"):
        return "bedGraph", 3, None
    return "BED", 4 if table.mostly(4, NUMERIC) else None, summit


def _summits(table: Table, rows: pd.DataFrame, column: int | None) -> Array:
    start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
    if column is None:
        return np.asarray((start + end) // 2)
    table.require(column)
    if table.has_loci(column):  # the stretch with the highest signal
        highest = table.loci(column)
        return np.asarray((highest["start"] + highest["end"]) // 2)
    offset = table.numbers(column, "the summit")
    if (offset >= start).all():  # a position, not an offset
        first_base = 0 if table.find(["abs_summit"]) is None else 1  # MACS tables count from 1
        offset = offset - start - first_base
    table.reject(offset > end - start, "the summit {} lies outside its peak.", table.text(column))
    return np.asarray(np.where(offset >= 0, start + np.nan_to_num(offset), (start + end) // 2), np.int64)


def _further_summits(table: Table, rows: pd.DataFrame) -> Array:
    """The rows that repeat an interval with a lower summit, as those of `macs --call-summits` do."""
    repeats = rows.sort_values("value", ascending=False, kind="stable").duplicated(["chrom", "start", "end"])
    # SPP gives no p-value. Its signal counts the reads of each binding site, so the sites of one region add up.
    from_spp = table.mostly(7, r"^-1([.,]0+)?$")
    return np.zeros(len(rows), dtype=bool) if from_spp else np.asarray(repeats.sort_index())


def read_peaks(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The intervals in file order. Without a summit the middle stands in, and without values, 1."""
    table = read_table(path)
    rows = intervals_of(table)
    if table.mostly(3, r"(?i)^(chr)?(\d\d?|[XY])$") and all(table.mostly(c, r"^\d{4,}$") for c in (4, 5)):
        table.fail(0, "each row has two intervals. This is a loop file, not a track.")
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
    if summit is not None:
        further = _further_summits(table, rows)
        if further.any():
            rows["height"] = rows["value"].mask(further, 0.0)
            report.notes.append(f"Further summits of a peak, which add nothing to its height: {further.sum():,}.")
    rows = on_assembly(rows, assembly, report)
    rows = report.drop(rows, rows["value"].isna().to_numpy(), "without a value")
    return report.drop(rows, (rows["end"] == rows["start"]).to_numpy(), "of zero width"), report


def read_regions(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """Columns chrom, start and end of any BED, such as a blacklist."""
    table = read_table(path)
    table.report.layout = "BED"
    return on_assembly(intervals_of(table), assembly, table.report), table.report
