"""Blocks as they are shown and exported. Simulated data says so in every figure and table."""

import numbers
import re
from typing import Any

import pandas as pd

from ..core.io import spreadsheets
from ..core.study.study import Study
from .blocks import Chart, Figure, Table
from .view import View
from .wording import SIMULATED

_MAX_STEM_BYTES = 100
# Millimetres, and the pixels that Plotly lays the figure out in; its text then prints at about 7 pt.
WIDTHS = {"one": (89, 450), "two": (183, 925)}
DPI = 600
PNG_SCALES = {name: millimetres / 25.4 * DPI / pixels for name, (millimetres, pixels) in WIDTHS.items()}
IMAGE_FORMATS = ("svg", "pdf", "png")
TABLE_FORMATS = {"csv": "CSV", "tsv": "TSV", "xlsx": "Excel", "tex": "LaTeX"}


def formats_of(block: Chart | Table) -> list[str]:
    return ["tsv"] if isinstance(block, Chart) else ["csv", "xlsx"] + ["tex"] * (not block.long)


def shown_figure(chart: Chart, study: Study) -> Figure:
    layout = dict(chart.figure["layout"])
    if study.spec.simulated:
        stamp = {
            "text": SIMULATED,
            "xref": "paper",
            "yref": "paper",
            "x": 1,
            "y": 1,
            "xanchor": "right",
            "yanchor": "top",
        }
        layout["annotations"] = [
            *layout.get("annotations", []),
            stamp | {"showarrow": False, "font": {"color": "#D55E00"}},
        ]
    return {"data": chart.figure["data"], "layout": layout}


def file_stem(block: Chart | Table, view: View) -> str:
    """From the title, so that the same figure of two cell lines gets two names."""
    name = block.file if isinstance(block, Chart) and block.file else block.title
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\d),(?=\d)", "", name))
    marks = ["simulated"] * view.study.spec.simulated + ["random-split"] * (view.read.get("protocol") == "paper")
    return "-".join([*marks, *words]).encode()[:_MAX_STEM_BYTES].decode(errors="ignore")


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, numbers.Integral):
        return f"{value:,}"
    return f"{value:.3f}" if isinstance(value, numbers.Real) else str(value)


def shown_text(table: Table) -> pd.DataFrame:
    return (table.data if table.shown is None else table.shown).astype(object).map(_cell)


def table_file(block: Chart | Table, study: Study, suffix: str) -> bytes:
    data = block.data.assign(Data=SIMULATED) if study.spec.simulated else block.data
    if suffix == "xlsx":
        return spreadsheets.excel(data)
    if suffix == "tex":
        shown = block.shown if isinstance(block, Table) and block.shown is not None else block.data
        return spreadsheets.latex(shown, f"{SIMULATED}. " * study.spec.simulated + f"{block.title}. {block.caption}")
    return spreadsheets.delimited(data, "," if suffix == "csv" else "\t")
