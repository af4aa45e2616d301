"""Features of site pairs on one chromosome, after the picture of loop extrusion.

Cohesin runs outward until a site that points inward holds it. A pair is told by how well its two sites
hold, and by the sites between and beside them that compete. The genome has no preferred direction, so each
pair is seen from its stronger site: features come in twins, `first` and `second`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...genome.arrays import Array, range_maxima, running_total
from .barriers import Barriers, Twin
from .directions import doubted, motif_evidence
from .formula import FORMULA_VERSION, xi_beer
from .landscape import CTCF, motif_bits, motif_grade

FEATURES_VERSION = 1  # raise it when a feature of the same name gets other values

# All these constants were chosen by scores on the example's chr1, 6, 11 and 16.
_REACHES = (20_000, 100_000, 400_000)  # within which rival sites are summed
REACH = max(_REACHES)
_STRONGEST_HOLD = 0.8  # the chance that the best site stops cohesin
_COHESIN_SHARE, _CTCF_SHARE = 0.7, 0.3  # of a site's rank
_HOLD_STEEPNESS = 2.5  # weak sites hold far less than their rank
_BLOCKING_WEIGHT = 0.7  # sites between block less than their holds would say
_DECAY_SPAN = 100_000  # beyond it the extrusion score falls with the root of the span
_PRIOR_DECAY = 0.2  # the power of the span that divides the formula in the prior
PRIOR_WEIGHT = 2.0  # of `PairFeatures.prior` beside the trees, in a model for other cell lines

# These keep ratios and logarithms finite.
_LEAST_HOLDING, _LEAST_SCORE, _LEAST_FORMULA = 1e-3, 1e-12, 1e-30


def feature_methods() -> dict[str, object]:
    """For the `methods` of a task that computes these features."""
    return {"pair features": FEATURES_VERSION, "formula": FORMULA_VERSION}


class _Side:
    """The sites as left anchors, which hold if they point right, or as right anchors."""

    def __init__(self, landscape: pd.DataFrame, holding: Array, forward: Array, is_left: bool) -> None:
        self._landscape, self._is_left = landscape, is_left
        self.inward = forward if is_left else 1 - forward
        self.holds, self.opposes = holding * self.inward, holding * (1 - self.inward)
        self.blocking, self.strongest = running_total(-np.log1p(-self.holds)), range_maxima(self.holds)

    def of_sites(self, tracks: Sequence[str]) -> dict[str, Array]:
        """The features that depend on the site alone."""
        sites = self._landscape
        signals = [f"{place}:{track}" for track in tracks for place in ("at", "around")]
        values = {name: sites[name].to_numpy() for name in ("rank", "weight", *signals)}
        inward, outward = ("forward", "reverse") if self._is_left else ("reverse", "forward")
        for kind in ("motif", "nearby"):
            values[f"{kind} inward"] = motif_grade(sites[f"{kind}_{inward}"].to_numpy())
            values[f"{kind} outward"] = motif_grade(sites[f"{kind}_{outward}"].to_numpy())
        values |= {"points inward": self.inward, "holds": self.holds, "opposes": self.opposes}
        return values | self._neighbours(sites["position"].to_numpy())

    def _neighbours(self, position: Array) -> dict[str, Array]:
        values, index = {}, np.arange(len(position))
        same_way, other_way = running_total(self.holds), running_total(self.opposes)
        for reach in _REACHES:
            earliest = np.searchsorted(position, position - reach)
            beyond = np.searchsorted(position, position + reach, "right")
            before, after = (earliest, index), (index + 1, beyond)
            outside, inside = (before, after) if self._is_left else (after, before)
            for place, (first, stop) in (("outside", outside), ("inside", inside)):
                values[f"same way {place} {reach}"] = same_way[stop] - same_way[first]
                values[f"other way {place} {reach}"] = other_way[stop] - other_way[first]
            values[f"share of {reach}"] = self.holds / (same_way[beyond] - same_way[earliest] + _LEAST_HOLDING)
        gaps = np.diff(position, prepend=position[0] - REACH, append=position[-1] + REACH).clip(max=REACH)
        values["gap outside"], values["gap inside"] = (gaps[:-1], gaps[1:]) if self._is_left else (gaps[1:], gaps[:-1])
        return values


class _End(NamedTuple):
    """One end of all pairs: its `sites`, and each site's total and best extrusion score over its pairs."""

    side: _Side
    sites: Array
    total: Array
    best: Array

    @classmethod
    def of(cls, side: _Side, sites: Array, extrusion: Array) -> "_End":
        best = np.zeros(len(side.holds))
        np.maximum.at(best, sites, extrusion)
        return cls(side, sites, np.bincount(sites, extrusion, len(best)), best)


