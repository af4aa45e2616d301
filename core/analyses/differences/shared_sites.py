"""Two samples on the sites of both, as landscapes that differ only in their heights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...pairs.sites import site_axis, site_source, thin
from ...pairs.snapping import snap
from ...study.study import Study
from ...tracks.source import TrackSource
from ..prediction.landscape import site_signals
from .heights import Heights, scaled

SITES = "rank"  # the measure that is the height of the sites' own peaks
_PLACE = ["chrom", "position"]


def replicates(source: TrackSource) -> list[TrackSource]:
    """Each file as a track of its own. Two strands are one replicate."""
    return [source] if source.strands else [TrackSource((file,), False) for file in source.files]


def site_replicates(study: Study, cell: str) -> list[TrackSource]:
    """The peak files that give a cell line its sites."""
    source = site_source(study, cell)
    return replicates(source) if source else []


def counterparts(sites: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> Array:
    """For each site the row of the strongest of the others within 2 kb, or -1."""
    axis = site_axis(sites, assembly)
    return snap(axis, axis + 1, site_axis(others, assembly), others["strength"].to_numpy())


def at_own_summits(sites: pd.DataFrame, own: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """The sites, moved to a sample's own summits where it has one within 2 kb."""
    rows = counterparts(sites, own, assembly)
    return sites.assign(position=np.where(rows < 0, sites["position"], own["position"].to_numpy()[rows]))


def union_of(landscapes: Sequence[pd.DataFrame], assembly: Assembly) -> pd.DataFrame:
    """One landscape of all their sites. Of sites within 2 kb, the higher in rank gives the summit and direction."""
    rows = pd.concat(landscapes).sort_values("rank", ascending=False, kind="stable").drop_duplicates(_PLACE)
    kept = thin(pd.DataFrame({"chrom": rows["chrom"], "summit": rows["position"], "value": rows["rank"]}), assembly)
    return kept[_PLACE].merge(rows, "left", _PLACE)


def _on_covered_chromosomes(heights: Array, sites: pd.DataFrame) -> Array:
    """NaN where a file has nothing on a whole chromosome, which was more likely left out than emptied."""
    covered = pd.DataFrame(heights.T > 0).groupby(sites["chrom"].to_numpy()).transform("any")
    return np.where(covered.to_numpy().T, heights, np.nan)


def _measures(
    study: Study, cell: str, sites: pd.DataFrame, own: pd.DataFrame, tracks: Sequence[str]
) -> dict[str, Array]:
    """A sample's raw heights at the sites, as (files, sites) under the names of a landscape's columns."""
    found: dict[str, list[Array]] = {SITES: []}
    for source in site_replicates(study, cell):
        peaks = thin(source.peaks(study), study.assembly)
        found[SITES].append(np.r_[peaks["strength"], 0][counterparts(sites, peaks, study.assembly)])
    summits = at_own_summits(sites, own, study.assembly)
    for name in tracks:
        for source in replicates(study.track(cell, name)):
            track = source.open(study, [study.run(file) for file in source.files])
            for column, values in site_signals(name, track, summits).items():
                found.setdefault(column, []).append(values)
    return {column: _on_covered_chromosomes(np.array(files), sites) for column, files in found.items()}


@dataclass(frozen=True)
class SharedSites:
    """`heights` are named as the landscape's columns that they replace."""

    sites: pd.DataFrame
    heights: Mapping[str, Heights]

    @classmethod
    def of(cls, study: Study, landscapes: Mapping[str, pd.DataFrame], tracks: Sequence[str]) -> Self:
        """From the landscapes of two cell lines."""
        sites = union_of(list(landscapes.values()), study.assembly)
        first, second = (_measures(study, cell, sites, own, tracks) for cell, own in landscapes.items())
        return cls(sites, {column: Heights.of(first[column], second[column]) for column in first})

    def landscapes(self, factors: Mapping[str, float], firm: bool = False) -> list[pd.DataFrame]:
        """Each sample's. `factors` scale the second's columns; `firm` leaves out the differences within noise."""
        columns = {}
        for column, heights in self.heights.items():
            levels = scaled(heights.firm_levels if firm else heights.levels, factors.get(column, 1))
            columns[column] = heights.ranks(levels)
            if column == SITES:
                columns |= {"strength": levels, "weight": heights.weights(levels)}
        return [self.sites.assign(**{name: values[sample] for name, values in columns.items()}) for sample in (0, 1)]
