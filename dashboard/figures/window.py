"""Figures along the 3L window, from -L to 2L with both anchors marked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core.genome.arrays import Array
from ...core.genome.windows import ANCHOR_RANGES, BINS, BINS_A_LOOP, Ranges, position_of
from ..blocks import Figure
from .theme import BLUE, DIVERGING, FADED, PEAKED, axis, downward, figure, packed, plain, rule

_LEFT_ANCHOR, _RIGHT_ANCHOR = ANCHOR_RANGES
ZOOMS = {"whole": (0, BINS), "left": _LEFT_ANCHOR, "right": _RIGHT_ANCHOR}
ZOOM_LABELS = {"whole": "−L to 2L", "left": "Left anchor", "right": "Right anchor"}
CENTRES = position_of(np.arange(BINS) + 0.5)
_LEVEL_HEADROOM = 1.8
POOLED = 5  # bins to a cell of a whole-window heat map, in which one bin would be under a pixel
_PROFILE_SHARE = 0.8  # of its row that a profile fills; the rest is the gap to the next


def window_axis(zoom: str = "whole", **options: Any) -> dict[str, Any]:
    """The x axis of one of `ZOOMS`, in loop lengths."""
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
    """A heat map's colour scale. `pool` merges neighbouring bins; a signed scale is centred on 0."""

    title: str
    form: str = ".1%"
    pool: Callable[..., Array] | None = np.sum
    signed: bool = False
    scale: Any = None
    highest: float | None = None
    faded_up_to: float | None = None  # cells in which no bin is above it are drawn faint, in grey


def heat_map(
    tracks: Sequence[str], cells: Array, shading: Shading, zoom: str = "whole", links: Sequence[str] = ()
) -> Figure:
    """`cells` is (tracks, 1500). `links` gives the address behind each track's row."""
    width = POOLED if zoom == "whole" and shading.pool else 1
    first, stop = ZOOMS[zoom]
    cells = cells[:, first:stop]
    pooled = cells.reshape(len(tracks), -1, width)
    if shading.pool:
        cells = shading.pool(pooled, axis=2)
    top = shading.highest or float(np.abs(cells).max()) or 1
    trace = {
        "type": "heatmap",
        "z": packed(cells),
        "x0": float(position_of(np.array(first + width / 2))),
        "dx": width / BINS_A_LOOP,
        "colorscale": shading.scale or (DIVERGING if shading.signed else PEAKED),
        "zmin": -top if shading.signed else 0,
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
    traces = [trace]
    if shading.faded_up_to is not None:
        clear = pooled.max(axis=2) > shading.faded_up_to
        faded = trace | {"z": packed(np.where(clear, np.nan, cells)), "colorscale": FADED, "showscale": False}
        traces = [trace | {"z": packed(np.where(clear, cells, np.nan))}, faded]
        traces = [layer | {"hoverongaps": False} for layer in traces]
    return figure(
        traces, max(230, 95 + 17 * len(tracks)), xaxis=window_axis(zoom), yaxis=downward(tracks), shapes=_anchors()
    )


@dataclass(frozen=True)
class Curves:
    """One line in each row of `profiles`."""

    name: str
    colour: str | Mapping[str, str]  # or one for each track
    by_track: Mapping[str, Array]
    dash: str = "solid"


def _axis_number(place: int) -> str:
    """Plotly names its axes y, y2, y3 …"""
    return str(place + 1) if place > 0 else ""


def profiles(tracks: Sequence[str], curves: Sequence[Curves], title: str, form: str, zoom: str = "whole") -> Figure:
    """A row for each track, each on its own scale; later curves lie on top."""
    first, stop = ZOOMS[zoom]
    traces: list[dict[str, Any]] = []
    rows, labels = {}, []
    for place, track in enumerate(tracks):
        number = _axis_number(place)
        top = 1 - place / len(tracks)
        rows[f"yaxis{number}"] = axis(
            domain=[top - _PROFILE_SHARE / len(tracks), top],
            tickformat=form,
            nticks=3,
            rangemode="tozero",
            automargin=False,
        )
        levels = [curve.by_track[track][0] for curve in curves if curve.dash != "solid" and track in curve.by_track]
        if levels:  # or a level above all peaks would run through the track's name
            rows[f"yaxis{number}"]["autorangeoptions"] = {"include": float(_LEVEL_HEADROOM * max(levels))}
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
        for curve in curves:
            if track not in curve.by_track:
                continue
            colour = curve.colour if isinstance(curve.colour, str) else curve.colour[track]
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "x0": float(CENTRES[first]),
                    "dx": 1 / BINS_A_LOOP,
                    "yaxis": f"y{number}",
                    "y": packed(curve.by_track[track][first:stop]),
                    "line": {
                        "color": colour,
                        "width": 1.4,
                        "dash": curve.dash,
                        "shape": "hvh" if zoom != "whole" else "linear",
                    },
                    "name": plain(curve.name),
                    "legendgroup": curve.name,
                    "hovertemplate": f"%{{x:.3f}}L: %{{y:{form}}}",
                    "showlegend": not any(trace["legendgroup"] == curve.name for trace in traces),
                }
            )
    labels.append({"text": title, "xref": "paper", "yref": "paper", "x": 0, "y": 0.5, "xshift": -68, "textangle": -90})
    return figure(
        traces,
        max(250, 100 + 66 * len(tracks)),
        xaxis=window_axis(zoom, anchor=f"y{_axis_number(len(tracks) - 1)}"),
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
