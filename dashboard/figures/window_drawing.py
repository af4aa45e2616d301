"""A drawing of the 3L window, for readers who meet it for the first time. It holds no data."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.genome.windows import BINS, BINS_A_LOOP, position_of
from ..blocks import Figure
from .theme import BLUE, GREY, ORANGE, axis, figure, values
from .window import window_axis

_THIRDS = {"Before": -1, "Inside": 0, "After": 1}  # where each starts, in loop lengths
# Heights in the drawing, which runs from 0 to 1.
_SIGNAL_HEIGHT, _SIGNAL_LABEL, _DNA, _PART_LABELS, _ARC_HEIGHT = 0.26, 0.2, 0.5, 0.41, 0.36
_SKETCHED_BINS = 90  # few enough to be told apart
_SKETCHED_PEAKS = {-0.62: 0.25, 0: 1, 0.45: 0.3, 1: 0.85, 1.55: 0.35}  # heights, by position in loop lengths
_PEAK_WIDTH, _BACKGROUND = 0.045, 0.06


def window_parts() -> pd.DataFrame:
    """Where each third of the window lies."""
    starts = np.array(list(_THIRDS.values()))
    first = (starts + 1) * BINS_A_LOOP
    bins = {"First bin": first, "Last bin": first + BINS_A_LOOP - 1}
    return pd.DataFrame({"Part": list(_THIRDS), "From (L)": starts, "To (L)": starts + 1, **bins})


def _line(x: Any, y: Any, colour: str, width: float) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": values(x),
        "y": values(y),
        "line": {"color": colour, "width": width},
    }


def _sketched_track() -> dict[str, Any]:
    centres = position_of((np.arange(_SKETCHED_BINS) + 0.5) * BINS / _SKETCHED_BINS)
    peaks = [height * np.exp(-(((centres - at) / _PEAK_WIDTH) ** 2)) for at, height in _SKETCHED_PEAKS.items()]
    heights = _SIGNAL_HEIGHT * (_BACKGROUND + np.sum(peaks, axis=0))
    return {"type": "bar", "x": values(centres), "y": values(heights), "marker": {"color": GREY}}


def _label(text: str, x: float, y: float) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False}


def window_drawing() -> Figure:
    """A loop over its two anchors, the window's three thirds, and a track cut into bins."""
    angles = np.linspace(0, np.pi, 60)
    arc = _line((1 - np.cos(angles)) / 2, _DNA + _ARC_HEIGHT * np.sin(angles), BLUE, 2.5)
    dot = {"color": ORANGE, "size": 12}
    anchors = {"type": "scatter", "mode": "markers", "x": [0, 1], "y": [_DNA, _DNA], "marker": dot}
    labels = [_label(name, start + 0.5, _DNA + 0.07) for name, start in _THIRDS.items()]
    labels += [_label(f"{BINS_A_LOOP} bins", start + 0.5, _PART_LABELS) for start in _THIRDS.values()]
    labels += [_label("A loop of length L", 0.5, _DNA + _ARC_HEIGHT + 0.07), _label("A track", -0.62, _SIGNAL_LABEL)]
    drawn = figure(
        [_sketched_track(), _line([-1, 2], [_DNA, _DNA], GREY, 2), arc, anchors],
        250,
        xaxis=window_axis(),
        yaxis=axis(range=[0, 1], visible=False),
        annotations=labels,
    )
    return drawn | {"config": {"staticPlot": True}}
