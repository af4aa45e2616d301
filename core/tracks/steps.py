"""Signal that is constant between breakpoints: peaks, bedGraph, and a stretch of bigWig."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .base import Chunk, ChunkedTrack


def furthest_from_zero(low: Array, high: Array) -> Array:
    """Of a minimum and a maximum, the one further from 0."""
    return np.asarray(np.where(-low > high, low, high))


class Steps:
    """levels[i] holds from breaks[i] to breaks[i + 1]. Bins are differences of the cumulative signal."""

    def __init__(self, breaks: Array, levels: Array) -> None:
        self.start, self.end = int(breaks[0]), int(breaks[-1])
        self.breaks, self.levels = breaks.astype(np.float64), levels
        self._cumulative = np.zeros(len(breaks))
        np.cumsum(np.diff(self.breaks) * levels, out=self._cumulative[1:])

    @classmethod
    def summing(cls, starts: Array, ends: Array, values: Array) -> Self:
        """Overlapping intervals add up."""
        breaks, place = np.unique(np.concatenate([starts, ends]), return_inverse=True)
        levels = np.cumsum(np.bincount(place, np.concatenate([values, -values])))
        # Rounding must not leave a trace where nothing is open: trees would split on it.
        opened = (values != 0).astype(float)
        levels[np.cumsum(np.bincount(place, np.concatenate([opened, -opened]))) == 0] = 0
        return cls(breaks, levels[:-1])

    def totals(self, edges: Array) -> Array:
        """The signal summed between each two edges, along the last axis."""
        return np.diff(np.interp(edges, self.breaks, self._cumulative))

    def extremes(self, edges: Array) -> Array:
        """The level furthest from 0 between each two edges."""
        first = np.searchsorted(self.breaks, edges, "right")
        last = np.searchsorted(self.breaks, edges[1:], "left")
        levels = np.concatenate([[0], self.levels, [0]])[first[0] : first[-1] + 1]
        first, last = first - first[0], last - first[0]
        high = np.maximum(np.maximum.reduceat(levels, first)[:-1], levels[last])
        low = np.minimum(np.minimum.reduceat(levels, first)[:-1], levels[last])
        return furthest_from_zero(low, high)


class IntervalTrack(ChunkedTrack):
    """Peaks in memory, from the columns chrom, start, end, and height or else value."""

    def __init__(self, peaks: pd.DataFrame, assembly: Assembly) -> None:
        self._sizes = assembly.sizes
        height = "height" if "height" in peaks else "value"
        self._columns = [peaks[name].to_numpy() for name in ("start", "end", height)]
        self._rows = peaks.groupby("chrom").indices
        self._steps: dict[str, Steps] = {}

    def _on(self, chrom: str) -> Steps | None:
        if chrom not in self._steps and chrom in self._rows:
            starts, ends, values = (column[self._rows[chrom]] for column in self._columns)
            self._steps[chrom] = Steps.summing(starts, np.minimum(ends, self._sizes[chrom]), values)
        return self._steps.get(chrom)

    def chunks(self, chrom: str, starts: Array, ends: Array) -> Iterator[Chunk]:
        """The whole chromosome as one chunk."""
        steps = self._on(chrom)
        if steps is not None:
            yield steps

    def outline(self, chrom: str, edges: Array) -> Array:
        """The level furthest from 0 in each pixel."""
        steps = self._on(chrom)
        return np.zeros(len(edges) - 1) if steps is None else steps.extremes(edges)
