"""Do loop anchors lie on sites more often than chance has it? On another assembly they hardly do."""

import math
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..tracks.base import Track, bin_windows
from .snapping import SNAP_REACH

Verdict = Literal["fits", "mismatch", "unclear"]

_CONTROL_SHIFT = 1_000_000  # far enough to leave any site, near enough to stay in like chromatin
# Odds ratios. If half of the anchors are made by a site, the ratio is above 2 however dense the sites and however
# wide the anchors. Real hg38 loops on hg19 sites stay below 2, and the weakest right pairing is above 4.
_CHANCE_ODDS, _FITTING_ODDS = 2.0, 3.0
_STANDARD_ERRORS = 2.5
_HIGH_SIGNAL_QUANTILE = 0.8  # of the moved anchors; signal above it stands in for a site


class Enrichment(NamedTuple):
    """The share of anchors on a site, the same for moved anchors, and the number of distinct anchors."""

    on_site: float
    moved: float
    anchors: int

    @property
    def verdict(self) -> Verdict:
        """By the odds ratio and its interval. It is unclear with few anchors, or if sites lie everywhere."""
        shares = (self.on_site, 1 - self.on_site, self.moved, 1 - self.moved)
        hits, misses, moved_hits, moved_misses = counts = [share * self.anchors + 0.5 for share in shares]  # Haldane
        odds = (hits / misses) / (moved_hits / moved_misses)
        margin = math.exp(_STANDARD_ERRORS * math.sqrt(sum(1 / count for count in counts)))
        if odds / margin > _CHANCE_ODDS:
            return "fits"
        if odds < _CHANCE_ODDS and odds * margin < _FITTING_ODDS:
            return "mismatch"
        return "unclear"

    def evidence(self, place: str = "a site") -> str:
        """The two shares in words."""
        return f"{self.on_site:.0%} of its anchors lie on {place}, against {self.moved:.0%} when moved by 1 Mb"


class _Anchors(NamedTuple):
    chroms: pd.Series
    edges: Array  # (anchors, 2), with the reach of snapping
    moved: Array

    @classmethod
    def of(cls, loops: pd.DataFrame, assembly: Assembly) -> "_Anchors":
        """Moved anchors wrap around, since beyond a chromosome's end they would always miss."""
        chroms = pd.concat([loops["chrom"].astype(str)] * 2, ignore_index=True)
        edges = np.concatenate([loops[[f"start{n}", f"end{n}"]].to_numpy(np.int64) for n in (1, 2)])
        lengths = chroms.map(assembly.sizes).to_numpy(np.int64)
        moved_starts = (edges[:, 0] + np.minimum(_CONTROL_SHIFT, lengths // 2)) % lengths
        edges = edges + np.array([-SNAP_REACH, SNAP_REACH])
        return cls(chroms, edges, edges + (moved_starts - SNAP_REACH - edges[:, 0])[:, None])

    def enrichment(self, on_site: Array, moved: Array) -> Enrichment:
        """Only chromosomes with any hit count: the track may not cover the others. Loops share anchors."""
        covered = self.chroms.isin(self.chroms[on_site | moved].unique()).to_numpy()
        if not covered.any():
            return Enrichment(0.0, 0.0, 0)
        places = pd.DataFrame({"chrom": self.chroms, "place": self.edges.sum(axis=1) // 2 // SNAP_REACH})
        distinct = len(places[covered].drop_duplicates())
        return Enrichment(float(on_site[covered].mean()), float(moved[covered].mean()), distinct)


def site_enrichment(loops: pd.DataFrame, assembly: Assembly, axis: Array) -> Enrichment:
    """Of the sites on this `site_axis`, within 2 kb of the anchors."""
    anchors = _Anchors.of(loops, assembly)
    origins = assembly.linear(anchors.chroms, 0)[:, None]
    on_site, moved = (np.less(*np.searchsorted(axis, origins + edges).T) for edges in (anchors.edges, anchors.moved))
    return anchors.enrichment(on_site, moved)


def signal_enrichment(loops: pd.DataFrame, assembly: Assembly, track: Track, threads: int = 1) -> Enrichment:
    """The same for a track without peaks, where an anchor with high mean signal counts as on a site."""
    anchors = _Anchors.of(loops, assembly)
    here, moved = (bin_windows(track, anchors.chroms, edges, threads)[:, 0] for edges in (anchors.edges, anchors.moved))
    covered = anchors.chroms.isin(anchors.chroms[(here != 0) | (moved != 0)].unique()).to_numpy()
    high = np.quantile(moved[covered], _HIGH_SIGNAL_QUANTILE) if covered.any() else 0
    return anchors.enrichment(covered & (here > high), covered & (moved > high))
