"""General charts of tidy tables. Axes are titled by their columns; `link` gives the address behind a row."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..blocks import Figure
from .theme import GREY, PALETTE, SEQUENTIAL, axis, downward, figure, label_axis, plain, rule, values

LOW, HIGH = "Lower bound", "Upper bound"  # columns that become error bars where a table has them


@dataclass(frozen=True)
class Marks:
    """How a table's rows become traces."""

    series: str | None = None
    colours: Mapping[str, str] = field(default_factory=dict)
    link: Callable[[Mapping[str, Any]], str] | None = None
    titled: bool = False  # each entry of the legend starts with the name of the series' column

    def split(self, data: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, str, dict[str, Any]]]:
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


def bars(
    data: pd.DataFrame, label: str, value: str, marks: Marks | None = None, form: str = ".0%", stacked: bool = False
) -> Figure:
    """Horizontal bars from 0."""
    labels, marks = list(data[label].unique()), marks or Marks()
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": [labels.index(each) for each in rows[label]],
            "x": values(rows[value]),
            "marker": {"color": colour},
            "error_x": _errors(rows, value, GREY),
            "text": [plain(each) for each in rows[label]],
            "textposition": "none",
            "hovertemplate": f"%{{text}}: %{{x:{form.replace('.0%', '.1%')}}}",
            **own,
        }
        for rows, colour, own in marks.split(data)
    ]
    thickness = 19 if stacked or len(data) == len(labels) else 13 * len(traces) + 10
    return figure(
        traces,
        max(200, 90 + thickness * len(labels)),
        xaxis=axis(value, tickformat=form.replace(".0%", ".3~%"), showgrid=True),
        yaxis=downward(labels),
        barmode="relative" if stacked or len(data) == len(labels) else "group",
    )


def dots(
    data: pd.DataFrame, label: str, value: str, marks: Marks | None = None, reference: float | None = None
) -> Figure:
    """Values with their intervals. Unlike bars, dots may leave 0 off the axis."""
    labels, groups = list(data[label].unique()), list((marks or Marks()).split(data))
    offsets = (np.arange(len(groups)) - (len(groups) - 1) / 2) * 0.7 / len(groups) * (len(data) > len(labels))
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "y": [labels.index(each) + offset for each in rows[label]],
            "x": values(rows[value]),
            "marker": {"color": colour, "size": 8},
            "error_x": _errors(rows, value, colour),
            "text": [plain(each) for each in rows[label]],
            "hovertemplate": "%{text}: %{x:.3f}",
            **own,
        }
        for offset, (rows, colour, own) in zip(offsets.tolist(), groups, strict=True)
    ]
    dividers = [rule("y", place - 0.5, "solid") | {"opacity": 0.25} for place in range(1, len(labels))]
    return figure(
        traces,
        max(190, 100 + (18 + 8 * len(data) // len(labels)) * len(labels)),
        xaxis=axis(value, showgrid=True),
        yaxis=downward(labels),
        shapes=dividers + ([] if reference is None else [rule("x", reference)]),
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
            "x": [labels.index(each) for each in rows[x]] if labels else values(rows[x]),
            "error_y": _errors(rows, y, colour),
            "hovertemplate": "%{y:.3f}" if labels else "%{x:.3~r}, %{y:.3f}",
            **own,
        }
        for rows, colour, own in (marks or Marks()).split(data)
    ]
    limits = {"range": [0, 1.01]} if unit else {}
    chance = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": {"color": GREY, "width": 1, "dash": "dot"}}
    return figure(
        traces,
        340,
        xaxis=label_axis(labels, x) if labels else axis(x, **limits),
        yaxis=axis(y, showgrid=True, **limits),
        shapes=[chance] * diagonal,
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
    named = zip(table.index[rows], table.columns[places], strict=True)
    trace = {
        "type": "bar",
        "x": places.tolist(),
        "width": 0.98,
        "base": (rows - 0.46).tolist(),
        "y": [0.92] * len(cells),
        "marker": shades | ({} if lowest is None else {"cmin": lowest, "cmax": float(cells.max(initial=lowest))}),
        "texttemplate": f"%{{marker.color:{form}}}",
        "textposition": "inside",
        "insidetextanchor": "middle",
        "constraintext": "none",
        "textangle": 0,
        "textfont": {"color": "#1D2430", "size": 12},
        "hoverinfo": "none",
        "meta": {"links": [link(*cell) for cell in named]} if link else {},
    }
    columns = label_axis(table.columns, table.columns.name or "", side="top", showline=False, ticks="")
    return figure(
        [trace],
        70 + (32 if len(table) < 10 else 21) * len(table),
        xaxis=columns,
        yaxis=downward(list(table.index), table.index.name or ""),
    )


def scatter(data: pd.DataFrame, x: str, y: str, label: str, marks: Marks) -> Figure:
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": values(rows[x]),
            "y": values(rows[y]),
            "marker": {"color": colour, "size": 4, "opacity": 0.4},
            "text": [plain(each) for each in rows[label]],
            "hovertemplate": "%{text}<extra></extra>",
            **own,
        }
        for rows, colour, own in marks.split(data)
    ]
    low, high = float(data[[x, y]].min().min()), float(data[y].max())
    equal = {
        "type": "line",
        "x0": low,
        "y0": low,
        "x1": high,
        "y1": high,
        "line": {"color": GREY, "width": 1, "dash": "dot"},
    }
    return figure(traces, 420, xaxis=axis(x), yaxis=axis(y), shapes=[equal])
