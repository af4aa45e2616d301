"""Sequence logos. Letters are filled outlines, so they stay sharp in every export and need no font."""

from typing import Any

import numpy as np

from ...core.analyses.variants.binding import AlleleEffect
from ...core.features.motifs import MotifMatrix
from ...core.genome.arrays import Array
from ...core.genome.dna import LETTERS, UNKNOWN
from ..blocks import Figure
from .theme import BLUE, CLEAR, GOLD, GREEN, ORANGE, PALE, RED, axis, figure, packed

BASE_COLOURS = (GREEN, BLUE, ORANGE, RED)  # of A, C, G and T, in IGV's hues
_SIDE_GAP = 0.06  # of a position's width, on each side of its letter
_LOWEST_LETTER = 0.005  # of the tallest stack; a lower letter would be a hairline
MOST_BITS = 2  # that a position can hold
_ROW_STEP, _ALLELE_HEIGHT = 0.95, 0.6  # of an allele's row of letters, in bits of the logo above it


def _arc(first: float, last: float, across: float, upward: float) -> Array:
    """Points of an ellipse around the middle of the unit square, between two angles in degrees."""
    angles = np.radians(np.linspace(first, last, 21))
    return np.column_stack([0.5 + across * np.cos(angles), 0.5 + upward * np.sin(angles)])


def _unit(*pieces: Any) -> Array:
    """One closed outline that fills the unit square."""
    points = np.vstack(pieces)
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return np.vstack([points, points[:1]])


_OUTLINES = (
    # The A's hole is reached through a slit of no width.
    _unit(
        [(0, 0), (0.39, 1), (0.5, 1), (0.5, 0.75), (0.37, 0.39), (0.63, 0.39), (0.5, 0.75), (0.5, 1), (0.61, 1)],
        [(1, 0), (0.78, 0), (0.69, 0.23), (0.31, 0.23), (0.22, 0)],
    ),
    _unit(_arc(35, 325, 0.5, 0.5), _arc(322, 38, 0.3, 0.33)),
    _unit(_arc(35, 335, 0.5, 0.5), [(0.955, 0.53), (0.52, 0.53), (0.52, 0.38), (0.77, 0.38)], _arc(325, 38, 0.3, 0.33)),
    _unit([(0, 1), (1, 1), (1, 0.83), (0.61, 0.83), (0.61, 0), (0.39, 0), (0.39, 0.83), (0, 0.83)]),
)


def information(probabilities: Array) -> Array:
    """A motif's usual logo: each position's bits, shared among the bases by their chances."""
    bits = MOST_BITS + (probabilities * np.log2(probabilities)).sum(axis=1, keepdims=True)
    return np.asarray(probabilities * bits)


def one_hot(bases: Array) -> Array:
    """(length, 4) heights of 1 for a sequence's own bases, and none for unknown ones."""
    return np.asarray(np.eye(UNKNOWN + 1, UNKNOWN)[bases])


def _bottoms(heights: Array) -> Array:
    """Where each letter stands. Gains stack upward and losses downward, with the largest outermost."""
    order = np.argsort(np.abs(heights), axis=1, kind="stable")
    ordered = np.take_along_axis(heights, order, axis=1)
    upward, downward = ordered.clip(min=0).cumsum(axis=1), ordered.clip(max=0).cumsum(axis=1)
    bottoms = np.empty_like(ordered)
    np.put_along_axis(bottoms, order, np.where(ordered >= 0, upward - ordered, downward), axis=1)
    return bottoms


def logo_traces(
    heights: Array, left: float = 0.5, baseline: float = 0, scale: float = 1, **options: Any
) -> list[dict[str, Any]]:
    """A trace for each base, from (length, 4) signed heights. Letters beneath the baseline stay upright.

    Each position is one unit of x wide, from `left`, so by default they are centred on 1, 2, 3 … A height of 1 is
    `scale` units of y: give a negative one where y runs downward, as in a lane. `options` go into every trace, such
    as `xaxis` and `yaxis` for a subplot.
    """
    heights = np.asarray(heights, dtype=float)
    bottoms, sizes = _bottoms(heights), np.abs(heights)
    lowest = _LOWEST_LETTER * sizes.sum(axis=1).max(initial=0)
    traces = []
    for base, (outline, colour) in enumerate(zip(_OUTLINES, BASE_COLOURS, strict=True)):
        places = np.flatnonzero(sizes[:, base] > lowest)
        if len(places):
            across, upward = np.vstack([outline, (np.nan, np.nan)]).T
            x = left + places[:, None] + _SIDE_GAP + (1 - 2 * _SIDE_GAP) * across
            y = baseline + scale * (bottoms[places, base, None] + sizes[places, base, None] * upward)
            shape = {"type": "scatter", "mode": "lines", "x": packed(x.ravel(), "f8"), "y": packed(y.ravel())}
            style = {"fill": "toself", "fillcolor": colour, "line": {"color": colour, "width": 0, "simplify": False}}
            traces.append(shape | style | {"name": LETTERS[base], "hoverinfo": "skip", "showlegend": False} | options)
    return traces


def _bits(score: float) -> str:
    return f"{score:.1f} bits".replace("-", "−") if np.isfinite(score) else "no match"


def allele_logo(matrix: MotifMatrix, effect: AlleleEffect, height: int = 230) -> Figure:
    """The motif's logo above both alleles' bases, with a band over those that differ."""
    rows = {
        f"Reference<br>best: {_bits(effect.ref_score)}": effect.ref_bases,
        f"Variant<br>best: {_bits(effect.alt_score)}": effect.alt_bases,
    }
    traces, ticks = logo_traces(information(matrix.probabilities)), {0.0: "0", 1.0: "1", 2.0: "2 bits"}
    for row, (label, bases) in enumerate(rows.items(), 1):
        traces += logo_traces(one_hot(bases), baseline=-row * _ROW_STEP, scale=_ALLELE_HEIGHT)
        ticks[_ALLELE_HEIGHT / 2 - row * _ROW_STEP] = label
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    differing = np.flatnonzero(effect.ref_bases != effect.alt_bases).tolist()
    shapes = [band | {"x0": place + 0.5, "x1": place + 1.5, "fillcolor": GOLD, "opacity": 0.22} for place in differing]
    floor = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0, "line": {"color": PALE, "width": 1}}
    strand = effect.ref_strand if effect.ref_score >= effect.alt_score else effect.alt_strand
    title = f"Position in {matrix.name}, read on the {'+' if strand > 0 else '−'} strand"
    x = axis(title, range=[0.5, len(matrix) + 0.5], tickvals=[1, *range(5, len(matrix) + 1, 5)])
    y_range = [-len(rows) * _ROW_STEP - (_ROW_STEP - _ALLELE_HEIGHT) / 2, MOST_BITS]
    y = axis(range=y_range, tickvals=list(ticks), ticktext=list(ticks.values()), showline=False, tickcolor=CLEAR)
    return figure(traces, height, xaxis=x, yaxis=y, shapes=[*shapes, floor])
