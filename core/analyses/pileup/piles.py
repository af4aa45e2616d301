"""The mean observed over expected around loops, a chromosome at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...io.contacts import ContactMap
from ...io.map_files import Pixels
from ...io.report import Report
from .enrichment import STRETCH, Ratio, by_anchors, enrichment
from .windows import SKIPPED_DIAGONALS, Windows, anchor_bins, around

_USUAL_RESOLUTION, _USUAL_FLANK, _USUAL_FLANK_BINS = 10_000, 50_000, 5
_FEWEST_FLANK_BINS, _MOST_FLANK_BINS = 2, 200
_RICHNESS_REACH = 1_000_000  # a bin's richness counts its contacts up to this distance
_PIXELS_AT_ONCE = 1_000_000
_TOO_SHORT = "too near the diagonal"
_COLUMNS = ["stretch", "centre", "corners", "centre_by_anchors", "corners_by_anchors"]


@dataclass(frozen=True)
class Grid:
    """Which of a map's matrices is piled up, and how far to each side, in bp."""

    resolution: int
    flank: int
    balanced: bool

    @classmethod
    def of(
        cls, contacts: ContactMap, resolution: int | None = None, flank: int | None = None, balance: bool | None = None
    ) -> Self:
        """What is not given follows from the map. The flank is rounded up to whole bins."""
        if resolution is None:
            multiples = (size * max(1, round(_USUAL_RESOLUTION / size)) for size in contacts.resolutions)
            resolution = min(multiples, key=lambda size: abs(size - _USUAL_RESOLUTION))
        has_weights = contacts.can_balance(resolution)  # refuses a resolution that the map cannot give
        if flank is None:
            flank = min(max(_USUAL_FLANK, _USUAL_FLANK_BINS * resolution), _MOST_FLANK_BINS * resolution)
        bins = -(-flank // resolution)
        if not _FEWEST_FLANK_BINS <= bins <= _MOST_FLANK_BINS:
            raise InputError(
                f"With bins of {resolution:,} bp the flank must be from {_FEWEST_FLANK_BINS * resolution:,} to "
                f"{_MOST_FLANK_BINS * resolution:,} bp, not {flank:,}."
            )
        return cls(resolution, bins * resolution, has_weights if balance is None else balance)

    @property
    def flank_bins(self) -> int:
        """The window has twice as many and one along each side."""
        return self.flank // self.resolution

    @property
    def shortest_bins(self) -> int:
        """The span from which a loop's whole window is clear of the diagonal."""
        return 2 * self.flank_bins + SKIPPED_DIAGONALS

    @property
    def reach_bins(self) -> int:
        """How far from a bin its contacts count towards its richness."""
        return max(_RICHNESS_REACH // self.resolution, self.shortest_bins)

    def corners(self) -> Array:
        """Whether each pixel of a window is over half the flank from both anchors."""
        outer = np.abs(np.arange(-self.flank_bins, self.flank_bins + 1)) > self.flank_bins // 2
        return np.outer(outer, outer)

    def __str__(self) -> str:
        return f"{'balanced' if self.balanced else 'unbalanced'} map in bins of {self.resolution / 1000:g} kb"


@dataclass(frozen=True)
class Pile:
    """`matrix` runs down the left anchor and across the right. `loops` is the table that `enrichment` describes."""

    grid: Grid
    matrix: Array
    loops: pd.DataFrame
    report: Report

    @property
    def enrichment(self) -> Ratio:
        """The centre over the corners."""
        return enrichment(self.loops)

    def table(self) -> pd.DataFrame:
        """The matrix, with the offsets from the anchors in bp as its index and columns."""
        offsets = np.arange(-self.grid.flank, self.grid.flank + 1, self.grid.resolution)
        return pd.DataFrame(self.matrix, pd.Index(offsets, name="offset"), offsets)

    def figures(self) -> dict[str, float]:
        """The numbers that sum it up."""
        found = self.enrichment
        return {
            "enrichment": found.value,
            "low": found.low,
            "high": found.high,
            "centre": float(self.loops["centre"].mean()),
            "by_anchors": by_anchors(self.loops).value,
            "loops": len(self.loops),
            "left_out": sum(self.report.dropped.values()),
            "resolution": self.grid.resolution,
            "flank": self.grid.flank,
            "balanced": self.grid.balanced,
        }

    def _coarseness(self) -> str:
        """A sentence if most loops were too short."""
        if 2 * self.report.dropped.get(_TOO_SHORT, 0) <= len(self.loops) + sum(self.report.dropped.values()):
            return ""
        return (
            f"The map is too coarse for {'most of ' if len(self.loops) else ''}these loops: with bins of "
            f"{self.grid.resolution:,} bp and a flank of {self.grid.flank:,} bp, a loop must span "
            f"{self.grid.shortest_bins * self.grid.resolution:,} bp. Use finer bins or a smaller flank."
        )

    def why_empty(self) -> str:
        """For a pile without any loop."""
        losses = f": dropped {self.report.losses}" if self.report.dropped else ""
        return f"No loop can be piled up{losses}. {self._coarseness()}".strip()

    def __str__(self) -> str:
        figures = self.figures()
        found = (
            f"Central enrichment: {self.enrichment}, the centre over the four corners. The anchors' richness in "
            f"contacts alone would give {figures['by_anchors']:.2f}. Observed over expected at the centre is "
            f"{figures['centre']:.2f}."
        )
        if np.isnan(figures["enrichment"]):
            found = "The corners hold no contact, so there is no central enrichment. Use larger bins or more loops."
        return "\n".join(filter(None, [str(self.report), self._coarseness(), found]))


class _Heap:
    """A pile in the making."""

    def __init__(self, grid: Grid, report: Report) -> None:
        self.grid, self.report, self._corners = grid, report, grid.corners()
        self._sums, self._counts = np.zeros(self._corners.shape), np.zeros(self._corners.shape, int)
        self._loops = [np.zeros((0, len(_COLUMNS)))]

    def keep(self, bins: Array, wanted: Array, otherwise: str) -> Array:
        self.report.count(otherwise, int(np.sum(~wanted)))
        return np.asarray(bins[wanted])

    def add(self, windows: Windows, richness: Array, bins: Array, chrom_start: int) -> None:
        middle = self.grid.flank_bins
        ratios = windows.ratios(*bins.T)
        known = ~np.isnan(ratios)
        in_corners = known & self._corners
        corner_pixels = in_corners.sum(axis=(1, 2))
        usable = known[:, middle, middle] & (2 * corner_pixels >= self._corners.sum())
        left, right = self.keep(bins, usable, "on masked or empty bins").T
        ratios, known, in_corners = np.nan_to_num(ratios[usable], copy=False), known[usable], in_corners[usable]
        self._sums += ratios.sum(axis=0)
        self._counts += known.sum(axis=0)
        down, across = richness[around(left, middle)], richness[around(right, middle)]
        columns = (
            (chrom_start + left * self.grid.resolution) // STRETCH,
            ratios[:, middle, middle],
            ratios[:, self._corners].sum(axis=1) / corner_pixels[usable],
            richness[left] * richness[right],
            np.einsum("li,lij,lj->l", down, in_corners, across) / corner_pixels[usable],
        )
        self._loops.append(np.column_stack(columns))

    def pile(self) -> Pile:
        loops = pd.DataFrame(np.concatenate(self._loops), columns=_COLUMNS).astype({"stretch": int})
        self.report.kept = len(loops)
        matrix = np.divide(self._sums, self._counts, out=np.full(self._sums.shape, np.nan), where=self._counts > 0)
        return Pile(self.grid, matrix, loops, self.report)


def _read_windows(contacts: ContactMap, chrom: str, grid: Grid, bins: Array) -> Windows:
    """Far from the diagonal it keeps only the rows and columns of the loops, so that one long loop costs no memory."""
    spans, flank = bins[:, 1] - bins[:, 0], grid.flank_bins
    distance = max(int(spans.max()) + 2 * flank, grid.reach_bins) * grid.resolution
    valid = contacts.valid(chrom, grid.resolution, grid.balanced)
    far = bins[spans + 2 * flank > grid.reach_bins]
    in_rows, in_columns = (np.isin(np.arange(len(valid)), around(ends, flank)) for ends in far.T)
    kept = []
    for rows, columns, values in contacts.pieces(chrom, grid.resolution, distance, grid.balanced):
        wanted = (columns - rows <= grid.reach_bins) | (in_rows[rows] & in_columns[columns])
        kept.append(Pixels(rows[wanted], columns[wanted], values[wanted]))
    pixels = Pixels(*map(np.concatenate, zip(*kept, strict=True)))
    return Windows(pixels, valid, contacts.expected(chrom, grid.resolution, grid.balanced, distance), flank)


def _add_chromosome(
    contacts: ContactMap, assembly: Assembly, chrom: str, grid: Grid, sets: Mapping[_Heap, Array]
) -> None:
    """`sets` has the `anchor_bins` of each heap's loops."""
    last_bin, flank = (assembly.sizes[chrom] - 1) // grid.resolution, grid.flank_bins
    inside = {}
    for heap, bins in sets.items():
        long = heap.keep(bins, bins[:, 1] - bins[:, 0] >= grid.shortest_bins, _TOO_SHORT)
        clear = (long[:, 0] >= flank) & (long[:, 1] + flank <= last_bin)
        inside[heap] = heap.keep(long, clear, "too near a chromosome's end")
    all_bins = np.concatenate(list(inside.values()))
    if not len(all_bins):
        return
    windows = _read_windows(contacts, chrom, grid, all_bins)
    richness, at_once = windows.richness(grid.reach_bins), max(1, _PIXELS_AT_ONCE // (2 * flank + 1) ** 2)
    chrom_start = int(assembly.linear(pd.Series([chrom]), 0)[0])
    for heap, bins in inside.items():
        for first in range(0, len(bins), at_once):
            heap.add(windows, richness, bins[first : first + at_once], chrom_start)


def pile_up(contacts: ContactMap, assembly: Assembly, sets: Mapping[str, pd.DataFrame], grid: Grid) -> dict[str, Pile]:
    """A pile for each table of loops, in one pass over the map. Its report counts the loops that were left out."""
    heaps = {name: _Heap(grid, Report("Pile-up", str(grid))) for name in sets}
    by_chrom: dict[str, dict[_Heap, Array]] = {}
    for name, loops in sets.items():
        for chrom, rows in loops.groupby("chrom", observed=True):
            if chrom in contacts.chromosomes:
                by_chrom.setdefault(str(chrom), {})[heaps[name]] = anchor_bins(rows, grid.resolution)
            else:
                heaps[name].report.count("on chromosomes that the map lacks", len(rows))
    for chrom in sorted(by_chrom):
        _add_chromosome(contacts, assembly, chrom, grid, by_chrom[chrom])
    return {name: heap.pile() for name, heap in heaps.items()}
