"""Anchor sites. A table of sites has the columns chrom, position, strength and blacklisted, in genome order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, Part, Result
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import covered
from ..study.inputs.annotations import BLACKLIST
from ..study.inputs.one_file import Annotation
from ..study.study import Study
from ..tracks.source import ReadTrackFile, TrackSource
from .loops import Loops

DEFAULT_SITES = "RAD21"
FALLBACK_SITES = "CTCF"  # only without loops: a cell line with loops and no RAD21 has their anchors as its sites
SITE_SPACING = 2000  # loop assays cannot tell two summits this close apart
OWN_ANCHORS = "has no peak file of anchor sites, so its sites are the loops' own anchors. Those give the labels away"
OWN_ANCHORS_TITLE = "re-pairing known anchors"


def thin(
    peaks: pd.DataFrame, assembly: Assembly, blacklist: pd.DataFrame | None = None, spacing: int = SITE_SPACING
) -> pd.DataFrame:
    """Going from the strongest summit to the weakest, each removes the others within `spacing`."""
    axis = assembly.linear(peaks["chrom"], peaks["summit"])
    order = np.argsort(axis, kind="stable")
    axis, strength = axis[order], peaks["value"].to_numpy()[order]
    first, stop = np.searchsorted(axis, axis - spacing), np.searchsorted(axis, axis + spacing, "right")
    kept = np.ones(len(axis), dtype=bool)
    crowded = np.flatnonzero(stop - first > 1)
    for site in crowded[np.argsort(-strength[crowded], kind="stable")].tolist():
        if kept[site]:
            kept[first[site] : stop[site]] = False
            kept[site] = True
    sites = peaks.iloc[order[kept]].rename(columns={"summit": "position", "value": "strength"})
    blacklisted = np.zeros(len(sites), dtype=bool)
    if blacklist is not None:
        starts, ends = (assembly.linear(blacklist["chrom"], blacklist[column]) for column in ("start", "end"))
        blacklisted = covered(axis[kept], starts, ends)
    return sites[["chrom", "position", "strength"]].assign(blacklisted=blacklisted).reset_index(drop=True)


def site_axis(sites: pd.DataFrame, assembly: Assembly) -> Array:
    """The sites' positions on one ascending axis."""
    return assembly.linear(sites["chrom"], sites["position"])


def relative_strength(sites: pd.DataFrame) -> Array:
    """Each site's strength over the mean, which sequencing depth does not change."""
    size = np.abs(sites["strength"].to_numpy())
    return np.asarray(size / (size.mean() or 1))


def site_track(study: Study, cell: str) -> str | None:
    """The track that gives a cell line its sites, if one does."""
    line = study.line(cell)
    if line.sites is not None:
        return line.sites if line.sites in line.tracks else None
    for assay in (DEFAULT_SITES,) if line.has_loops else (DEFAULT_SITES, FALLBACK_SITES):
        name = next((track for track in line.tracks if track.upper() == assay), None)
        if name and study.track(cell, name).is_peaks(study):
            return name
    return None


def site_source(study: Study, cell: str) -> TrackSource | None:
    """The peaks that give a cell line its sites; None where they come from its loops' own anchors."""
    line, track = study.line(cell), site_track(study, cell)
    if track:
        source = study.track(cell, track)
    elif line.sites:
        source = TrackSource((ReadTrackFile(line.sites),), False)
    else:
        return None
    if not source.is_peaks(study):
        raise InputError(f"cell_lines.{cell}.sites: {line.sites} is signal. Sites need a peak file.")
    return source


def has_peak_sites(study: Study, cell: str) -> bool:
    """Whether the cell line's sites are independent of its loops."""
    return site_source(study, cell) is not None


def has_sites(study: Study, cell: str) -> bool:
    """Whether the cell line has sites at all, from peaks or from its loops."""
    return study.line(cell).has_loops or has_peak_sites(study, cell)


def require_sites(study: Study, cell: str) -> None:
    """Refuses a cell line that has nothing to take sites from."""
    if not has_sites(study, cell):
        raise InputError(
            f"cell_lines.{cell} has neither loops nor RAD21 or CTCF peaks. Add a narrowPeak file as the track CTCF or "
            "RAD21, or name another peak file as its `sites`. If you have only signal or reads, call peaks from them "
            "first, as with MACS."
        )


def require_peak_sites(study: Study, cell: str, feature: str) -> None:
    """Refuses a feature that the loops' own anchors would make look better than it is."""
    require_sites(study, cell)
    if not has_peak_sites(study, cell):
        raise InputError(f"{feature} is off: {cell} {OWN_ANCHORS}. Name a peak file as its `sites`.")


def others_with_sites(study: Study, cell: str) -> list[str]:
    """The other cell lines whose sites come from peaks."""
    return [other for other in study.cells if other != cell and has_peak_sites(study, other)]


class SiteTable(Result):
    """A cell line's sites."""

    sites = Part[pd.DataFrame]()


class _Inputs(NamedTuple):
    source: TrackSource | Loops
    blacklist: Annotation | None


@dataclass(frozen=True)
class Sites(Task[Study, SiteTable]):
    """The thinned summits of the anchor peaks, or without those the midpoints of the loops' anchors."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: anchor sites"

    def inputs(self, study: Study) -> _Inputs:
        require_sites(study, self.cell)
        return _Inputs(site_source(study, self.cell) or Loops(self.cell), BLACKLIST.task(study.spec))

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        if isinstance(inputs.source, Loops):
            loops = study.run(inputs.source).loops
            middles = [(loops[f"start{n}"] + loops[f"end{n}"]) // 2 for n in "12"]
            peaks = pd.concat(pd.DataFrame({"chrom": loops["chrom"], "summit": at, "value": 1.0}) for at in middles)
        else:
            peaks = inputs.source.peaks(study)
        blacklist = study.run(inputs.blacklist).rows if inputs.blacklist else None
        return [SiteTable.sites(thin(peaks, study.assembly, blacklist))]
