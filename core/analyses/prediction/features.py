"""Features of site pairs on one chromosome, after the picture of loop extrusion.

Cohesin runs outward until a site that points inward holds it. A pair is told by how well its two sites
hold, and by the sites between and beside them that compete. The genome has no preferred direction, so each
pair is seen from its stronger site: features come in twins, `first` and `second`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from .landscape import CTCF, motif_strand

_REACHES = (20_000, 100_000, 400_000)
_MOTIF_TRUST = 3.0  # log-odds that a motif adds to its strand
_DECAY_SPAN = 100_000
_PRIOR_DECAY = 0.2
REACH = max(_REACHES)
PRIOR_WEIGHT = 2.0  # of `PairFeatures.prior` beside the trees, in a model for other cell lines


def _running(values: Array) -> Array:
    return np.asarray(np.r_[0, np.cumsum(values, dtype=np.float64)])


def _range_max(values: Array) -> Callable[[Array, Array], Array]:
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


def occupancy(weight: Array) -> tuple[Array, Array]:
    """After Xi & Beer: the chance that each site is bound, and the running log-chance of passing the sites."""
    bound = weight / (weight + 8.5)
    return bound, _running(np.log1p(-bound))


def xi_beer(landscape: pd.DataFrame, left: Array, right: Array, strand: Array | None = None) -> Array:
    """The formula of Xi & Beer 2021, with its published constants; by default on the motifs' strands."""
    strand = motif_strand(landscape) if strand is None else strand
    bound, passing = occupancy(landscape["weight"].to_numpy())
    orientation = 3 ** ((strand[left] - strand[right] - 2) / 2)
    return np.asarray(bound[left] * bound[right] * orientation * np.exp(passing[right] - passing[left + 1]))


class _Side:
    """The sites as anchors of one side: as left anchors (direction +1, holding if they point right) or right."""

    def __init__(self, landscape: pd.DataFrame, holding: Array, forward: Array, direction: int) -> None:
        self.direction, self.landscape = direction, landscape
        self.inward = forward if direction > 0 else 1 - forward
        self.holds, self.opposes = holding * self.inward, holding * (1 - self.inward)
        self.blocking, self.strongest = _running(-np.log1p(-self.holds)), _range_max(self.holds)

    def of_sites(self, tracks: Sequence[str]) -> dict[str, Array]:
        sites, toward, away = self.landscape, *("forward", "reverse")[:: self.direction]
        position, index = sites["position"].to_numpy(), np.arange(len(sites))
        values = {
            name: sites[name].to_numpy()
            for name in ("rank", "weight", *(f"{k}:{t}" for t in tracks for k in ("at", "around")))
        }
        for kind in ("motif", "nearby"):
            values |= {
                f"{kind} inward": sites[f"{kind}_{toward}"].to_numpy(),
                f"{kind} outward": sites[f"{kind}_{away}"].to_numpy(),
            }
        values |= {"points inward": self.inward, "holds": self.holds, "opposes": self.opposes}
        same, opposite = _running(self.holds), _running(self.opposes)
        for reach in _REACHES:
            before = np.searchsorted(position, position - reach), index
            after = index + 1, np.searchsorted(position, position + reach, "right")
            for place, (first, stop) in zip(("outside", "inside"), (before, after)[:: self.direction], strict=True):
                values[f"same way {place} {reach}"] = same[stop] - same[first]
                values[f"other way {place} {reach}"] = opposite[stop] - opposite[first]
            values[f"share of {reach}"] = self.holds / (same[after[1]] - same[before[0]] + 1e-3)
        gaps = np.diff(position, prepend=position[0] - REACH, append=position[-1] + REACH).clip(max=REACH)
        values["gap outside"], values["gap inside"] = (gaps[:-1], gaps[1:])[:: self.direction]
        return values


