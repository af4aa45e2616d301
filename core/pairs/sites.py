"""Anchor sites. A table of sites has the columns chrom, position, strength and blacklisted, in genome order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engine.result import Parts
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array, best_of_each, covered, points_within
from ..genome.assembly import Assembly
from ..study.annotations import annotation
from ..study.study import Study
from ..tracks.opening import ReadTrackFile, TrackSource
from .loops import PADDING, Loops

DEFAULT_SITES = "RAD21"
OWN_ANCHORS = "has no peak file of anchor sites, so its sites are the loops' own anchors. Those give the labels away"


def thin(peaks: pd.DataFrame, assembly: Assembly, blacklist: pd.DataFrame | None = None) -> pd.DataFrame:
    """Going from the strongest summit to the weakest, each removes the others within 2 kb."""
    axis = assembly.linear(peaks["chrom"], peaks["summit"])
    order = np.argsort(axis, kind="stable")
    axis, strength = axis[order], peaks["value"].to_numpy()[order]
    first, stop = np.searchsorted(axis, axis - PADDING), np.searchsorted(axis, axis + PADDING, "right")
    kept = np.ones(len(axis), dtype=bool)
    crowded = np.flatnonzero(stop - first > 1)
    for site in crowded[np.argsort(-strength[crowded], kind="stable")].tolist():
        if kept[site]:
            kept[first[site] : stop[site]] = False
            kept[site] = True
    sites = peaks.iloc[order[kept]].rename(columns={"summit": "position", "value": "strength"})
    bounds = [] if blacklist is None else [assembly.linear(blacklist["chrom"], blacklist[c]) for c in ("start", "end")]
    listed = covered(axis[kept], *bounds) if bounds else False
    return sites[["chrom", "position", "strength"]].assign(blacklisted=listed).reset_index(drop=True)


def site_axis(sites: pd.DataFrame, assembly: Assembly) -> Array:
    return assembly.linear(sites["chrom"], sites["position"])


def relative_strength(sites: pd.DataFrame) -> Array:
    """Each site's strength over the mean, which sequencing depth does not change."""
    size = np.abs(sites["strength"].to_numpy())
    return np.asarray(size / (size.mean() or 1))


def snap(starts: Array, ends: Array, axis: Array, strength: Array) -> Array:
    """The strongest site within each anchor ± 2 kb (of equals, the nearest to its middle), or -1."""
    anchor, site = points_within(starts - PADDING, ends + PADDING, axis)
    distance = np.abs(axis[site] - (starts[anchor] + ends[anchor]) // 2)
    return best_of_each(anchor, site, len(starts), -strength[site], distance)


def site_source(study: Study, cell: str) -> TrackSource | None:
    """The peaks that give a cell line its sites; None where they come from its loops' own anchors."""
    line = study.line(cell)
    if line.sites is None:
        name = study.track_named(cell, DEFAULT_SITES)
        return study.track(cell, name) if name and study.track(cell, name).is_peaks(study) else None
    source = (
        study.track(cell, line.sites) if line.sites in line.tracks else TrackSource((ReadTrackFile(line.sites),), False)
    )
    if not source.is_peaks(study):
        raise InputError(f"cell_lines.{cell}.sites: {line.sites} is signal. Sites need a peak file.")
    return source


def has_peak_sites(study: Study, cell: str) -> bool:
    return site_source(study, cell) is not None


def require_peak_sites(study: Study, cell: str, feature: str) -> None:
    if not has_peak_sites(study, cell):
        raise InputError(f"{feature} is off: {cell} {OWN_ANCHORS}. Name a peak file as its `sites`.")


@dataclass(frozen=True)
class Sites(Task):
    """Part: `sites`."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: anchor sites"

    def inputs(self, study: Study) -> Any:
        source = site_source(study, self.cell)
        if source is None and not study.line(self.cell).loops:
            raise InputError(f"cell_lines.{self.cell} has neither loops nor RAD21 peaks. Give it `loops` or `sites`.")
        return [source or Loops(self.cell), annotation(study, "blacklist")]

    def compute(self, study: Study) -> Parts:
        source, blacklist = self.inputs(study)
        if isinstance(source, Loops):
            loops = study.run(source)["loops"]
            middles = [(loops[f"start{n}"] + loops[f"end{n}"]) // 2 for n in "12"]
            peaks = pd.concat([pd.DataFrame({"chrom": loops["chrom"], "summit": m, "value": 1.0}) for m in middles])
        else:
            peaks = source.peaks(study)
        return [("sites", thin(peaks, study.assembly, study.run(blacklist)["rows"] if blacklist else None))]
