"""Which of a cell line's peak tracks gives the best sites for its loops."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...io import limits
from ...io.report import Report
from ...pairs.candidates import count_pairs
from ...pairs.enrichment import Enrichment, site_enrichment
from ...pairs.loops import Loops
from ...pairs.sites import site_axis, thin
from ...pairs.snapping import snap_loops
from ...study.inputs.annotations import BLACKLIST
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ...tracks.source import TrackSource

_MOST_BY_CHANCE = 0.75  # of moved anchors on a site; a track above it merely covers the genome


class TracksAsSites(Result):
    """A row for each peak track: `track`, `sites`, `candidates`, `loops_kept`, and the fields of `Enrichment`."""

    tracks = Part[pd.DataFrame]()


class _Inputs(NamedTuple):
    loops: Loops
    tracks: list[tuple[str, TrackSource]]
    blacklist: Annotation | None
    spans: tuple[int, int]


def peak_tracks(study: Study, cell: str) -> list[str]:
    """The tracks that can give sites, by name."""
    return sorted(name for name in study.tracks(cell) if study.track(cell, name).is_peaks(study))


@dataclass(frozen=True)
class SiteComparison(Task[Study, TracksAsSites]):
    """What each peak track would give as the cell line's sites."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: comparing the peak tracks as sites"

    def inputs(self, study: Study) -> _Inputs:
        tracks = [(name, study.track(self.cell, name)) for name in peak_tracks(study, self.cell)]
        spans = study.settings.min_span, study.settings.max_span
        return _Inputs(Loops(self.cell), tracks, BLACKLIST.task(study.spec), spans)

    def compute(self, study: Study) -> Entries:
        inputs, assembly = self.inputs(study), study.assembly
        loops = study.run(inputs.loops).loops
        blacklist = study.run(inputs.blacklist).rows if inputs.blacklist else None
        rows = []
        for name, source in inputs.tracks:
            sites = thin(source.peaks(study), assembly, blacklist)
            rows.append(
                {
                    "track": name,
                    "sites": len(sites),
                    "candidates": count_pairs(sites, assembly, *inputs.spans),
                    "loops_kept": len(snap_loops(loops, sites, assembly, inputs.spans, Report(name))),
                    **site_enrichment(loops, assembly, site_axis(sites, assembly))._asdict(),
                }
            )
        return [TracksAsSites.tracks(pd.DataFrame(rows))]


def best_sites(tracks: pd.DataFrame, more_than: int = 0) -> str | None:
    """Among the `TracksAsSites` that fit and keep more loops than this, the one that explains most anchors.

    Only the anchors that chance would leave without a site count, so that density alone gains nothing.
    """
    fits = [Enrichment(*row).verdict == "fits" for row in tracks[list(Enrichment._fields)].itertuples(index=False)]
    usable = tracks[
        pd.Series(fits, tracks.index)
        & (tracks["moved"] <= _MOST_BY_CHANCE)
        & (tracks["candidates"] <= limits.MAX_CANDIDATES)
        & (tracks["loops_kept"] > more_than)
    ]
    if usable.empty:
        return None
    explained = (usable["on_site"] - usable["moved"]) / (1 - usable["moved"])
    return str(usable["track"][explained.idxmax()])
