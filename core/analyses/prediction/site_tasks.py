"""The stored landscapes of a cell line's sites."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...features.motifs import SiteMotifs, motifs_task
from ...pairs.sites import Sites, others_with_sites
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ...tracks.source import TrackSource
from .directions import pool_sites
from .landscape import describe_sites, from_format_1


def _in_present_terms(sites: pd.DataFrame) -> pd.DataFrame:
    return from_format_1(sites) if "lean" in sites else sites


class DescribedSites(Result):
    """A landscape, as the module `landscape` describes it."""

    sites = Part[pd.DataFrame](_in_present_terms)


class _Inputs(NamedTuple):
    sites: Sites
    tracks: list[tuple[str, TrackSource]]
    motifs: SiteMotifs | Annotation | None


@dataclass(frozen=True)
class Landscape(Task[Study, DescribedSites]):
    """From one cell line's files alone."""

    cell: str
    tracks: tuple[str, ...]

    def describe(self) -> str:
        return f"{self.cell}: describing the sites"

    def source(self, study: Study, track: str) -> TrackSource:
        """The files that one of its tracks is read from."""
        return study.track(self.cell, track)

    def inputs(self, study: Study) -> _Inputs:
        tracks = [(name, self.source(study, name)) for name in self.tracks]
        return _Inputs(Sites(self.cell), tracks, motifs_task(study, self.cell))

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        tracks = {name: study.opened(source) for name, source in inputs.tracks}
        peaks = {name: source.peaks(study) for name, source in inputs.tracks if source.is_peaks(study)}
        motifs = study.run(inputs.motifs).rows if inputs.motifs else None
        sites = study.run(inputs.sites).sites
        return [DescribedSites.sites(describe_sites(sites, study.assembly, tracks, peaks, motifs))]


@dataclass(frozen=True)
class PooledLandscape(Task[Study, DescribedSites]):
    """A `Landscape` that also draws on the peaks, never the loops, of the other cell lines."""

    landscape: Landscape

    def describe(self) -> str:
        return f"{self.landscape.cell}: the sites' directions from all cell lines"

    def inputs(self, study: Study) -> list[Landscape]:
        landscapes = [self.landscape]
        for cell in others_with_sites(study, self.landscape.cell):
            peak_tracks = [track for track in study.tracks(cell) if study.track(cell, track).is_peaks(study)]
            landscapes.append(Landscape(cell, tuple(peak_tracks)))
        return landscapes

    def compute(self, study: Study) -> Entries:
        landscape, *others = (study.run(task).sites for task in self.inputs(study))
        return [DescribedSites.sites(pool_sites(landscape, others, study.assembly))]
