"""Array kernels for half-open intervals on one axis (see `Assembly.linear`)."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def expand_ranges(first: Array, stop: Array) -> tuple[Array, Array]:
    """Every (i, j) with first[i] <= j < stop[i], ordered by i and then j."""
    counts = np.maximum(stop - first, 0)
    owner = np.repeat(np.arange(len(first)), counts)
    return owner, np.arange(len(owner)) + np.repeat(first - (np.cumsum(counts) - counts), counts)


def points_within(starts: Array, ends: Array, points: Array) -> tuple[Array, Array]:
    """Index pairs (interval, point) with start <= point < end."""
    order = np.argsort(points, kind="stable")
    ordered = points[order]
    interval, rank = expand_ranges(np.searchsorted(ordered, starts), np.searchsorted(ordered, ends))
    return interval, order[rank]


def overlapping(starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> tuple[Array, Array]:
    """Index pairs of non-empty intervals that share a base, in time linear in the answer."""
    mine, theirs = points_within(starts, ends, other_starts)
    theirs_first, mine_later = points_within(other_starts + 1, other_ends, starts)
    return np.concatenate([mine, mine_later]), np.concatenate([theirs, theirs_first])


def covered(points: Array, starts: Array, ends: Array) -> Array:
    """Whether each point lies in some interval."""
    opened = np.searchsorted(np.sort(starts), points, "right")
    return np.asarray(opened > np.searchsorted(np.sort(ends), points, "right"))


def merged(starts: Array, ends: Array, gap: int = 0) -> tuple[Array, Array]:
    """The union of intervals, also bridging gaps of up to `gap`."""
    if not len(starts):
        return starts, ends
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    opens = np.r_[True, starts[1:] > reach[:-1] + gap]
    return starts[opens], reach[np.r_[opens[1:], True]]


def best_of_each(owner: Array, item: Array, count: int, *costs: Array) -> Array:
    """For owners 0..count-1 the item of lowest cost (earlier costs decide first), or -1 without one."""
    order = np.lexsort((item, *costs[::-1], owner))
    owners, first = np.unique(owner[order], return_index=True)
    best = np.full(count, -1)
    best[owners] = item[order[first]]
    return best
