"""A pair's 3L window, and the layouts that cut it into columns. A layout is a tuple of bin edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from .arrays import Array

BINS = 1500
ANCHOR_EDGES = (500, 1000)
BINS_A_LOOP = 500  # in one loop length, L
MIN_SPAN = BINS_A_LOOP  # below it a bin would be narrower than a base

Ranges: TypeAlias = tuple[tuple[int, int], ...]  # half-open ranges of bins

WHOLE: Ranges = ((0, BINS),)
ANCHOR_RANGES: Ranges = ((450, 550), (950, 1050))
REGIONS = {
    "Left flank": (0, 450),
    "Left anchor": ANCHOR_RANGES[0],
    "Inside": (550, 950),
    "Right anchor": ANCHOR_RANGES[1],
    "Right flank": (1050, BINS),
}

_STEPS = (0, 1, 2, 4, 8, 16, 32, 64, 128, 250)  # bins from an anchor: fine where peaks are, coarse between
_GRADED = {0, 125, 1375, BINS} | {a + side * step for a in ANCHOR_EDGES for side in (-1, 1) for step in _STEPS}
LAYOUTS: dict[str, set[int]] = {
    "graded": _GRADED,
    "uniform": set(range(BINS + 1)),
    "targetfinder": {490, 510, 990, 1010},  # each anchor ± 2% of L, and the window between
}


def layout_edges(layout: str, ranges: Ranges = WHOLE) -> tuple[int, ...]:
    """The layout's edges, with extra ones where the ranges end."""
    edges = LAYOUTS[layout]
    first, last = min(edges), max(edges)
    return tuple(sorted(edges | {edge for ends in ranges for edge in ends if first <= edge <= last}))


def columns_within(edges: Sequence[int], ranges: Ranges) -> Array:
    """The numbers of the columns that start in one of the ranges."""
    first = np.array(edges[:-1])
    return np.flatnonzero(np.any([(first >= start) & (first < stop) for start, stop in ranges], axis=0))


def position_of(edge: Array) -> Array:
    """Bin edges in loop lengths from the left anchor: -1 to 2."""
    return np.asarray((edge - ANCHOR_EDGES[0]) / BINS_A_LOOP)


def region_of(bins: Array) -> Array:
    """The name of each bin's region."""
    return np.array(list(REGIONS))[np.searchsorted([stop for _, stop in REGIONS.values()], bins, "right")]


@dataclass(frozen=True)
class WindowEdges:
    """Edge k of a pair at a < b is a - L + floor(k * 3L / 1500). Windows are never clipped."""

    left: Array
    right: Array
    edges: Sequence[int]

    @classmethod
    def of(cls, pairs: pd.DataFrame, edges: Sequence[int] = range(BINS + 1)) -> "WindowEdges":
        """The windows of a table with left and right."""
        return cls(pairs["left"].to_numpy(np.int64), pairs["right"].to_numpy(np.int64), edges)

    @property
    def shape(self) -> tuple[int, ...]:
        """(windows, edges)."""
        return len(self.left), len(self.edges)

    def __getitem__(self, rows: Array) -> Array:
        span = self.right[rows] - self.left[rows]
        positions = np.multiply.outer(span, np.asarray(self.edges))
        positions //= BINS_A_LOOP
        positions += (self.left[rows] - span)[:, None]
        return np.asarray(positions)
