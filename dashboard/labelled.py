"""Blocks as they are shown and exported. Simulated data says so in every figure and table."""

import numbers
import re
from typing import Any

import pandas as pd

from ..core.io import spreadsheets
from ..core.io.ascii_names import ascii_names
from ..core.io.latex import latex
from ..core.study.study import Study
from .blocks import Chart, Figure, Table
from .figures.printing import laid_out, with_heading
from .figures.theme import RED
from .loop_files import LOOP_FORMATS, holds_loops, loop_file
from .settings import FILTER, TESTED_ON, beyond_title
from .view import View
from .wording import PROTOCOL_LABELS, SIMULATED

_MAX_STEM_BYTES = 180  # file systems allow 255, and a browser may add to the name
# Millimetres, and the pixels that Plotly lays the figure out in; its text then prints at 6 to 7 pt.
WIDTHS = {"one": (89, 450), "two": (183, 925)}
DPI = 600  # what journals ask of figures with text and lines
MM_PER_INCH = 25.4
PNG_SCALES = {name: millimetres / MM_PER_INCH * DPI / pixels for name, (millimetres, pixels) in WIDTHS.items()}
IMAGE_FORMATS = ("svg", "pdf", "png")
TABLE_FORMATS = {"csv": "CSV", "tsv": "TSV", "xlsx": "Excel", "tex": "LaTeX"} | LOOP_FORMATS


def formats_of(block: Chart | Table) -> list[str]:
    """The file suffixes in which a block's numbers are offered."""
    if isinstance(block, Chart):
        return ["tsv"]
    formats = ["csv", "xlsx"] if block.long else ["csv", "xlsx", "tex"]
    return [*formats, *LOOP_FORMATS] if holds_loops(block) else formats


def _stamp(chart: Chart, study: Study) -> str:
    return ", ".join(filter(None, [SIMULATED if study.spec.simulated else "", chart.earlier]))


def shown_figure(chart: Chart, study: Study) -> Figure:
    """The chart's figure, stamped if the study is simulated or an earlier method made its numbers."""
    layout = dict(chart.figure["layout"])
    words = _stamp(chart, study)
    if words:
        corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "xanchor": "right", "yanchor": "top"}
        stamp = {"text": words, "showarrow": False, "font": {"color": RED}, **corner}
        if chart.for_width:  # it fills its plot, and has a title above it
            stamp["yshift"] = layout["margin"]["t"]
        layout["annotations"] = [*layout.get("annotations", []), stamp]
    return {"data": chart.figure["data"], "layout": layout}


def exported_figure(chart: Chart, study: Study, pixels: int) -> Figure:
    """The chart laid out for this width, under a heading that says what it shows and carries its stamp."""
    stamp = _stamp(chart, study)
    if chart.for_width:
        drawn = chart.for_width(pixels)
        figure = {"data": drawn["data"], "layout": drawn["layout"] | {"width": pixels}}
        return with_heading(figure, pixels, "", warning=stamp) if stamp else figure
    details = "; ".join(beyond_title(chart.settings, chart.title))
    return with_heading(laid_out(chart.figure, pixels), pixels, chart.title, details, stamp)


def file_stem(block: Chart | Table, view: View) -> str:
    """From the title and the settings, so that the same figure of two cell lines or models gets two names."""
    title = block.file if isinstance(block, Chart) and block.file else block.title
    settings = {name: value for name, value in block.settings.items() if name not in (TESTED_ON, FILTER)}
    name = " ".join([title, *beyond_title(settings, title)])
    without_thousands_commas = re.sub(r"(?<=\d),(?=\d)", "", name)
    words = re.findall(r"\d+\.\d+|[^\W_]+", without_thousands_commas)
    marks = []
    if view.study.spec.simulated:
        marks.append("simulated")
    if block.settings.get(TESTED_ON) == PROTOCOL_LABELS["paper"] or view.read.get("protocol") == "paper":
        marks.append("random-split")
    if FILTER in block.settings:
        marks.append("filtered")
    return "-".join([*marks, *words]).encode()[:_MAX_STEM_BYTES].decode(errors="ignore")


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, numbers.Integral):
        return f"{value:,}"
    return f"{value:.3f}" if isinstance(value, numbers.Real) else str(value)


def shown_text(table: Table) -> pd.DataFrame:
    """The table's cells as the text that a reader sees."""
    return (table.data if table.shown is None else table.shown).astype(object).map(_cell)


def _latex_file(block: Chart | Table, study: Study) -> bytes:
    shown = block.shown if isinstance(block, Table) and block.shown is not None else block.data
    title = "; ".join([block.title, *beyond_title(block.settings, block.title)])
    caption = f"{title}. {block.caption}"
    return latex(shown, f"{SIMULATED}. {caption}" if study.spec.simulated else caption)


def table_file(block: Chart | Table, study: Study, suffix: str) -> bytes:
    """The block's numbers as a file in one of `TABLE_FORMATS`. In a spreadsheet its settings are the last columns."""
    if suffix == "tex":
        return _latex_file(block, study)
    if suffix in LOOP_FORMATS and isinstance(block, Table):
        return loop_file(block, study, suffix)
    data = block.data
    data = data.assign(**{name: value for name, value in block.settings.items() if name not in data})
    if study.spec.simulated:
        data = data.assign(Data=SIMULATED)
    if block.earlier:
        data = data.assign(Method=block.earlier)
    data = data.set_axis(ascii_names(data.columns), axis="columns")
    if suffix == "xlsx":
        return spreadsheets.excel(data)
    return spreadsheets.delimited(data, "," if suffix == "csv" else "\t")
