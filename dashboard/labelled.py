"""Blocks as they are shown and exported. Simulated data says so in every figure and table."""

import numbers
import re
from typing import Any

import pandas as pd

from ..core.io import spreadsheets
from ..core.study.study import Study
from .blocks import Chart, Figure, Table
from .figures.theme import RED
from .view import View
from .wording import SIMULATED

_MAX_STEM_BYTES = 100  # file systems allow 255, and a browser may add to the name
# Millimetres, and the pixels that Plotly lays the figure out in; its text then prints at about 7 pt.
WIDTHS = {"one": (89, 450), "two": (183, 925)}
DPI = 600  # what journals ask of figures with text and lines
MM_PER_INCH = 25.4
PNG_SCALES = {name: millimetres / MM_PER_INCH * DPI / pixels for name, (millimetres, pixels) in WIDTHS.items()}
IMAGE_FORMATS = ("svg", "pdf", "png")
TABLE_FORMATS = {"csv": "CSV", "tsv": "TSV", "xlsx": "Excel", "tex": "LaTeX"}


def formats_of(block: Chart | Table) -> list[str]:
    """The file suffixes in which a block's numbers are offered."""
    if isinstance(block, Chart):
        return ["tsv"]
    if block.long:
        return ["csv", "xlsx"]
    return ["csv", "xlsx", "tex"]


def shown_figure(chart: Chart, study: Study) -> Figure:
    """The chart's figure, stamped if the study is simulated or an earlier method made its numbers."""
    layout = dict(chart.figure["layout"])
    marks = [SIMULATED if study.spec.simulated else "", chart.earlier]
    if any(marks):
        corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "xanchor": "right", "yanchor": "top"}
        stamp = {"text": ", ".join(filter(None, marks)), "showarrow": False, "font": {"color": RED}, **corner}
        layout["annotations"] = [*layout.get("annotations", []), stamp]
    return {"data": chart.figure["data"], "layout": layout}


def file_stem(block: Chart | Table, view: View) -> str:
    """From the title, so that the same figure of two cell lines gets two names."""
    name = block.file if isinstance(block, Chart) and block.file else block.title
    without_thousands_commas = re.sub(r"(?<=\d),(?=\d)", "", name)
    words = re.findall(r"[^\W_]+", without_thousands_commas)
    marks = []
    if view.study.spec.simulated:
        marks.append("simulated")
    if view.read.get("protocol") == "paper":
        marks.append("random-split")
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


def table_file(block: Chart | Table, study: Study, suffix: str) -> bytes:
    """The block's numbers as a file in one of `TABLE_FORMATS`."""
    data = block.data.assign(Data=SIMULATED) if study.spec.simulated else block.data
    if block.earlier:
        data = data.assign(Method=block.earlier)
    if suffix == "xlsx":
        return spreadsheets.excel(data)
    if suffix == "tex":
        shown = block.shown if isinstance(block, Table) and block.shown is not None else block.data
        caption = f"{block.title}. {block.caption}"
        if study.spec.simulated:
            caption = f"{SIMULATED}. {caption}"
        return spreadsheets.latex(shown, caption)
    return spreadsheets.delimited(data, "," if suffix == "csv" else "\t")
