"""Figures along the 3L window, from -L to 2L with both anchors marked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core.genome.arrays import Array
from ...core.genome.windows import BINS, Ranges, position_of
from ..blocks import Figure
from .theme import BLUE, DIVERGING, PEAKED, axis, downward, figure, packed, plain, rule

ZOOMS = {"whole": (0, BINS), "left": (450, 550), "right": (950, 1050)}
ZOOM_LABELS = {"whole": "−L to 2L", "left": "Left anchor", "right": "Right anchor"}
CENTRES = position_of(np.arange(BINS) + 0.5)
POOLED = 5  # bins to a cell of a whole-window heat map, in which one bin would be under a pixel


def window_axis(zoom: str = "whole", **options: Any) -> dict[str, Any]:
    low, high = position_of(np.array(ZOOMS[zoom])).tolist()
    ticks = np.linspace(low, high, 7 if zoom == "whole" else 5).round(2).tolist()
    named = {-1: "−L", 0: "0<br>left anchor", 1: "L<br>right anchor"}
    texts = [named.get(tick, f"{tick:g}L".replace("-", "−")) for tick in ticks]
    return axis(
        "Position, in loop lengths (L) from the left anchor",
        range=[low, high],
        tickvals=ticks,
        ticktext=texts,
        tickangle=0,
        **options,
    )


def _anchors() -> list[dict[str, Any]]:
    return [rule("x", 0), rule("x", 1)]


def by_bin(tracks: Sequence[str], **matrices: Array) -> pd.DataFrame:
    """(tracks, 1500) matrices as one tidy table."""
    places = {
        "Track": np.repeat(tracks, BINS),
        "Bin": np.tile(np.arange(BINS), len(tracks)),
        "Position (L)": np.tile(CENTRES, len(tracks)),
    }
    return pd.DataFrame(places | {name: matrix.ravel() for name, matrix in matrices.items()})


@dataclass(frozen=True)
class Shading:
    title: str
    form: str = ".1%"
    pool: Callable[..., Array] | None = np.sum
    signed: bool = False
    scale: Any = None
    highest: float | None = None


def heat_map(
    tracks: Sequence[str], cells: Array, shading: Shading, zoom: str = "whole", links: Sequence[str] = ()
) -> Figure:
    width = POOLED if zoom == "whole" and shading.pool else 1
    first, stop = ZOOMS[zoom]
    cells = cells[:, first:stop]
    if shading.pool:
        cells = shading.pool(cells.reshape(len(tracks), -1, width), axis=2)
    top = shading.highest or float(np.abs(cells).max()) or 1
    trace = {
        "type": "heatmap",
        "z": packed(cells),
        "x0": float(position_of(np.array(first + width / 2))),
        "dx": width / 500,
        "colorscale": shading.scale or (DIVERGING if shading.signed else PEAKED),
        "zmin": -top * shading.signed,
        "zmax": top,
        "colorbar": {
            "title": {"text": shading.title, "side": "right"},
            "thickness": 10,
            "tickformat": shading.form,
            "outlinewidth": 0,
        },
        "hovertemplate": f"%{{y}} at %{{x:.3f}}L: %{{z:{shading.form}}}<extra></extra>",
        "meta": {"rows": list(links)} if links else {},
    }
    return figure(
        [trace], max(230, 95 + 17 * len(tracks)), xaxis=window_axis(zoom), yaxis=downward(tracks), shapes=_anchors()
    )


@dataclass(frozen=True)
class Curves:
    """One line in each row of `profiles`."""

    name: str
    colour: str | Mapping[str, str]  # or one for each track
    by_track: Mapping[str, Array]


def profiles(tracks: Sequence[str], curves: Sequence[Curves], title: str, form: str, zoom: str = "whole") -> Figure:
    """A row for each track, each on its own scale; later curves lie on top."""
    first, stop = ZOOMS[zoom]
    traces, rows, labels = list[dict[str, Any]](), {}, []
    for place, track in enumerate(tracks):
        number = str(place + 1) if place else ""
        top = 1 - place / len(tracks)
        rows[f"yaxis{number}"] = axis(
            domain=[top - 0.8 / len(tracks), top], tickformat=form, nticks=3, rangemode="tozero", automargin=False
        )
        labels.append(
            {
                "text": f"<b>{plain(track)}</b>",
                "xref": "paper",
                "yref": "paper",
                "x": 0.005,
                "y": top,
                "xanchor": "left",
                "yanchor": "top",
            }
        )
        for each in (each for each in curves if track in each.by_track):
            colour = each.colour if isinstance(each.colour, str) else each.colour[track]
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "x0": float(CENTRES[first]),
                    "dx": 1 / 500,
                    "yaxis": f"y{number}",
                    "y": packed(each.by_track[track][first:stop]),
                    "line": {"color": colour, "width": 1.4, "shape": "hvh" if zoom != "whole" else "linear"},
                    "name": plain(each.name),
                    "legendgroup": each.name,
                    "hovertemplate": f"%{{x:.3f}}L: %{{y:{form}}}",
                    "showlegend": not any(trace["legendgroup"] == each.name for trace in traces),
                }
            )
    labels.append({"text": title, "xref": "paper", "yref": "paper", "x": 0, "y": 0.5, "xshift": -68, "textangle": -90})
    return figure(
        traces,
        max(250, 100 + 66 * len(tracks)),
        xaxis=window_axis(zoom, anchor=f"y{len(tracks) if len(tracks) > 1 else ''}"),
        shapes=_anchors(),
        annotations=[label | {"showarrow": False} for label in labels],
        margin={"l": 74, "r": 14, "t": 12, "b": 10},
        **rows,
    )


def brush(ranges: Ranges, typed: str) -> Figure:
    """A strip of the window in which dragging adds a range of bins."""
    spans = position_of(np.array(ranges)).tolist()
    chosen = [
        {"type": "rect", "x0": x0, "x1": x1, "y0": 0, "y1": 1, "fillcolor": BLUE, "opacity": 0.3, "line": {"width": 0}}
        for x0, x1 in spans
    ]
    return figure(
        [
            {
                "type": "scatter",
                "mode": "markers",
                "x": [-1, 2],
                "y": [0, 1],
                "marker": {"opacity": 0},
                "hoverinfo": "skip",
            }
        ],
        130,
        xaxis=window_axis(fixedrange=False),
        yaxis=axis(visible=False, range=[0, 1], fixedrange=False),
        shapes=_anchors() + chosen,
        dragmode="select",
        selectdirection="h",
        selections=[],
        meta={"brushed": typed},
    )
