"""Read pairs as points: the left end of each against its right end, so that a loop is a cloud."""

from typing import Any

import pandas as pd

from ...core.genome.locus import Locus
from ..blocks import Figure
from .theme import GOLD, GREY, PALETTE, axis, figure, packed, plain

_HEIGHT = 460
_KB = 1000


def _along(stretch: Locus, end: str, assembly: str, **options: Any) -> dict[str, Any]:
    limits = [stretch.start / _KB, stretch.end / _KB]
    title = f"{end} end on {stretch.chrom} (kb, {assembly})"
    return axis(title, range=limits, tickformat=",~f", nticks=5, constrain="domain", **options)


def _boxes(loops: pd.DataFrame, name: str, colour: str, dash: str) -> dict[str, Any]:
    x: list[float | None] = []
    y: list[float | None] = []
    for left_start, left_end, right_start, right_end in (loops[["start1", "end1", "start2", "end2"]] / _KB).to_numpy():
        x += [left_start, left_end, left_end, left_start, left_start, None]
        y += [right_start, right_start, right_end, right_end, right_start, None]
    line = {"color": colour, "width": 1.6, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "name": name, "hoverinfo": "skip"}


def pair_cloud(
    pairs: pd.DataFrame, anchors: pd.DataFrame, others: pd.DataFrame, around: tuple[Locus, Locus], assembly: str
) -> Figure:
    """`pairs` has left, right and `series`. The loop's own `anchors`, and the `others` nearby, are boxes."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": packed((rows["left"] + 1) / _KB, "f8"),
            "y": packed((rows["right"] + 1) / _KB, "f8"),
            "marker": {"color": PALETTE[place % len(PALETTE)], "size": 5, "opacity": 0.7},
            "name": plain(name),
            "hovertemplate": "%{x:,.3f} kb to %{y:,.3f} kb<extra></extra>",
        }
        for place, (name, rows) in enumerate(pairs.groupby("series", sort=False))
    ]
    for loops, name, colour, dash in ((anchors, "Its anchors", GOLD, "solid"), (others, "Other loops", GREY, "dot")):
        if len(loops):
            traces.append(_boxes(loops, name, colour, dash))
    left, right = _along(around[0], "Left", assembly), _along(around[1], "Right", assembly, scaleanchor="x")
    return figure(traces, _HEIGHT, xaxis=left, yaxis=right)
