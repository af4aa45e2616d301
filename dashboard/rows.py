"""Serves the rows of long tables. The browser asks for those in view; sorting and filtering happen here."""

from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
from dash import MATCH, Dash, Input, Output, ctx, no_update

from .blocks import Table
from .components.grid import COMPARISONS
from .pages import find_block
from .session import Session
from .view import View

_MAX_ROWS_AT_ONCE = 500
_TABLES_KEPT = 8
_RULE_WORDS = {"greaterThanOrEqual": "at least", "lessThanOrEqual": "at most", "equals": "is", "contains": "contains"}


def select_rows(data: pd.DataFrame, request: dict[str, Any]) -> pd.DataFrame:
    """The rows that pass the grid's filters, in its order."""
    for name, rule in (request.get("filterModel") or {}).items():
        if rule["filterType"] == "text":
            data = data[data[name].astype(str).str.contains(rule["filter"], case=False, regex=False)]
        else:
            data = data[COMPARISONS[rule["type"]](data[name], rule["filter"])]
    order = request.get("sortModel") or []
    if not order:
        return data
    ascending = [rule["sort"] == "asc" for rule in order]
    return data.sort_values([rule["colId"] for rule in order], ascending=ascending, kind="stable")


def describe_filters(request: dict[str, Any]) -> str:
    """The grid's filters in words."""
    rules = request.get("filterModel") or {}
    return "; ".join(f"{name} {_RULE_WORDS[rule['type']]} {rule['filter']}" for name, rule in rules.items())


def register(app: Dash, session: Session) -> None:
    """Adds the callback that every long table shares."""

    @lru_cache(_TABLES_KEPT)
    def table(name: str, address: str, state: str) -> Any:
        return find_block(urlsplit(address).path, name, View(session, dict(parse_qsl(urlsplit(address).query))))

    pattern = {"grid": MATCH, "address": MATCH, "rows": MATCH}

    @app.callback(Output(pattern, "getRowsResponse"), Input(pattern, "getRowsRequest"))
    def rows(request: dict[str, Any] | None) -> Any:
        if not request:
            return no_update
        grid, state = ctx.inputs_list[0]["id"], session.state()
        block = table(grid["grid"], grid["address"], f"{state['_study']} {state['_results']} {state['_rankings']}")
        if not isinstance(block, Table):
            return no_update
        chosen = select_rows(block.data, request)
        records = chosen.iloc[request["startRow"] : request["endRow"]].head(_MAX_ROWS_AT_ONCE).to_dict("records")
        return {
            "rowData": [row | {"_link": block.link and block.link(row)} for row in records],
            "rowCount": len(chosen),
        }
