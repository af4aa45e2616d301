"""General charts of tidy tables. Axes are titled by their columns; `link` gives the address behind a row."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..blocks import Figure
from .theme import GREY, INK, PALETTE, SEQUENTIAL, axis, downward, figure, label_axis, plain, rule, values

LOW, HIGH = "Lower bound", "Upper bound"  # columns that become error bars where a table has them
_DOT_SPREAD = 0.7  # the share of a row over which the dots of several series are spread
_CELL_WIDTH, _CELL_HEIGHT = 0.98, 0.92  # of a column and a row of `matrix`; the rest is the gap


@dataclass(frozen=True)
class Marks:
    """How a table's rows become traces."""

    series: str | None = None
    colours: Mapping[str, str] = field(default_factory=dict)
    link: Callable[[Mapping[str, Any]], str] | None = None
    titled: bool = False  # each entry of the legend starts with the name of the series' column

    def split(self, data: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, str, dict[str, Any]]]:
        """For each series its rows, its colour, and the name and links of its trace."""
        groups = data.groupby(self.series, sort=False) if self.series else [("", data)]
        for place, (name, rows) in enumerate(groups):
            links = {"meta": {"links": [self.link(row) for row in rows.to_dict("records")]}} if self.link else {}
            label = plain(f"{self.series} {name}" if self.titled else name)
            yield rows, self.colours.get(name, PALETTE[place % len(PALETTE)]), {"name": label, **links}


def _errors(rows: pd.DataFrame, value: str, colour: str) -> dict[str, Any]:
    if LOW not in rows:
        return {"visible": False}
    above, below = values(rows[HIGH] - rows[value]), values(rows[value] - rows[LOW])
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.2, "width": 2}


def _diagonal(low: float, high: float) -> dict[str, Any]:
    """The dotted line on which x equals y."""
    line = {"color": GREY, "width": 1, "dash": "dot"}
    return {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "line": line}


def bars(
    data: pd.DataFrame, label: str, value: str, marks: Marks | None = None, form: str = ".0%", stacked: bool = False
) -> Figure:
    """Horizontal bars from 0."""
    labels, marks = list(data[label].unique()), marks or Marks()
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": [labels.index(name) for name in rows[label]],
            "x": values(rows[value]),
            "marker": {"color": colour},
            "error_x": _errors(rows, value, GREY),
            "text": [plain(name) for name in rows[label]],
            "textposition": "none",
            "hovertemplate": f"%{{text}}: %{{x:{form.replace('.0%', '.1%')}}}",
            **series,
        }
        for rows, colour, series in marks.split(data)
    ]
    one_bar_a_row = stacked or len(data) == len(labels)
    row_height = 19 if one_bar_a_row else 13 * len(traces) + 10
    return figure(
        traces,
        max(200, 90 + row_height * len(labels)),
        xaxis=axis(value, tickformat=form.replace(".0%", ".3~%"), showgrid=True),
        yaxis=downward(labels),
        barmode="relative" if one_bar_a_row else "group",
    )


def dots(
    data: pd.DataFrame, label: str, value: str, marks: Marks | None = None, reference: float | None = None
) -> Figure:
    """Values with their intervals. Unlike bars, dots may leave 0 off the axis."""
    labels, groups = list(data[label].unique()), list((marks or Marks()).split(data))
    offsets = np.zeros(len(groups))
    if len(data) > len(labels):
        offsets = (np.arange(len(groups)) - (len(groups) - 1) / 2) * _DOT_SPREAD / len(groups)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "y": [labels.index(name) + offset for name in rows[label]],
            "x": values(rows[value]),
            "marker": {"color": colour, "size": 8},
            "error_x": _errors(rows, value, colour),
            "text": [plain(name) for name in rows[label]],
            "hovertemplate": "%{text}: %{x:.3f}",
            **series,
        }
        for offset, (rows, colour, series) in zip(offsets.tolist(), groups, strict=True)
    ]
    shapes = [rule("y", place - 0.5, "solid") | {"opacity": 0.25} for place in range(1, len(labels))]
    if reference is not None:
        shapes.append(rule("x", reference))
    row_height = 18 + 8 * len(data) // len(labels)
    return figure(
        traces,
        max(190, 100 + row_height * len(labels)),
        xaxis=axis(value, showgrid=True),
        yaxis=downward(labels),
        shapes=shapes,
    )


