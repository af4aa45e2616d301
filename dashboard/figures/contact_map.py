"""A contact map as a picture: turned by 45 degrees, so that a contact lies over the middle of its two ends."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.analyses.map_window import MapWindow
from ...core.genome.arrays import Array
from ...core.genome.balancing import IGNORED_DIAGONALS
from ...core.genome.locus import Locus
from .locus_frame import ColourBar
from .theme import packed

NO_VALUE = "#D3D7DD"
# After ColorBrewer's YlOrRd and RdBu, which suit colour-blind readers. They are opaque, and so alike in both themes.
_CONTACT_COLOURS = ("#FFFFFF", "#FFF3C4", "#FED976", "#FD8D3C", "#E31A1C", "#800026")
_RATIO_COLOURS = ("#2166AC", "#92C5DE", "#FFFFFF", "#F4A582", "#B2182B")
# Columns and rows of the picture. On screen, more than the lane has pixels would only slow a pan.
_SCREEN_PICTURE, _EXPORT_PICTURE = (750, 150), (1200, 300)
_SHADES = 255  # a byte a pixel keeps a pan quick; the one value beyond them is `NO_VALUE`
_BAR_STEPS = 21
_LIMIT_PERCENTILES = 10, 99  # of the pixels that have contacts
_LEAST_RANGE = 8  # fold; in a sparse map most pixels hold a single read pair
_LARGEST_RATIO = 4


def _rounded(value: float) -> float:
    """So that the colour bar's labels are exact."""
    return float(f"{value:.2g}")


def _text(value: float) -> str:
    for unit, size in (("M", 1e6), ("k", 1e3)):
        if value >= size:
            return f"{value / size:g}{unit}"
    return f"{value:.2g}" if value < 1 else f"{value:g}"


@dataclass(frozen=True)
class MapScale:
    """Colours on a log scale between two limits."""

    lowest: float
    highest: float
    colours: tuple[str, ...]

    def shades(self, values: Array) -> Array:
        """From 0 to `_SHADES` - 1, or `_SHADES` for NaN."""
        shares = np.log(values.clip(self.lowest, self.highest) / self.lowest) / np.log(self.highest / self.lowest)
        return np.where(np.isnan(shares), _SHADES, np.rint(shares * (_SHADES - 1))).astype(np.uint8)

    @property
    def bar(self) -> ColourBar:
        """With its limits and its middle."""
        channels = np.transpose([list(bytes.fromhex(colour[1:])) for colour in self.colours])
        places = np.linspace(0, len(self.colours) - 1, _BAR_STEPS)
        steps = np.column_stack([np.interp(places, range(len(self.colours)), channel) for channel in channels])
        ticks = (self.lowest, np.sqrt(self.lowest * self.highest), self.highest)
        colours = tuple(f"#{step.tobytes().hex()}" for step in steps.round().astype(np.uint8))
        return ColourBar(colours, tuple(_text(_rounded(tick)) for tick in ticks))


def map_scale(window: MapWindow, contrast: float) -> MapScale:
    """A `contrast` of 2 spreads the colours over half as many orders of magnitude as one of 1."""
    if window.over_expected:
        highest = _rounded(_LARGEST_RATIO ** (1 / contrast))
        return MapScale(1 / highest, highest, _RATIO_COLOURS)
    bins = np.arange(len(window.values))
    distances = bins - bins[:, None]
    shown = window.values[(distances >= IGNORED_DIAGONALS) & (distances <= window.reach // window.resolution)]
    positive = shown[shown > 0]
    low, high = np.percentile(positive, _LIMIT_PERCENTILES) if len(positive) else (1, 1)
    is_sparse = len(positive) <= (shown == 0).sum()
    lowest = _rounded(low / 2 if is_sparse else low)  # so that a single read pair differs from none
    return MapScale(lowest, _rounded(lowest * max(high / lowest, _LEAST_RANGE) ** (1 / contrast)), _CONTACT_COLOURS)


def map_trace(
    window: MapWindow, scale: MapScale, locus: Locus, base: float, height: float, on_screen: bool
) -> dict[str, Any]:
    """A heat map over the locus whose diagonal lies on `base`, with the window's reach `height` above that."""
    columns, rows = _SCREEN_PICTURE if on_screen else _EXPORT_PICTURE
    step = locus.width / columns
    middles = locus.start + step * (np.arange(columns) + 0.5)
    halves = window.reach / rows * (np.arange(rows)[:, None] + 0.5) / 2
    stops = np.linspace(0, (_SHADES - 1) / _SHADES, len(scale.colours)).tolist()
    return {
        "type": "heatmap",
        "z": packed(scale.shades(window.at(middles - halves, middles + halves)), "u1"),
        "x0": float(middles[0]) + 0.5,
        "dx": step,
        "y0": base - height / rows / 2,
        "dy": -height / rows,
        "colorscale": [*map(list, zip(stops, scale.colours, strict=True)), [1, NO_VALUE]],
        "zmin": 0,
        "zmax": _SHADES,
        "showscale": False,
        "hoverinfo": "skip",
    }
