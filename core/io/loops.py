"""One reader for every loop file.

A table of loops has the columns chrom, start1, end1, start2, end2, strength and fdr. It is sorted, the
left anchor comes first, and strength and fdr are NaN where the file has none.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from .liftover import lift_loops
from .loop_layouts import LAYOUTS, Reading, in_columns
from .read_pairs import refuse_pair_list, refuse_paired_reads
from .report import Report
from .table import Table, matches, on_assembly, plain_name
from .text import NoRows, has_anchors, has_two_positions, read_table

ANCHORS = ["chrom", "start1", "end1", "start2", "end2"]
_LOWEST_FDR = 1e-300  # keeps the logarithm of an FDR of 0 finite
# FitHiC and FitHiChIP also write every pair that they tested. An FDR above any cut-off in use shows such a file.
_TESTS_EVERY_PAIR = ("fragmentMid1", "Q-Value_Bias")
_LOOSEST_CUT_OFF, _DEFAULT_CUT_OFF = 0.25, 0.05
_ANCHOR_FORMS = (
    "six columns (chrom, start and end, twice), five (one chrom), four (chrom and position, twice), "
    "three (chrom and two positions) or two (cells such as chr1:1000-2000)"
)


class LoopOptions(Protocol):
    """How to read and filter a loop file. A column is a header's name, or a number from 1."""

    @property
    def sheet(self) -> str | None: ...
    @property
    def anchor_columns(self) -> Sequence[str | int] | None: ...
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


def _anchor_columns(table: Table, names: Sequence[str | int]) -> list[int]:
    """A name that the header has twice, such as `start`, means first the one column and then the other."""
    if not 2 <= len(names) <= 6:
        raise InputError(f"{table.report.file}: anchor_columns takes {_ANCHOR_FORMS}, not {len(names)}.")
    columns: list[int] = []
    for name in names:
        column = _named_column(table, name)
        namesakes = (place for place, title in enumerate(table.header) if plain_name(title) == plain_name(str(name)))
        if not str(name).isdecimal():
            column = next((place for place in namesakes if place not in columns), column)
        columns.append(column)
    return columns


def _reading(table: Table, options: LoopOptions) -> Reading:
    if not options.strength_column:
        refuse_pair_list(table)
    if options.anchor_columns is None:
        reading = next(filter(None, (layout(table) for layout in LAYOUTS)), None)
    else:
        reading = in_columns(table, _anchor_columns(table, options.anchor_columns))
        if reading.first.equals(reading.second):
            raise InputError(
                f"{table.report.file}: anchor_columns names the same anchor twice. It takes {_ANCHOR_FORMS}."
            )
    if reading is None:
        table.fail(
            0,
            f"a loop needs two anchors, and no known layout has them in these {table.width} columns. Is it a peak "
            f"file? If it holds loops, name their columns with anchor_columns (--anchor-columns): {_ANCHOR_FORMS}.",
        )
    if not options.strength_column:
        refuse_paired_reads(table, reading.first, reading.second)
    return reading


def _significant(table: Table, rows: pd.DataFrame, options: LoopOptions) -> pd.DataFrame:
    """Without the pairs that the caller tested and did not call."""
    verdict = table.find(["significant"])
    if verdict is not None:
        return table.report.drop(rows, matches(table.text(verdict), r"(?i)^(0([.,]0+)?|false|no)$"), "not significant")
    if table.find(_TESTS_EVERY_PAIR) is None or options.max_fdr is not None or not rows["fdr"].max() > _LOOSEST_CUT_OFF:
        return rows
    table.report.notes.append(
        f"It lists every tested pair, so a loop needs an FDR of at most {_DEFAULT_CUT_OFF}; max_fdr sets another."
    )
    return table.report.drop(rows, ~(rows["fdr"] <= _DEFAULT_CUT_OFF).to_numpy(), "not significant")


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
    try:
        table = read_table(path, has_two_positions if options.anchor_columns else has_anchors, options.sheet)
    except NoRows as error:
        raise InputError(f"{error} For loops in an unknown layout, give anchor_columns.") from error
    reading = _reading(table, options)
    report = table.report
    report.layout = reading.layout
    rows = pd.concat(
        [reading.first.add_suffix("1"), reading.second.add_suffix("2"), _evidence(table, reading, options)],
        axis=1,
    )
    rows = _significant(table, rows, options)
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
