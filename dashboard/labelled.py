"""Blocks as they are shown and exported. Simulated data says so in every figure and table."""

import numbers
from typing import Any

import pandas as pd

from ..core.io import spreadsheets
from ..core.study import Study
from .blocks import Chart, Figure, Table
from .wording import SIMULATED

TABLE_FORMATS = ("csv", "tsv", "xlsx", "tex")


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


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return (
        f"{value:,}"
        if isinstance(value, numbers.Integral)
        else f"{value:.3f}"
        if isinstance(value, numbers.Real)
        else str(value)
    )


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
