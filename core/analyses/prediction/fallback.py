"""The shipped model as a step of a study, for the cell lines that have no loops to learn from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...errors import InputError
from ...pairs.sites import has_peak_sites, site_source, site_track
from ...study.inputs.annotations import MOTIFS
from ...study.inputs.genome import GENOME
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ...tracks.source import TrackSource
from .features import feature_methods
from .landscape import CTCF
from .model import PairTrees, Scorer
from .shipped import (
    TRACKS,
    chromosomes_with_motifs,
    model_digest,
    recipe_of,
    require_heights,
    require_one_assembly,
    shipped_scorer,
)
from .site_tasks import Landscape


def _site_assay(study: Study, cell: str) -> str:
    """Whose peaks the sites are. A file of sites is taken for the peaks of the RAD21, or else the CTCF, track."""
    named = site_track(study, cell) or next((name for name in reversed(TRACKS) if study.track_named(cell, name)), "")
    return named.upper()


def _peaks_of(study: Study, cell: str, assay: str) -> TrackSource | None:
    if study.track_named(cell, assay) and study.track(cell, assay).is_peaks(study):
        return study.track(cell, assay)
    return site_source(study, cell) if assay == _site_assay(study, cell) else None


@dataclass(frozen=True)
class PeakLandscape(Landscape):
    """The shipped models learnt from peaks, so where a track is signal its file of sites stands in for it."""

    def source(self, study: Study, track: str) -> TrackSource:
        return _peaks_of(study, self.cell, track) or super().source(study, track)


class MotifCoverage(Result):
    """Where the model with motifs applies."""

    chromosomes = Part[list[str]]()


class _Inputs(NamedTuple):
    tracks: list[str]
    genome: Annotation | None
    motifs: Annotation | None


@dataclass(frozen=True)
class ShippedModel(Task[Study, MotifCoverage]):
    """It stands in for a `GenomeModel`. Nothing is trained: the step only finds the chromosomes that have motifs."""

    for_others: ClassVar[bool] = True

    tracks: tuple[str, ...]  # of `TRACKS`, spelt as there

    @property
    def cells(self) -> tuple[str, ...]:
        """The cell lines that it was trained on, which are none of the study's."""
        return tuple(recipe_of(self.tracks, with_motifs=False)["trained_on"])

    def landscape(self, cell: str) -> Landscape:
        """The cell line's sites, from its own files alone."""
        return PeakLandscape(cell, self.tracks)

    def describe(self) -> str:
        return f"The shipped model for {' + '.join(self.tracks)}"

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(list(self.tracks), GENOME.task(study.spec), MOTIFS.task(study.spec))

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"shipped model": model_digest(self.tracks), **PairTrees.methods(), **feature_methods()}

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        sequenced = study.run(inputs.genome).rows["chrom"].tolist() if inputs.genome else []
        listed = study.run(inputs.motifs).rows if inputs.motifs else None
        return [MotifCoverage.chromosomes(chromosomes_with_motifs(sequenced, listed))]

    def require_usable(self, study: Study, cell: str) -> None:
        """Refuses a cell line whose peaks have no heights, or do not fit each other or the motifs."""
        landscape = self.landscape(cell)
        try:
            require_heights({name: source.peaks(study) for name, source in landscape.inputs(study).tracks})
            require_one_assembly(study.run(landscape).sites, self.tracks, study.run(self).chromosomes, study.assembly)
        except InputError as error:
            raise InputError(f"{cell}: {error}") from error

    def scorer(self, study: Study, trained: Result, chrom: str) -> Scorer:
        """The model with motifs or the one without, as the chromosome allows. `trained` is this step's result."""
        return shipped_scorer(self.tracks, chrom in MotifCoverage(trained.archive).chromosomes, study.threads)


def shipped_tracks(study: Study, cell: str) -> tuple[str, ...]:
    """Those of the cell line's tracks that a shipped model can use. There are none without sites from peaks."""
    if not has_peak_sites(study, cell):
        return ()
    if _site_assay(study, cell) == CTCF:  # the models with RAD21 expect its peaks as the sites
        return (CTCF,)
    return tuple(name for name in TRACKS if _peaks_of(study, cell, name))


def shipped_model(study: Study, cell: str, chosen: tuple[str, ...] = ()) -> ShippedModel:
    """The one for the cell line's peaks, or for the `chosen` ones among them."""
    usable = shipped_tracks(study, cell)
    if not usable:
        raise InputError(
            f"No loops can be predicted in {cell}: no cell line with loops can teach it, and the shipped model needs "
            "CTCF or RAD21 peaks. Add a narrowPeak file as the track CTCF or RAD21. If you have only signal or reads, "
            "call peaks from them first, as with MACS."
        )
    unusable = [name for name in chosen if name.upper() not in usable]
    if unusable:
        raise InputError(f"In {cell} the shipped model can use {' and '.join(usable)}, not {', '.join(unusable)}.")
    return ShippedModel(tuple(name for name in usable if not chosen or name in map(str.upper, chosen)))
