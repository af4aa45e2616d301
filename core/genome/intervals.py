"""Half-open intervals on one axis, which may hold all chromosomes (see `Assembly.linear`)."""

import numpy as np

from .arrays import Array, expand_ranges


def points_within(starts: Array, ends: Array, points: Array) -> tuple[Array, Array]:
    """Index pairs (interval, point) with start <= point < end."""
    order = np.argsort(points, kind="stable")
    ordered = points[order]
    interval, rank = expand_ranges(np.searchsorted(ordered, starts), np.searchsorted(ordered, ends))
    return interval, order[rank]


def overlapping(starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> tuple[Array, Array]:
    """Index pairs of non-empty intervals that share a base, in time linear in the answer."""
    earlier, other_later = points_within(starts, ends, other_starts)
    other_earlier, later = points_within(other_starts + 1, other_ends, starts)
    return np.concatenate([earlier, later]), np.concatenate([other_later, other_earlier])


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
