"""One reader for every loop file.

A table of loops has the columns chrom, start1, end1, start2, end2, strength and fdr. It is sorted, the
left anchor comes first, and strength and fdr are NaN where the file has none.
"""

from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from .liftover import lift_loops
from .loop_layouts import LAYOUTS, Reading
from .report import Report
from .table import Table, on_assembly
from .text import read_table

ANCHORS = ["chrom", "start1", "end1", "start2", "end2"]
_LOWEST_FDR = 1e-300  # keeps the logarithm of an FDR of 0 finite


class LoopOptions(Protocol):
    """How to read and filter a loop file. A column is a header's name, or a number from 1."""

    @property
    def sheet(self) -> str | None: ...
    @property
    def strength_column(self) -> str | int | None: ...
    @property
    def fdr_column(self) -> str | int | None: ...
    @property
    def min_count(self) -> float | None: ...
    @property
    def max_fdr(self) -> float | None: ...


def _named_column(table: Table, column: str | int) -> int:
    index = int(column) - 1 if str(column).isdecimal() else table.find([str(column)])
    if index is None or not 0 <= index < table.width:
        known = ", ".join(table.header) or f"1 to {table.width}"
        raise InputError(f"{table.report.file} has no column {column!r}. Its columns are {known}.")
    return index


def _evidence(table: Table, reading: Reading, options: LoopOptions) -> pd.DataFrame:
    strength = _named_column(table, options.strength_column) if options.strength_column else reading.strength
    fdr = _named_column(table, options.fdr_column) if options.fdr_column else reading.fdr
    values = pd.DataFrame(np.nan, index=range(len(table)), columns=["strength", "fdr"])
    for name, column in (("strength", strength), ("fdr", fdr)):
        if isinstance(column, int):
            table.require(column)
        if column is not None:
            values[name] = table.numbers(column, f"the {name}")
    for wanted, name, key in (
        (options.min_count, "strength", "min_count"),
        (options.max_fdr, "fdr", "max_fdr"),
    ):
        if wanted is not None and values[name].isna().all():
            raise InputError(f"{table.report.file} has no known column for {key}. Name one with {name}_column.")
    if strength is None and fdr is not None:
        values["strength"] = -np.log10(values["fdr"].clip(lower=_LOWEST_FDR))
        table.report.notes.append("Its strength is -log10 of the FDR.")
    elif strength is None and reading.unclear is not None:
        table.report.notes.append(
            f"The meaning of column {reading.unclear + 1} is unclear, so the strength is left empty; "
            "name it with strength_column or fdr_column."
        )
    return values


def sort_loops(loops: pd.DataFrame) -> pd.DataFrame:
    """In BED order; among equal anchors the strongest comes first."""
    return loops.sort_values([*ANCHORS, "strength"], ascending=[True] * 5 + [False], ignore_index=True)


def read_called_loops(
    path: Path, assembly: Assembly, options: LoopOptions, chain: Path | None = None
) -> tuple[pd.DataFrame, Report]:
    """Every loop of the file, before `filter_loops`."""
    table = read_table(path, sheet=options.sheet)
    reading = next(filter(None, (layout(table) for layout in LAYOUTS)), None)
    if reading is None:
        table.fail(
            0,
            f"a loop needs two anchors (chrom, start and end, twice), but these {table.width} columns hold "
            "at most one. Is it a peak file?",
        )
    report = table.report
    report.layout = reading.layout
    rows = pd.concat(
        [reading.first.add_suffix("1"), reading.second.add_suffix("2"), _evidence(table, reading, options)],
        axis=1,
    )
    if chain:
        rows = lift_loops(rows, chain, report)
    rows = on_assembly(rows, assembly, report, ("1", "2"))
    rows = report.drop(rows, (rows["chrom1"] != rows["chrom2"]).to_numpy(), "between chromosomes")
    first, second = rows[["start1", "end1"]].to_numpy(), rows[["start2", "end2"]].to_numpy()
    swap = (first[:, 0] > second[:, 0]) | ((first[:, 0] == second[:, 0]) & (first[:, 1] > second[:, 1]))
    rows[ANCHORS[1:]] = np.where(swap[:, None], np.hstack([second, first]), np.hstack([first, second]))
    rows = sort_loops(rows.rename(columns={"chrom1": "chrom"})[[*ANCHORS, "strength", "fdr"]])
    rows = report.drop(rows, rows.duplicated(ANCHORS).to_numpy(), "duplicates")
    if rows.empty:
        raise InputError(f"{path.name} has no usable loop: dropped {report.losses}.")
    return rows, report


def filter_loops(loops: pd.DataFrame, options: LoopOptions, report: Report) -> pd.DataFrame:
    """The loops that pass `min_count` and `max_fdr`; the report counts the rest."""
    if options.min_count is not None:
        loops = report.drop(loops, ~(loops["strength"] >= options.min_count).to_numpy(), "below min_count")
    if options.max_fdr is not None:
        loops = report.drop(loops, ~(loops["fdr"] <= options.max_fdr).to_numpy(), "above max_fdr")
    return loops
