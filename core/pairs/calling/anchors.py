"""Loops between peaks: two anchors that share more read pairs than their coverage and their distance explain."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array, running_total
from ...genome.assembly import Assembly
from ...genome.intervals import merged
from .clusters import FEWEST_PAIRS, MODEL_ERROR, TILE, false_discovery_rates
from .collisions import Collisions
from .contacts import Contacts, ReadPairs
from .density_peaks import Tiles
from .hypergeometric import chance_of_sharing

SUMMIT_REACH = 2500  # bases: a ligated end lies up to a few restriction fragments from the bound site
MAX_SPAN = 2_000_000  # few loops are longer, and each further test makes all the others stricter

_SURROUNDINGS = 20_000 // TILE
_PRIOR_PAIRS = 5  # added to the observed and the expected surroundings, so that a few stray pairs change little
_CLEAR_ENRICHMENT = 5  # more than a domain explains, so such pairs are no part of their neighbours' background


class Anchors(NamedTuple):
    """One chromosome's anchors, in order and apart. Positions count tiles."""

    start: Array
    stop: Array

    @classmethod
    def around(cls, peaks: pd.DataFrame) -> "Anchors":
        """Each peak, widened to 2.5 kb on either side of its summit. Those that then touch are one anchor."""
        start = np.minimum(peaks["start"], peaks["summit"] - SUMMIT_REACH).clip(lower=0)
        stop = np.maximum(peaks["end"], peaks["summit"] + SUMMIT_REACH)
        return cls(*merged(*((edge.to_numpy(np.int64) + TILE // 2) // TILE for edge in (start, stop))))

    def at(self, tiles: Array) -> Array:
        """The anchor that holds each tile, or -1."""
        anchor = np.searchsorted(self.start, tiles, "right") - 1
        return np.asarray(np.where(tiles < self.stop[anchor], anchor, -1))

    def ends_inside(self, tiles: Tiles) -> Array:
        """The number of reads in each."""
        length = max(self.stop[-1], tiles.columns.max() + 1)
        left, right = (np.bincount(side, tiles.pairs, length) for side in (tiles.rows, tiles.columns))
        before = running_total(left + right)
        return np.asarray(before[self.stop] - before[self.start])

    def partners(self, min_span: int, max_span: int) -> tuple[Array, Array]:
        """For each, the range of later anchors that it is tested with.

        The gap between them is at least `min_span`, so that none of their pairs was dropped as a self-ligation.
        """
        first = np.searchsorted(self.start * TILE, self.stop * TILE + min_span)
        stop = np.searchsorted(self.start * TILE, self.stop * TILE + max_span, "right")
        return first, np.maximum(first, stop)


def _expected_pairs(chance: Collisions, anchors: Anchors, left: Array, right: Array) -> Array:
    """The model's sum over all tiles between two anchors. `left` is sorted."""
    expected = np.empty(len(left))
    lefts, firsts = np.unique(left, return_index=True)
    for anchor, rows in zip(lefts, np.split(np.arange(len(left)), firsts)[1:], strict=True):
        start = anchors.start[anchor]
        coverage = chance.coverage[start : anchors.stop[right[rows]].max()]
        reached = np.convolve(chance.coverage[start : anchors.stop[anchor]], chance.decay[: len(coverage)])
        before = running_total(reached[: len(coverage)] * coverage)
        near, far = (np.minimum(edge[right[rows]] - start, len(coverage)) for edge in anchors)
        expected[rows] = before[far] - before[near]
    return expected


def p_values(strength: Array, expected: Array, left_ends: Array, right_ends: Array) -> Array:
    """The hypergeometric chance of so many pairs, given the reads in each anchor.

    The plain test draws them from all reads, as if distance did not matter. Here they are drawn from as many as give
    the expected number of pairs: few for near anchors, and many for far ones.
    """
    total = np.round(left_ends * right_ends / (MODEL_ERROR * expected))
    return chance_of_sharing(strength, np.maximum(total, left_ends + right_ends - strength), left_ends, right_ends)


def _local_excess(anchors: Anchors, left: Array, right: Array, background: Tiles, chance: Collisions) -> Array:
    """How many times fuller than the model the fullest of the four corners around two anchors is; at least 1."""
    sides = (anchors.start, range(-_SURROUNDINGS, 0)), (anchors.stop, range(_SURROUNDINGS))
    excess = np.ones(len(left))
    for (row_edge, rows), (column_edge, columns) in product(sides, sides):
        corners = Tiles.of(row_edge[left], np.minimum(column_edge[right], len(chance.coverage)), 1)
        observed, expected = (each.pairs_around(corners, rows, columns) for each in (background, chance))
        excess = np.maximum(excess, (observed + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS))
    return excess


def tested_anchors(
    contacts: Contacts, anchors: Anchors, min_span: int, max_span: int, largest_p: float
) -> tuple[pd.DataFrame, int]:
    """One chromosome's anchor pairs that may reach `largest_p`, and the number that could have been tested."""
    tiles = Tiles.of(*contacts, TILE)
    ends = anchors.ends_inside(tiles)
    anchors, ends = Anchors(*(edge[ends > 0] for edge in anchors)), ends[ends > 0]
    if not len(ends):
        return pd.DataFrame(), 0
    first, stop = anchors.partners(min_span, max_span)

    left, right = anchors.at(tiles.rows), anchors.at(tiles.columns)
    between = np.flatnonzero((left >= 0) & (right >= first[left]) & (right < stop[left]))
    keys, joins = np.unique(left[between] * len(ends) + right[between], return_inverse=True)
    strength = np.bincount(joins, tiles.pairs[between]).astype(int)
    counted = np.flatnonzero(strength >= FEWEST_PAIRS)
    left, right = np.divmod(keys[counted], len(ends))
    strength = strength[counted]

    chance = Collisions.fit(tiles)
    expected = _expected_pairs(chance, anchors, left, right)
    background = np.ones(len(tiles.keys), dtype=bool)
    background[between[np.isin(joins, counted[strength >= _CLEAR_ENRICHMENT * expected])]] = False

    # The surroundings can only raise a p-value, so those that are too large already need no look at them.
    promising = p_values(strength, expected, ends[left], ends[right]) <= largest_p
    left, right, strength, expected = (each[promising] for each in (left, right, strength, expected))
    expected *= _local_excess(anchors, left, right, tiles.subset(background), chance)
    table = {
        "start1": anchors.start[left] * TILE,
        "end1": anchors.stop[left] * TILE,
        "start2": anchors.start[right] * TILE,
        "end2": anchors.stop[right] * TILE,
        "strength": strength,
        "expected": expected,
        "p": p_values(strength, expected, ends[left], ends[right]),
    }
    return pd.DataFrame(table), int((stop - first).sum())


def anchor_loops(
    pairs: ReadPairs, assembly: Assembly, peaks: pd.DataFrame, max_fdr: float, max_span: int = MAX_SPAN
) -> pd.DataFrame:
    """The anchor pairs within `max_fdr`, by position, in the columns of `cluster_loops`.

    The FDR is over every two anchors that have reads and lie within `max_span`, whether or not they share a pair.
    """
    tables, tests = [], 0
    for chrom, on_chrom in peaks.groupby("chrom"):
        if chrom in pairs.chromosomes:
            contacts, anchors = pairs.chromosomes[str(chrom)], Anchors.around(on_chrom)
            table, testable = tested_anchors(contacts, anchors, pairs.min_span, max_span, max_fdr)
            if testable:
                table.insert(0, "chrom", chrom)
                tables.append(table.assign(end2=table["end2"].clip(upper=assembly.sizes[str(chrom)])))
                tests += testable
    if not tests:
        raise InputError(
            f"No two peaks that hold reads lie {pairs.min_span:,} to {max_span:,} bp apart, so there is nothing to "
            "test. Check that the peaks are on the pairs' chromosomes, or call loops without peaks."
        )
    loops = pd.concat(tables, ignore_index=True)
    loops["fdr"] = false_discovery_rates(loops["p"].to_numpy(), tests)
    return loops[loops["fdr"] <= max_fdr].reset_index(drop=True)


def peak_enrichment(pairs: ReadPairs, peaks: pd.DataFrame) -> float:
    """The reads in the anchors over those in the same stretches moved 20 kb along: 1 for unrelated peaks."""
    shift = _SURROUNDINGS * TILE
    inside = np.zeros(2)
    for chrom, on_chrom in peaks.groupby("chrom"):
        if chrom in pairs.chromosomes:
            start, stop = (edge * TILE + np.array([[0], [shift]]) for edge in Anchors.around(on_chrom))
            left = pairs.chromosomes[str(chrom)].left
            inside += (np.searchsorted(left, stop) - np.searchsorted(left, start)).sum(axis=1)
    return float(inside[0] / max(inside[1], 1))
