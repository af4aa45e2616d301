"""Whether a cell line's loops are on the assembly of its tracks."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...pairs.enrichment import Enrichment, signal_enrichment, site_enrichment
from ...pairs.loops import LoopSource, loop_sources
from ...pairs.sites import Sites, has_peak_sites, site_axis, thin
from ...study.study import Study
from ...tracks.source import TrackSource

# Anchors of any loop assay lie on these peaks. Other tracks, such as repressive marks, can only speak for the loops.
_MARKING_GROUPS = ("architectural", "accessibility")


class FileFit(NamedTuple):
    """One loop file's `Enrichment`, and what its anchors were looked for on, such as "a peak of CTCF"."""

    place: str
    enrichment: Enrichment

    def __str__(self) -> str:
        return self.enrichment.evidence(self.place)


class FileFits(Result):
    """A row for each loop file: the `place`, and the fields of `Enrichment`."""

    files = Part[pd.DataFrame]()

    def each(self) -> list[FileFit]:
        """In the order of the files."""
        return [FileFit(place, Enrichment(*rest)) for place, *rest in self.files.itertuples(index=False)]


class _Witness(NamedTuple):
    name: str
    source: TrackSource
    can_refuse: bool


class _Inputs(NamedTuple):
    files: list[LoopSource]
    sites: Sites | None
    tracks: list[_Witness]


@dataclass(frozen=True)
class LoopFit(Task[Study, FileFits]):
    """Each loop file against the sites, or against the tracks where the sites are the loops' own anchors.

    It refuses loops that fit no track and miss peaks that mark anchors. `Candidates` refuses those that miss the sites.
    """

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: checking the loops' assembly"

    def inputs(self, study: Study) -> _Inputs:
        files = loop_sources(study, self.cell)
        if has_peak_sites(study, self.cell):
            return _Inputs(files, Sites(self.cell), [])
        tracks = []
        for name in study.tracks(self.cell):
            source = study.track(self.cell, name)
            tracks.append(_Witness(name, source, source.is_peaks(study) and study.group(name) in _MARKING_GROUPS))
        return _Inputs(files, None, tracks)

    def _on_track(self, study: Study, loops: pd.DataFrame, track: _Witness) -> FileFit:
        assembly = study.assembly
        if track.source.is_peaks(study):
            axis = site_axis(thin(track.source.peaks(study), assembly), assembly)
            return FileFit(f"a peak of {track.name}", site_enrichment(loops, assembly, axis))
        signal = study.signal(self.cell, track.name)
        return FileFit(f"high {track.name} signal", signal_enrichment(loops, assembly, signal, study.threads))

    def _on_tracks(self, study: Study, file: LoopSource, tracks: list[_Witness]) -> FileFit:
        loops, fits = study.run(file).loops, {}
        for track in tracks:
            fits[track] = self._on_track(study, loops, track)
            if fits[track].enrichment.verdict == "fits":
                return fits[track]
        for track, fit in fits.items():
            if study.assembly.checked and track.can_refuse and fit.enrichment.verdict == "mismatch":
                raise study.assembly.mismatch(f"{file.source(study)} (or {self.cell}'s {track.name} peaks)", str(fit))
        return fits[tracks[0]]

    def compute(self, study: Study) -> Entries:
        inputs, assembly = self.inputs(study), study.assembly
        if inputs.sites:
            axis = site_axis(study.run(inputs.sites).sites, assembly)
            fits = [FileFit("a site", site_enrichment(study.run(file).loops, assembly, axis)) for file in inputs.files]
        else:
            fits = [self._on_tracks(study, file, inputs.tracks) for file in inputs.files]
        return [FileFits.files(pd.DataFrame([{"place": fit.place, **fit.enrichment._asdict()} for fit in fits]))]
