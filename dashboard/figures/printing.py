"""A figure laid out for print. Every margin is worked out from its text, since Plotly neither wraps nor makes room.

Lengths are in pixels, of which an export has about five to the millimetre.
"""

import math
from itertools import pairwise
from typing import Any, NamedTuple

from ..blocks import Figure
from .lettering import BOLD_WIDENING, TEXT_SIZE, TITLE_SIZE, tallest, widest, widest_word, wrapped
from .theme import RED, in_legend, plain

_FONT = {"size": TEXT_SIZE}
_GAP = 4
_TICK_ROOM = 8  # from an axis to its labels
_TITLE_STANDOFF = 12  # from those labels to the axis' title
_NUMBER_WIDTH = 34  # of a tick label such as −0.005
_PIXELS_A_TICK = 55
_LABEL_SHARE = 0.36  # the most of a figure's width that the labels of its rows take
_UPRIGHT_LABEL_LENGTH = 110
_RIGHT_MARGIN, _COLOUR_BAR_MARGIN = 20, 84
_SCREEN_MARGINS = 75  # of a figure's height on screen, about so much is not its plot
_LEGEND_KEY, _LEGEND_ROW = 48, 19  # Plotly's symbol with its gaps, and its least height of an entry


class _Fitted(NamedTuple):
    """An axis with its text wrapped, and the margin that it needs."""

    axis: dict[str, Any]
    margin: float


def _titled(axis: dict[str, Any], labels_depth: float, length: float) -> _Fitted:
    """`length` is the room for the title, along the axis."""
    text = wrapped(axis["title"]["text"], length, TEXT_SIZE)
    title_depth = tallest([text], TEXT_SIZE) + _TITLE_STANDOFF if text else 0
    fitted = axis | {"title": axis["title"] | {"text": text, "font": _FONT}, "automargin": False}
    return _Fitted(fitted, _TICK_ROOM + labels_depth + title_depth + _GAP)


def _fit_y(axis: dict[str, Any], pixels: int, height: float) -> _Fitted:
    if "ticktext" not in axis:
        return _titled(axis, _NUMBER_WIDTH, height)
    labels = [wrapped(label, _LABEL_SHARE * pixels, TEXT_SIZE) for label in axis["ticktext"]]
    return _titled(axis | {"ticktext": labels}, widest(labels, TEXT_SIZE), height)


def _fit_x(axis: dict[str, Any], width: float, title_room: float) -> _Fitted:
    """Labels wrap between their neighbours, and stand upright where a single word is too wide for that."""
    if "ticktext" not in axis:
        spaced = axis | {"tickangle": 0, "nticks": max(3, int(width / _PIXELS_A_TICK))}
        return _titled(spaced, tallest(["0"], TEXT_SIZE), title_room)
    low, high = axis["range"]
    step = min((after - before for before, after in pairwise(axis["tickvals"])), default=high - low)
    room = width * step / (high - low) - _GAP
    if widest_word(axis["ticktext"], TEXT_SIZE) <= room:
        labels = [wrapped(label, room, TEXT_SIZE) for label in axis["ticktext"]]
        return _titled(axis | {"ticktext": labels, "tickangle": 0}, tallest(labels, TEXT_SIZE), title_room)
    labels = [wrapped(label, _UPRIGHT_LABEL_LENGTH, TEXT_SIZE) for label in axis["ticktext"]]
    if tallest(labels, TEXT_SIZE) > room:
        labels = [label.replace("<br>", " ") for label in axis["ticktext"]]
    return _titled(axis | {"ticktext": labels, "tickangle": -90}, widest(labels, TEXT_SIZE), title_room)


def _fit_trace(trace: dict[str, Any], legend_width: float) -> dict[str, Any]:
    fitted = dict(trace)
    if "name" in trace:
        fitted["name"] = wrapped(trace["name"], legend_width - _LEGEND_KEY - 2 * _GAP, TEXT_SIZE)
    if "textfont" in trace:
        fitted["textfont"] = trace["textfont"] | _FONT
    if "colorbar" in trace:
        bar = trace["colorbar"]
        fitted["colorbar"] = bar | {"title": bar["title"] | {"font": _FONT}, "x": 1, "xpad": 2 * _GAP, "ypad": 0}
    return fitted


def _legend_height(names: list[str], width: float) -> float:
    """Plotly sets the entries in one row if they fit, and otherwise in columns as wide as the widest."""
    if not names:
        return 0
    entries = [widest([name], TEXT_SIZE) + _LEGEND_KEY for name in names]
    rows = 1
    if sum(entries) > width:
        rows = math.ceil(len(names) / max(1, width // max(entries)))
    return rows * max(_LEGEND_ROW, tallest(names, TEXT_SIZE) + _GAP) + 3 * _GAP


def laid_out(figure: Figure, pixels: int) -> Figure:
    """A figure of `theme.figure` at this width: its labels wrapped, and its legend above it from edge to edge."""
    layout = figure["layout"]
    height = layout["height"] - _SCREEN_MARGINS
    y = _fit_y(layout["yaxis"], pixels, height)
    row_labels = y.axis.get("ticktext", [])
    height = max(height, len(row_labels) * tallest(row_labels, TEXT_SIZE))

    left = max(y.margin, layout["margin"]["l"])
    right = _COLOUR_BAR_MARGIN if any("colorbar" in trace for trace in figure["data"]) else _RIGHT_MARGIN
    width = pixels - left - right
    x = _fit_x(layout["xaxis"], width, width + 2 * (min(left, right) - _GAP))
    above, below = (x.margin, 2 * _GAP) if x.axis.get("side") == "top" else (2 * _GAP, x.margin)

    traces = [_fit_trace(trace, left + width) for trace in figure["data"]]
    names = [trace["name"] for trace in in_legend(traces)] if layout["showlegend"] else []
    top = above + _legend_height(names, left + width)
    corner = {"x": -left / width, "xanchor": "left", "y": 1 + above / height, "yanchor": "bottom"}
    fitted = {
        "width": pixels,
        "height": math.ceil(top + height + below),
        "font": layout["font"] | _FONT,
        "margin": {"l": left, "r": right, "t": top, "b": below, "autoexpand": False},
        "legend": layout["legend"] | corner | {"font": _FONT, "maxheight": top + height, "tracegroupgap": 0},
        "xaxis": x.axis,
        "yaxis": y.axis,
    }
    return {"data": traces, "layout": layout | fitted}


def with_heading(figure: Figure, pixels: int, title: str, details: str = "", warning: str = "") -> Figure:
    """Makes the figure taller by a bold title, with a line of details and one in red beneath it."""
    room = pixels - 2 * _GAP
    styled = (
        ("<b>{}</b>", title, room / BOLD_WIDENING),
        ("{}", details, room),
        (f'<span style="color:{RED}">{{}}</span>', warning, room),
    )
    text = "<br>".join(form.format(wrapped(plain(words), width, TITLE_SIZE)) for form, words, width in styled if words)
    layout = figure["layout"]
    added = math.ceil(tallest([text], TITLE_SIZE)) + 2 * _GAP
    height = layout["height"] + added
    # Plotly anchors a title of several lines at the foot of its first.
    place = {"x": _GAP / pixels, "xanchor": "left", "y": 1 - (_GAP + TITLE_SIZE) / height, "yanchor": "bottom"}
    headed = {
        "width": pixels,
        "height": height,
        "margin": layout["margin"] | {"t": layout["margin"]["t"] + added},
        "title": {"text": text, "font": {"size": TITLE_SIZE}, **place},
    }
    return {"data": figure["data"], "layout": layout | headed}
