"""A wig file of any size, in blocks with the columns chrom, start, end and value."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..genome.assembly import MAX_LENGTH, Assembly
from .bedgraph import usable_signal
from .lines import line_blocks
from .report import Report
from .table import Table, matches
from .text import BLANK, COMMENT

_DECLARATION = r'(?i)^[\s"]*(fixed|variable)Step'
_SETTING = re.compile(r'(\w+)=([^\s,;|"]+)')
_MARGINS = ' \t,;|"'
_POSITION_AND_VALUE = r'^(?P<position>\d+)[\s,;|"]+(?P<value>\S+)$'


class _Section(NamedTuple):
    chrom: str
    start: int  # of the next value in a fixedStep section, from 1
    step: int  # 0 in a variableStep section
    span: int


def declares_wig(lines: Iterable[str]) -> bool:
    """Whether a line opens a fixedStep or variableStep section."""
    return any(re.match(_DECLARATION, line) for line in lines)


def _section(line: str, place: str) -> _Section:
    settings = {"step": "1", "span": "1"} | {key.lower(): value for key, value in _SETTING.findall(line)}
    fixed = "fixedstep" in line.lower()
    numbers = [settings.get("start", "") if fixed else "1", settings["step"], settings["span"]]
    if "chrom" not in settings or not all(text.isdecimal() and 0 < int(text) <= MAX_LENGTH for text in numbers):
        raise InputError(
            f"{place}: {line[:60]!r} should look like 'fixedStep chrom=chr1 start=1 step=25 span=25' or "
            "'variableStep chrom=chr1 span=25', with numbers from 1."
        )
    start, step, span = map(int, numbers)
    return _Section(settings["chrom"], start, step if fixed else 0, span)


def _rows(table: Table, sections: pd.DataFrame) -> pd.DataFrame:
    """`sections` has a row for each of the table's, whose one cell is a whole line."""
    cells = pc.utf8_trim(table.text(0), _MARGINS)
    table.reject((sections["chrom"] == "").to_numpy(), "{} comes before any fixedStep or variableStep line.", cells)
    fixed = (sections["step"] > 0).to_numpy()
    table.reject(~fixed & ~matches(cells, _POSITION_AND_VALUE), "{} should be a position and a value.", cells)
    parts = pc.extract_regex(cells, _POSITION_AND_VALUE)
    stated = table.positions(pc.if_else(fixed, "1", parts.field("position")), "the position")
    table.reject(stated < 1, "the position is 0, but wig files count from 1.")
    counted = sections["start"] + sections["step"] * sections.groupby(level=0).cumcount()
    starts = np.where(fixed, counted, stated) - 1
    rows = pd.DataFrame(
        {"chrom": sections["chrom"].array, "start": starts, "end": starts + sections["span"].to_numpy()}
    )
    return rows.assign(value=table.numbers(pc.if_else(fixed, cells, parts.field("value")), "the signal"))


def _blocks(path: Path, report: Report) -> Iterator[pd.DataFrame]:
    unfinished = _Section("", 1, 0, 1)
    for first_line, lines in line_blocks(path):
        declares = matches(lines, _DECLARATION)
        sections = [unfinished]
        for place in np.flatnonzero(declares):
            sections.append(_section(lines[place].as_py(), f"{path.name}, line {first_line + place}"))
        body = np.flatnonzero(~declares & ~matches(lines, BLANK) & ~matches(lines, COMMENT))
        owners = np.cumsum(declares)[body]
        last, values_in_last = sections[-1], int((owners == len(sections) - 1).sum())
        unfinished = last._replace(start=last.start + last.step * values_in_last)
        if len(body):
            cells = pa.LargeListArray.from_arrays(np.arange(len(body) + 1), lines.take(body))
            yield _rows(Table(cells, body + first_line, [], report), pd.DataFrame(sections).iloc[owners])


def read_wig(path: Path, assembly: Assembly, report: Report) -> Iterator[pd.DataFrame]:
    """The values in file order. The report is complete after the last block."""
    report.layout = "wig"
    return usable_signal(_blocks(path, report), assembly, report)