class PairFeatures:
    """`left` and `right` are the sites of all the chromosome's candidate pairs, since a site's pairs compete.

    `prior` is each pair's log-score by the extrusion formula, with the sites' inferred directions.
    """

    def __init__(self, landscape: pd.DataFrame, left: Array, right: Array, tracks: Sequence[str]) -> None:
        self._position = landscape["position"].to_numpy()
        by_shape = doubted(landscape["forward_probability"].to_numpy())
        forward = 1 / (1 + (1 - by_shape) / by_shape * np.exp(-motif_evidence(motif_bits(landscape))))
        # Ranks, unlike heights, mean the same for every peak caller.
        rank = landscape["rank"].to_numpy()
        ctcf = next((landscape[f"at:{track}"].to_numpy() for track in tracks if track.upper() == CTCF), rank)
        holding = _STRONGEST_HOLD * (_COHESIN_SHARE * rank + _CTCF_SHARE * ctcf) ** _HOLD_STEEPNESS
        as_left, as_right = (_Side(landscape, holding, forward, is_left) for is_left in (True, False))

        span = self._position[right] - self._position[left]
        self._formula = np.log(xi_beer(landscape, left, right, 2 * forward - 1) + _LEAST_FORMULA)
        self.prior: Array = self._formula - _PRIOR_DECAY * np.log(span)

        self._blocking = as_left.blocking + as_right.blocking
        passing = np.exp(-_BLOCKING_WEIGHT * (self._blocking[right] - self._blocking[left + 1]))
        both_hold = as_left.holds[left] * as_right.holds[right]
        self._extrusion = both_hold * passing / np.sqrt(1 + span / _DECAY_SPAN) + _LEAST_SCORE
        self._left, self._right = _End.of(as_left, left, self._extrusion), _End.of(as_right, right, self._extrusion)
        self._of_sites = [side.of_sites(tracks) for side in (as_left, as_right)]
        self._between = {track: running_total(landscape[f"around:{track}"].to_numpy()) for track in tracks}
        self._barriers = Barriers(
            self._position, landscape["weight"].to_numpy(), as_left.holds, as_right.holds, self._blocking
        )
        self._twins = list(self._barriers.of_sites(self._left.total, self._right.total))
        if "more_elsewhere" in landscape:
            elsewhere = rank + landscape["more_elsewhere"].to_numpy()
            self._twins.append(Twin("rank elsewhere", elsewhere, elsewhere))

    def _of_end(self, end: _End, rows: Array) -> Iterator[tuple[str, Array]]:
        left, right, site = self._left.sites[rows], self._right.sites[rows], end.sites[rows]
        strongest = end.side.strongest(left + 1, right)
        yield "rivals between", end.side.blocking[right] - end.side.blocking[left + 1]
        yield "strongest rival between", strongest
        yield "lead over rivals between", end.side.holds[site] - strongest
        yield "share of its pairs", self._extrusion[rows] / end.total[site]
        yield "against its best pair", self._extrusion[rows] / end.best[site]
        yield "total of its pairs", end.total[site]

    def _of_pair(self, rows: Array) -> Iterator[tuple[str, Array]]:
        left, right, extrusion = self._left.sites[rows], self._right.sites[rows], self._extrusion[rows]
        yield "span", self._position[right] - self._position[left]
        yield "sites between", right - left - 1
        yield "blocking between", self._blocking[right] - self._blocking[left + 1]
        yield "both hold", self._left.side.holds[left] * self._right.side.holds[right]
        yield "extrusion", extrusion
        yield "formula", self._formula[rows]
        yield "share of both sites' pairs", extrusion / np.sqrt(self._left.total[left] * self._right.total[right])
        for track, running in self._between.items():
            yield f"between:{track}", (running[right] - running[left + 1]) / np.maximum(right - left - 1, 1)

    def _of_barriers(self, rows: Array) -> Iterator[tuple[str, Array]]:
        yield from self._barriers.of_pairs(self._left.sites[rows], self._right.sites[rows])
        yield "prior", self.prior[rows]

    @cached_property
    def names(self) -> list[str]:
        """The matrix's columns. Those of format 1 come first, so that its models still score, and the prior last."""
        no_rows = np.zeros(0, dtype=int)
        of_ends = _of_both([*self._of_sites[0], *dict(self._of_end(self._left, no_rows))])
        twins = _of_both([twin.name for twin in self._twins])
        return [*of_ends, *dict(self._of_pair(no_rows)), *twins, *dict(self._of_barriers(no_rows))]

    @cached_property
    def _twin_table(self) -> Array:
        """Rows as in `_site_table`."""
        return np.column_stack([np.r_[twin.as_left, twin.as_right] for twin in self._twins]).astype(np.float32)

    @cached_property
    def _site_table(self) -> Array:
        """The sites as left anchors, then as right anchors."""
        return np.vstack([np.column_stack(list(values.values())) for values in self._of_sites]).astype(np.float32)

    def matrix(self, rows: Array) -> Array:
        """(rows, features)."""
        left, right = self._left.sites[rows], self._right.sites[rows]
        mirrored = self._right.side.holds[right] > self._left.side.holds[left]
        as_left, as_right = left, right + len(self._position)
        first, second = np.where(mirrored, as_right, as_left), np.where(mirrored, as_left, as_right)
        of_left, of_right = _columns(self._of_end(self._left, rows)), _columns(self._of_end(self._right, rows))
        return np.hstack(
            [
                self._site_table[first],
                np.where(mirrored[:, None], of_right, of_left),
                self._site_table[second],
                np.where(mirrored[:, None], of_left, of_right),
                _columns(self._of_pair(rows)),
                self._twin_table[first],
                self._twin_table[second],
                _columns(self._of_barriers(rows)),
            ]
        )


def _of_both(names: Sequence[str]) -> list[str]:
    return [f"{side} {name}" for side in ("first", "second") for name in names]


def _columns(features: Iterator[tuple[str, Array]]) -> Array:
    return np.array([values for _, values in features], dtype=np.float32).T


def by_chromosome(
    landscape: pd.DataFrame, pairs: pd.DataFrame, tracks: Sequence[str]
) -> Iterator[tuple[str, Array, PairFeatures]]:
    """Each chromosome with its rows of `pairs` and their features."""
    sites = landscape.groupby("chrom").indices
    for chrom, rows in pairs.groupby("chrom", observed=True).indices.items():
        left, right = (pairs[end].to_numpy()[rows] - sites[chrom][0] for end in ("left_site", "right_site"))
        yield chrom, rows, PairFeatures(landscape.iloc[sites[chrom]], left, right, tracks)
