"""Features of the barriers in and around site pairs: where the next ones stand, and how many loops they end."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...genome.arrays import Array, range_maxima, running_total

# These constants were chosen by scores on the example's chr1, 6, 11 and 16.
_SHADOW_REACHES = (5_000, 12_000)  # a loop assay may credit a site's loops to a stronger site this near
_BARRIER_HOLDS = (0.15, 0.4)  # the least hold of a modest barrier, and of a firm one
_ANCHOR_MARGINS = (15_000, 50_000)  # sites this near an anchor back it up more than they block it
_FARTHEST_BARRIER = 400_000

_LEAST_COVER, _LEAST_WEIGHT = 1e-3, 1e-6  # these keep ratios and logarithms finite


class Twin(NamedTuple):
    """A feature of each site as a left anchor, and as a right anchor."""

    name: str
    as_left: Array
    as_right: Array


def _gaps(position: Array, is_barrier: Array) -> tuple[Array, Array]:
    """From each site to the barrier before it, and to the one after it."""
    barriers = np.r_[-np.inf, position[is_barrier], np.inf]
    before, after = barriers[barriers.searchsorted(position) - 1], barriers[barriers.searchsorted(position, "right")]
    return (position - before).clip(max=_FARTHEST_BARRIER), (after - position).clip(max=_FARTHEST_BARRIER)


class Barriers:
    """One chromosome's sites, with how well each holds as a left anchor and as a right anchor."""

    def __init__(self, position: Array, weight: Array, holds_left: Array, holds_right: Array, blocking: Array) -> None:
        """`blocking` is the running total of what the sites block."""
        self._position, self._weight, self._blocking = position, weight + _LEAST_WEIGHT, blocking
        self._holds_left, self._holds_right, self._weights = holds_left, holds_right, running_total(weight)
        self._margins = {margin: self._within(margin) for margin in _ANCHOR_MARGINS}

    def _within(self, reach: int) -> tuple[Array, Array]:
        position = self._position
        return position.searchsorted(position - reach), position.searchsorted(position + reach, "right")

    def of_sites(self, starting: Array, ending: Array) -> Iterator[Twin]:
        """`starting` and `ending` are each site's total extrusion score as a left and as a right anchor."""
        index, strongest = np.arange(len(self._position)), range_maxima(self._weight)
        for reach in _SHADOW_REACHES:
            first, stop = self._within(reach)
            shadow = np.maximum(strongest(first, index), strongest(index + 1, stop)) / self._weight
            yield Twin(f"strongest neighbour within {reach}", shadow, shadow)
        for least in _BARRIER_HOLDS:
            forward_before, forward_after = _gaps(self._position, self._holds_left > least)
            reverse_before, reverse_after = _gaps(self._position, self._holds_right > least)
            yield Twin(f"to same way {least} outside", forward_before, reverse_after)
            yield Twin(f"to same way {least} inside", forward_after, reverse_before)
            yield Twin(f"to other way {least} outside", reverse_before, forward_after)
            yield Twin(f"to other way {least} inside", reverse_after, forward_before)
        step = np.diff(np.log(running_total(starting - ending) + _LEAST_COVER))
        yield Twin("step in loops overhead", step, -step)

    def of_pairs(self, left: Array, right: Array) -> Iterator[tuple[str, Array]]:
        """The barriers between these sites."""
        for margin, (first, stop) in self._margins.items():
            core = self._blocking[first[right]] - self._blocking[stop[left]]
            yield f"blocking beyond {margin} of both", core.clip(min=0)
        between = self._weights[right] - self._weights[left + 1]
        yield "strength between", between
        yield "strength between over the anchors'", between / np.sqrt(self._weight[left] * self._weight[right])
