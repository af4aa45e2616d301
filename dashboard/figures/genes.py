"""Figures along a gene's 81 bins."""

from collections.abc import Sequence

import pandas as pd

from ..blocks import Figure
from .theme import BLUE, GREY, RED, axis, downward, figure, packed, rule

# Bin n is drawn from n - 0.5 to n + 0.5.
_LANDMARKS = (19.5, 39.5, 40.5, 60.5)  # the start, both edges of the body's one bin, and the end
_TICKS = {
    -0.5: "−2 kb",
    9.5: "−1 kb",
    19.5: "start",
    29.5: "+1 kb",
    40: "body",
    50.5: "−1 kb",
    60.5: "end",
    70.5: "+1 kb",
    80.5: "+2 kb",
}


def correlation_map(table: pd.DataFrame, best_bins: Sequence[int]) -> Figure:
    """`table` has a row a track and a column a bin."""
    cells = {
        "type": "heatmap",
        "z": packed(table.to_numpy()),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, BLUE], [0.5, "rgba(200,200,200,0)"], [1, RED]],
        "hovertemplate": "%{y}: r = %{z:.2f}<extra></extra>",
        "colorbar": {"title": {"text": "Pearson r", "side": "right"}, "thickness": 10, "outlinewidth": 0},
    }
    best = {
        "type": "scatter",
        "mode": "markers",
        "x": list(best_bins),
        "y": list(range(len(table))),
        "hoverinfo": "skip",
    }
    return figure(
        [cells, best | {"marker": {"color": "white", "size": 7, "line": {"color": GREY, "width": 1}}}],
        max(220, 80 + 17 * len(table)),
        xaxis=axis(
            "Position along the gene, 5′ to 3′",
            tickvals=list(_TICKS),
            ticktext=list(_TICKS.values()),
            range=[min(_TICKS), max(_TICKS)],
        ),
        yaxis=downward(list(table.index)),
        shapes=[rule("x", at) | {"layer": "above"} for at in _LANDMARKS],
    )
