"""Colours and the layout that all figures share. The palette, after Okabe and Ito, suits colour-blind readers."""

import base64
import html
import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from ...core.analyses.balanced.baselines import BASELINES
from ...core.learning.algorithms.registry import ALGORITHMS
from ..blocks import Figure
from ..wording import GROUP_LABELS

BLUE, ORANGE, GREEN, PINK, SKY, RED, GOLD = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B5A600"
GREY, PALE = "#808893", "#B4BAC3"
INK, CLEAR = "#1D2430", "rgba(0,0,0,0)"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GOLD, GREY)

GROUP_COLOURS = dict(zip(GROUP_LABELS.values(), (BLUE, ORANGE, GREEN, PINK, RED, SKY, GREY), strict=True))
_ALGORITHM_LABELS = [algorithm.label for algorithm in ALGORITHMS.values()]
_ALGORITHM_COLOURS = dict(zip(_ALGORITHM_LABELS, cycle((ORANGE, GREEN, BLUE, PINK, SKY, RED, GOLD))))
MODEL_COLOURS = _ALGORITHM_COLOURS | dict(zip(BASELINES.values(), (PALE, GREY), strict=True))
_CELL_COLOURS = ("#7B68C8", "#1FA396", "#C9893B", "#CC6677", "#5B9BD5", "#999933")

# The scales start transparent, so that they suit both themes.
SEQUENTIAL = [[0, "rgba(86,180,233,0.04)"], [1, "rgba(40,140,210,0.7)"]]
PEAKED = [[0, "rgba(240,190,60,0)"], [0.004, "rgba(240,190,60,0.35)"], [0.04, ORANGE], [0.25, RED], [1, "#A3195B"]]
FADED = [
    [0, "rgba(128,136,147,0)"],
    [0.01, "rgba(128,136,147,0.2)"],
    [0.15, "rgba(128,136,147,0.6)"],
    [1, "rgba(128,136,147,0.8)"],
]
DIVERGING = [
    [0, BLUE],
    [0.45, "rgba(0,114,178,0.3)"],
    [0.5, "rgba(128,128,128,0)"],
    [0.55, "rgba(213,94,0,0.3)"],
    [1, RED],
]


def cell_colours(cells: Sequence[str]) -> dict[str, str]:
    """A colour for each cell line, by its place in the study."""
    return {cell: _CELL_COLOURS[place % len(_CELL_COLOURS)] for place, cell in enumerate(cells)}


def plain(text: object) -> str:
    """Plotly reads tags in labels, and placeholders in hover text; a user's names must stay text."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def values(numbers: Iterable[float]) -> list[float | None]:
    """Numbers for JSON: seven digits, and None where one is not finite."""
    return [float(f"{number:.7g}") if math.isfinite(number) else None for number in numbers]


def packed(array: Any, kind: str = "f4") -> dict[str, str]:
    """A large array in Plotly's binary form, which is far quicker to write and read than a list."""
    data = np.ascontiguousarray(array, dtype=f"<{kind}")
    shape = {"shape": ", ".join(map(str, data.shape))} if data.ndim > 1 else {}
    return {"dtype": kind, "bdata": base64.b64encode(data.tobytes()).decode(), **shape}


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """An axis in the shared style; `options` are Plotly's, and override it."""
    common = {
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "linecolor": GREY,
        "fixedrange": True,
    }
    ticks = {"ticks": "outside", "ticklen": 3, "tickcolor": GREY, "gridcolor": "#E6E8EC"}
    return {"title": {"text": plain(title), "standoff": 8}, **common, **ticks, **options}


def label_axis(labels: Iterable[object], title: str = "", **options: Any) -> dict[str, Any]:
    """Labels at 0, 1, 2 …, so that no name is taken for a number or a date."""
    texts = [plain(label) for label in labels]
    placed = {"tickvals": list(range(len(texts))), "ticktext": texts, "range": [-0.5, len(texts) - 0.5]}
    return axis(title, **placed | options)


def downward(labels: Sequence[object], title: str = "") -> dict[str, Any]:
    """A y axis of labels, with the first at the top."""
    return label_axis(labels, title, range=[len(labels) - 0.5, -0.5], showline=False, tickcolor=CLEAR)


def rule(across: str, at: float, dash: str = "dot") -> dict[str, Any]:
    """A line over the whole plot where the axis `across` ("x" or "y") has this value."""
    along = "y" if across == "x" else "x"
    ends = {f"{across}0": at, f"{across}1": at, f"{along}ref": "paper", f"{along}0": 0, f"{along}1": 1}
    return {"type": "line", "line": {"color": GREY, "width": 1, "dash": dash}, "layer": "below", **ends}


def in_legend(traces: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The traces that a legend lists."""
    return [trace for trace in traces if trace.get("name") and trace.get("showlegend", True)]


def figure(traces: Iterable[dict[str, Any]], height: int = 320, **layout: Any) -> Figure:
    """Traces in the shared layout. Even a single named series has a legend, or it could be taken for another."""
    data = list(traces)
    common = {
        "height": height,
        "font": {"family": "Arial, Helvetica, Liberation Sans, sans-serif", "size": 12, "color": INK},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 10, "r": 14, "t": 12, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"},
        "showlegend": bool(in_legend(data)),
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
    }
    return {"data": data, "layout": common | layout}
