"""Pile-ups side by side, on one colour scale."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.analyses.pileup.piles import Pile
from ..blocks import Figure
from .printing import laid_out, with_heading
from .theme import BLUE, GREY, RED, axis, figure, plain, values

_SCALE = [[0, BLUE], [0.5, "#F7F7F7"], [1, RED]]  # opaque, so that a pixel without data differs from a ratio of 1
_PITCH = 1.3  # from one map to the next, in widths of a map
_LEAST_FOLD = 2  # the scale reaches at least this, so that noise stays pale
_TICKS_ABOVE_ONE = 3
_HEIGHT, _LABEL_ROOM = 370, 62


def _label(name: str, pile: Pile) -> str:
    words = plain(name).replace(", ", ",<br>")
    measured = f"enrichment {pile.enrichment.value:.2f}" if np.isfinite(pile.enrichment.value) else "no data"
    return f"<b>{words}</b><br>n = {len(pile.loops):,}<br>{measured}"


def _colour_bar(doublings: int) -> dict[str, Any]:
    upward = range(0, doublings + 1, -(-doublings // _TICKS_ABOVE_ONE))
    ticks = sorted({*upward, *(-tick for tick in upward)})
    return {
        "title": {"text": "Observed / expected", "side": "right"},
        "thickness": 10,
        "outlinewidth": 0,
        "tickvals": ticks,
        "ticktext": [str(2**tick) if tick >= 0 else f"1/{2**-tick}" for tick in ticks],
    }


def pile_maps(piles: Mapping[str, Pile]) -> Figure:
    """The left anchor runs down and the right anchor across, as in a contact map. Colours follow the logarithm."""
    grid = next(iter(piles.values())).grid
    step, flank = grid.resolution / 1000, grid.flank / 1000
    edge = flank + step / 2
    middles = [2 * edge * _PITCH * place for place in range(len(piles))]
    highest = np.nanmax([_LEAST_FOLD, *np.ravel([pile.matrix for pile in piles.values()])])
    doublings = int(np.ceil(np.log2(highest)))
    traces, labels, frames = [], [], []
    for middle, (name, pile) in zip(middles, piles.items(), strict=True):
        traces.append(
            {
                "type": "heatmap",
                "z": [values(row) for row in np.log2(pile.matrix.clip(min=2.0**-doublings))],
                "text": [[f"{ratio:.2f}" for ratio in row] for row in pile.matrix],
                "hovertemplate": "Observed / expected %{text}<extra></extra>",
                "hoverongaps": False,
                **{"x0": middle - flank, "dx": step, "y0": -flank, "dy": step},
                **{"colorscale": _SCALE, "zmin": -doublings, "zmax": doublings, "showscale": False},
            }
        )
        labels.append({"text": _label(name, pile), "x": middle, "y": -edge, "yanchor": "bottom", "showarrow": False})
        corners = {"x0": middle - edge, "x1": middle + edge, "y0": -edge, "y1": edge}
        frames.append({"type": "rect", "line": {"color": GREY, "width": 1}, **corners})
    traces[-1] |= {"showscale": True, "colorbar": _colour_bar(doublings)}
    ticks, words = [-flank, 0, flank], [f"−{flank:g}", "0", f"{flank:g}"]
    across = {"tickvals": [middle + tick for middle in middles for tick in ticks], "ticktext": words * len(piles)}
    shared = {"showline": False, "constrain": "domain"}
    return figure(
        traces,
        _HEIGHT,
        xaxis=axis("From the right anchor (kb)", range=[-edge, middles[-1] + edge], **across, **shared),
        yaxis=axis(
            "From the left anchor (kb)", range=[edge, -edge], tickvals=ticks, ticktext=words, scaleanchor="x", **shared
        ),
        annotations=labels,
        shapes=frames,
        margin={"l": 10, "r": 14, "t": _LABEL_ROOM, "b": 10},
    )


def printed_pile_maps(piles: Mapping[str, Pile], title: str, details: str, pixels: int) -> Figure:
    """The same at the width of an export, and only as tall as square maps need."""
    drawn = laid_out(pile_maps(piles), pixels)
    margin = drawn["layout"]["margin"] | {"t": _LABEL_ROOM}
    side = (pixels - margin["l"] - margin["r"]) / (_PITCH * (len(piles) - 1) + 1)
    sized = {"margin": margin, "height": round(margin["t"] + side + margin["b"])}
    layout = with_heading(drawn | {"layout": drawn["layout"] | sized}, pixels, title, details)["layout"]
    # An export may put its stamp in the title's place, so the heading becomes an annotation.
    heading = layout.pop("title")
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "top", "align": "left"}
    shifts = {"xshift": -margin["l"], "yshift": layout["margin"]["t"]}
    note = {"text": heading["text"], "font": heading["font"], "showarrow": False, **corner, **shifts}
    return {"data": drawn["data"], "layout": layout | {"annotations": [*layout["annotations"], note]}}
