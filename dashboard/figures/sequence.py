"""What a network reads in the DNA: the bases that matter at one place, and its filters."""

from collections.abc import Sequence

import numpy as np

from ...core.genome.arrays import Array
from ...core.genome.dna import LETTERS, UNKNOWN
from ..blocks import Figure
from .logo import MOST_BITS, information, logo_traces
from .theme import BLUE, CLEAR, PALE, RED, axis, downward, figure, packed, plain

_LOGO_HEIGHT = 7  # in rows of the heat map
_LOGO_GAP = 0.9  # from the middle of the heat map's top row to the logo's lowest point
_FILTER_HEIGHT = 0.84  # of its row
_BOTH_WAYS = [[0, BLUE], [0.5, "rgba(200,200,200,0.08)"], [1, RED]]
_TICKS = 4  # at most; coordinates are long


def _floor(y: float) -> dict[str, object]:
    line = {"color": PALE, "width": 1}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line, "layer": "below"}


def _position_axis(title: str, first: int, width: int) -> dict[str, object]:
    """Its ticks are round, and keep clear of the ends, where a long coordinate would stick out."""
    step = next(step for step in (5, 10, 20, 50, 100, 200, 500, width) if width // step <= _TICKS)
    clear = width // 10
    ticks = [place for place in range(first + clear, first + width - clear) if place % step == 0]
    labels = [f"{place:,}" for place in ticks]
    return axis(title, range=[first - 0.5, first + width - 0.5], tickvals=ticks, ticktext=labels)


def saliency_over_mutagenesis(title: str, first: int, heights: Array, changes: Array, unit: str) -> Figure:
    """A logo of signed `heights` above a heat map of `changes`, both (width, 4). `first` is the first coordinate."""
    above, below = heights.clip(min=0).sum(axis=1).max(), -heights.clip(max=0).sum(axis=1).min()
    scale = _LOGO_HEIGHT / ((above + below) or 1)
    baseline = _LOGO_GAP + scale * below
    reach = float(np.abs(changes).max()) or 1
    rows = [-float(row) for row in range(UNKNOWN)]
    cells = {
        "type": "heatmap",
        "z": packed(changes.T),
        "x0": first,
        "dx": 1,
        "y": rows,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": _BOTH_WAYS,
        "hovertemplate": "%{x:,d} to %{y}: %{z:+.2f}<extra></extra>",
        "colorbar": {"title": {"text": plain(unit), "side": "right"}, "thickness": 10, "outlinewidth": 0},
    }
    ticks = {_LOGO_GAP + _LOGO_HEIGHT / 2: f"Saliency,<br>up to {above:.2g}", **dict(zip(rows, LETTERS, strict=False))}
    y_range = [rows[-1] - 0.5, _LOGO_GAP + _LOGO_HEIGHT]
    return figure(
        [cells, *logo_traces(heights, first - 0.5, baseline, scale)],
        270,
        xaxis=_position_axis(title, first, len(changes)),
        yaxis=axis(range=y_range, tickvals=list(ticks), ticktext=list(ticks.values()), showline=False, tickcolor=CLEAR),
        shapes=[_floor(baseline)],
    )


def motif_logos(labels: Sequence[str], motifs: Sequence[Array]) -> Figure:
    """A row for each motif, given as (length, 4) probabilities. A full row is two bits."""
    floors = [row + _FILTER_HEIGHT / 2 for row in range(len(motifs))]
    traces = [
        trace
        for floor, motif in zip(floors, motifs, strict=True)
        for trace in logo_traces(information(motif), baseline=floor, scale=-_FILTER_HEIGHT / MOST_BITS)
    ]
    length = max(map(len, motifs))
    x = axis("Position (a full row is 2 bits)", range=[0.5, length + 0.5], tickvals=[1, *range(5, length + 1, 5)])
    return figure(traces, 80 + 48 * len(motifs), xaxis=x, yaxis=downward(labels), shapes=list(map(_floor, floors)))