class PairFeatures:
    """`left` and `right` are all the chromosome's candidate pairs, since a site's pairs compete."""

    def __init__(self, landscape: pd.DataFrame, left: Array, right: Array, tracks: Sequence[str]) -> None:
        self._ends = left, right
        self._position = landscape["position"].to_numpy()
        lean = landscape["lean"].to_numpy().clip(1e-4, 1 - 1e-4)
        forward = 1 / (1 + (1 - lean) / lean * np.exp(-_MOTIF_TRUST * motif_strand(landscape)))
        # Ranks, unlike heights, mean the same for every peak caller.
        rank = landscape["rank"].to_numpy()
        ctcf = next((landscape[f"at:{track}"].to_numpy() for track in tracks if track.upper() == CTCF), rank)
        holding = 0.8 * (0.7 * rank + 0.3 * ctcf) ** 2.5
        self._formula = np.log(xi_beer(landscape, left, right, 2 * forward - 1) + 1e-30)
        self.prior = self._formula - _PRIOR_DECAY * np.log(self._position[right] - self._position[left])
        self._sides = [_Side(landscape, holding, forward, direction) for direction in (1, -1)]
        self._blocking = self._sides[0].blocking + self._sides[1].blocking
        self._of_sites = [side.of_sites(tracks) for side in self._sides]
        self._between = {track: _running(landscape[f"around:{track}"].to_numpy()) for track in tracks}

    @cached_property
    def _extrusion(self) -> tuple[Array, list[tuple[Array, Array]]]:
        """Each pair's plain extrusion score, and per side each site's total and best over its pairs."""
        (left, right), count = self._ends, len(self._position)
        passed = self._blocking[right] - self._blocking[left + 1]
        decay = 1 + (self._position[right] - self._position[left]) / _DECAY_SPAN
        score = (
            self._sides[0].holds[left] * self._sides[1].holds[right] * np.exp(-0.7 * passed) / np.sqrt(decay) + 1e-12
        )
        rivals = []
        for end in self._ends:
            best = np.zeros(count)
            np.maximum.at(best, end, score)
            rivals.append((np.bincount(end, score, count), best))
        return score, rivals

    def _of_side(self, which: int, rows: Array) -> Iterator[tuple[str, Array]]:
        left, right = (end[rows] for end in self._ends)
        side, own = self._sides[which], (left, right)[which]
        score, (total, best) = self._extrusion[0][rows], self._extrusion[1][which]
        strongest = side.strongest(left + 1, right)
        yield "rivals between", side.blocking[right] - side.blocking[left + 1]
        yield "strongest rival between", strongest
        yield "lead over rivals between", side.holds[own] - strongest
        yield "share of its pairs", score / total[own]
        yield "against its best pair", score / best[own]
        yield "total of its pairs", total[own]

    def _shared(self, rows: Array) -> Iterator[tuple[str, Array]]:
        left, right = (end[rows] for end in self._ends)
        score, rivals = self._extrusion[0][rows], self._extrusion[1]
        yield "span", self._position[right] - self._position[left]
        yield "sites between", right - left - 1
        yield "blocking between", self._blocking[right] - self._blocking[left + 1]
        yield "both hold", self._sides[0].holds[left] * self._sides[1].holds[right]
        yield "extrusion", score
        yield "formula", self._formula[rows]
        yield "share of both sites' pairs", score / np.sqrt(rivals[0][0][left] * rivals[1][0][right])
        for track, running in self._between.items():
            yield f"between:{track}", (running[right] - running[left + 1]) / np.maximum(right - left - 1, 1)

    @property
    def names(self) -> list[str]:
        none = np.zeros(0, dtype=int)
        twins = [*self._of_sites[0], *(name for name, _ in self._of_side(0, none))]
        return [
            *(f"{side} {name}" for side in ("first", "second") for name in twins),
            *(n for n, _ in self._shared(none)),
        ]

    @cached_property
    def _site_table(self) -> Array:
        """The sites as left anchors, then as right anchors."""
        return np.vstack([np.column_stack(list(values.values())) for values in self._of_sites]).astype(np.float32)

    def matrix(self, rows: Array) -> Array:
        """(rows, features), in the order of `names`."""
        left, right = (end[rows] for end in self._ends)
        mirrored = self._sides[1].holds[right] > self._sides[0].holds[left]
        as_left, as_right = left, right + len(self._position)
        sides = [np.array([values for _, values in self._of_side(which, rows)], dtype=np.float32).T for which in (0, 1)]
        return np.hstack(
            [
                self._site_table[np.where(mirrored, as_right, as_left)],
                np.where(mirrored[:, None], sides[1], sides[0]),
                self._site_table[np.where(mirrored, as_left, as_right)],
                np.where(mirrored[:, None], sides[0], sides[1]),
                np.array([values for _, values in self._shared(rows)], dtype=np.float32).T,
            ]
        )