def lines(
    data: pd.DataFrame,
    x: str,
    y: str,
    marks: Marks | None = None,
    mode: str = "lines",
    unit: bool = False,
    diagonal: bool = False,
) -> Figure:
    """With `unit` both axes run from 0 to 1. A text column as `x` gives evenly spaced labels."""
    labels = None if pd.api.types.is_numeric_dtype(data[x]) else list(data[x].unique())
    traces = [
        {
            "type": "scatter",
            "mode": mode,
            "y": values(rows[y]),
            "line": {"color": colour, "width": 1.8},
            "x": [labels.index(name) for name in rows[x]] if labels else values(rows[x]),
            "error_y": _errors(rows, y, colour),
            "hovertemplate": "%{y:.3f}" if labels else "%{x:.3~r}, %{y:.3f}",
            **series,
        }
        for rows, colour, series in (marks or Marks()).split(data)
    ]
    limits = {"range": [0, 1.01]} if unit else {}
    return figure(
        traces,
        340,
        xaxis=label_axis(labels, x) if labels else axis(x, **limits),
        yaxis=axis(y, showgrid=True, **limits),
        shapes=[_diagonal(0, 1)] if diagonal else [],
    )


def with_level(drawn: Figure, level: float, label: str) -> Figure:
    """Adds a labelled line across a figure of `lines`."""
    note = {"text": plain(label), "xref": "paper", "x": 0.01, "y": level, "xanchor": "left", "yanchor": "bottom"}
    added = {"shapes": [rule("y", level)], "annotations": [note | {"showarrow": False}]}
    return drawn | {"layout": drawn["layout"] | added}


def matrix(
    table: pd.DataFrame, form: str = ".3f", link: Callable[[str, str], str] | None = None, lowest: float | None = None
) -> Figure:
    """A small table as shaded cells with their values; its axes are titled by the names of its index and columns.

    The cells are bars, since a heat map would export as a picture.
    """
    numbers = table.to_numpy(float)
    rows, places = np.nonzero(~np.isnan(numbers))
    cells = numbers[rows, places]
    shades = {"color": values(cells), "colorscale": SEQUENTIAL, "line": {"width": 0}}
    if lowest is not None:
        shades |= {"cmin": lowest, "cmax": float(cells.max(initial=lowest))}
    named = zip(table.index[rows], table.columns[places], strict=True)
    trace = {
        "type": "bar",
        "x": places.tolist(),
        "width": _CELL_WIDTH,
        "base": (rows - _CELL_HEIGHT / 2).tolist(),
        "y": [_CELL_HEIGHT] * len(cells),
        "marker": shades,
        "texttemplate": f"%{{marker.color:{form}}}",
        "textposition": "inside",
        "insidetextanchor": "middle",
        "constraintext": "none",
        "textangle": 0,
        "textfont": {"color": INK, "size": 12},
        "hoverinfo": "none",
        "meta": {"links": [link(*cell) for cell in named]} if link else {},
    }
    columns = label_axis(table.columns, table.columns.name or "", side="top", showline=False, ticks="")
    row_height = 32 if len(table) < 10 else 21
    return figure(
        [trace],
        70 + row_height * len(table),
        xaxis=columns,
        yaxis=downward(list(table.index), table.index.name or ""),
    )


def scatter(data: pd.DataFrame, x: str, y: str, label: str, marks: Marks) -> Figure:
    """A point for each row, named on hover by `label`, and the line on which x equals y."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": values(rows[x]),
            "y": values(rows[y]),
            "marker": {"color": colour, "size": 4, "opacity": 0.4},
            "text": [plain(name) for name in rows[label]],
            "hovertemplate": "%{text}<extra></extra>",
            **series,
        }
        for rows, colour, series in marks.split(data)
    ]
    low, high = float(data[[x, y]].min().min()), float(data[y].max())
    return figure(traces, 420, xaxis=axis(x), yaxis=axis(y), shapes=[_diagonal(low, high)])
