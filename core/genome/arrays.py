"""The array type, and kernels on ranges and groups of row numbers."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def expand_ranges(first: Array, stop: Array) -> tuple[Array, Array]:
    """Every (i, j) with first[i] <= j < stop[i], ordered by i and then j."""
    counts = np.maximum(stop - first, 0)
    owner = np.repeat(np.arange(len(first)), counts)
    return owner, np.arange(len(owner)) + np.repeat(first - (np.cumsum(counts) - counts), counts)


def running_total(values: Array) -> Array:
    """From 0, so that the sum of values[first:stop] is total[stop] - total[first]."""
    return np.asarray(np.r_[0, np.cumsum(values, dtype=np.float64)])


def range_maxima(values: Array) -> Callable[[Array, Array], Array]:
    """The largest of values[first:stop], or 0, in constant time a range."""
    levels = [np.r_[values, 0]]
    while 2 ** len(levels) <= len(values):
        half = 2 ** (len(levels) - 1)
        levels.append(np.maximum(levels[-1], np.r_[levels[-1][half:], np.zeros(half)]))
    table = np.array(levels)

    def query(first: Array, stop: Array) -> Array:
        level = np.log2(np.maximum(stop - first, 1)).astype(int)
        return np.where(stop > first, np.maximum(table[level, first], table[level, stop - 2**level]), 0)

    return query


def best_of_each(owner: Array, item: Array, count: int, *costs: Array) -> Array:
    """For owners 0..count-1 the item of lowest cost (earlier costs decide first), or -1 without one."""
    order = np.lexsort((item, *costs[::-1], owner))
    owners, first = np.unique(owner[order], return_index=True)
    best = np.full(count, -1)
    best[owners] = item[order[first]]
    return best
