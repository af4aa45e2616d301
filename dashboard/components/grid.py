"""Long tables, whose rows `rows.py` serves."""

import operator
from typing import Any

import dash_ag_grid
import pandas as pd

from ..blocks import Table
from ..view import Page, View
from ..wording import TOOLTIPS

_LONG_TEXT = 15  # letters; a column whose typical text is longer gets more room
_SAMPLED_ROWS = 100  # enough to judge a column's typical text
# In pixels. The frame is the header, the filters and the scroll bar.
_ROW_HEIGHT, _FRAME_HEIGHT, _MAX_HEIGHT = 30, 130, 400
_TEXT_WIDTH, _LONG_TEXT_WIDTH = 120, 260  # the least; the first fits the heading "Chromosome"
_FILTER = {"maxNumConditions": 1, "debounceMs": 200}
COMPARISONS = {"greaterThanOrEqual": operator.ge, "lessThanOrEqual": operator.le, "equals": operator.eq}


def _column(name: str, values: pd.Series) -> dict[str, Any]:
    column = {"field": name, "headerName": name, "headerTooltip": TOOLTIPS.get(name, name), "cellDataType": False}
    if not pd.api.types.is_numeric_dtype(values):
        typical_length = values.head(_SAMPLED_ROWS).str.len().median()
        return column | {
            "flex": 1.5 if typical_length > _LONG_TEXT else 1,
            "minWidth": _LONG_TEXT_WIDTH if typical_length > _LONG_TEXT else _TEXT_WIDTH,
            "tooltipField": name,
            "filter": "agTextColumnFilter",
            "filterParams": {"filterOptions": ["contains"], **_FILTER},
        }
    pattern = ",d" if pd.api.types.is_integer_dtype(values) else ",.3f"
    return column | {
        "filter": "agNumberColumnFilter",
        "filterParams": {"filterOptions": list(COMPARISONS), **_FILTER},
        "valueFormatter": {"function": f"params.value == null ? '' : d3.format('{pattern}')(params.value)"},
    }


def draw_grid(block: Table, view: View, page: Page) -> dash_ag_grid.AgGrid:
    """An empty grid. Its id holds the address from which the rows are fetched as it scrolls."""
    columns = {name: _column(name, block.data[name]) for name in block.data}
    for name in columns.keys() & block.widths.keys():
        columns[name]["minWidth"] = block.widths[name]
    return dash_ag_grid.AgGrid(
        id={"grid": block.name, "address": view.address(page.path).replace(".", "%2E"), "rows": len(block.data)},
        columnDefs=list(columns.values()),
        defaultColDef={
            "flex": 1,
            "minWidth": 110,
            "sortable": True,
            "floatingFilter": True,
            "wrapHeaderText": True,
            "autoHeaderHeight": True,
        },
        rowModelType="infinite",
        dashGridOptions={
            "rowHeight": _ROW_HEIGHT,
            "headerHeight": 34,
            "suppressFieldDotNotation": True,
            "tooltipShowDelay": 300,
        },
        eventListeners={"cellClicked": ["followRow(params)"], "cellKeyDown": ["followRow(params)"]},
        className="grid linked" if block.link else "grid",
        style={"height": f"{min(_MAX_HEIGHT, _FRAME_HEIGHT + _ROW_HEIGHT * len(block.data))}px"},
    )
