"""Loops that one cell line has and another lacks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part, Result
from ...engine.task import Task
from ...errors import InputError
from ...pairs.candidates import Candidates, as_loops
from ...pairs.loops import Loops
from ...pairs.matching import has_match
from ...pairs.sites import Sites, require_peak_sites, site_track
from ...study.names import spelling_in
from ...study.study import Study
from ..prediction.fallback import ShippedModel, shipped_tracks
from ..prediction.features import feature_methods
from ..prediction.formula import FORMULA_VERSION
from ..prediction.tasks import LoopModel, Prediction, can_predict, default_prediction
from .reasons import with_reasons
from .scoring import scored_pairs
from .shared_sites import SITES, SharedSites

_CANDIDATE_COLUMNS = ["chrom", "left", "right", "left_site", "right_site"]


class SiteCounts(TypedDict):
    """Of the sites that predicted loops were compared on."""

    all: int
    seen: dict[str, int]  # by cell line
    measured: bool  # whether their peaks have heights


class DifferingLoops(Result):
    """Observed loops of both lines, each with its `cell` and `reason`; or predicted ones, as from `scored_pairs`.

    Observed loops have `shared`: any loop file of the other line, unfiltered, has them.
    """

    pairs = Part[pd.DataFrame]()
    uncompared = OptionalPart[list[str]]()  # chromosomes on which only one line's loops were called
    sites = OptionalPart[SiteCounts]()


class _Inputs(NamedTuple):
    cells: tuple[str, str]
    candidates: list[Candidates]
    evidence: list[Prediction] | list[Loops]


@dataclass(frozen=True)
class Differences(Task[Study, DifferingLoops]):
    """Observed loops, where both lines' were called; or predicted ones.

    One model scores both lines, since their own would differ mostly in how deep their loop assays were.
    """

    version = 2

    cells: tuple[str, str]
    predicted: bool
    scales: tuple[tuple[str, float], ...] = ()  # by track: the second line's overall amount over the first's

    @classmethod
    def between(cls, study: Study, one: str, other: str, predicted: bool) -> "Differences":
        """In the study's order, so that the answer does not depend on which line is named first."""
        first, second = sorted((one, other), key=study.cells.index)
        return cls((first, second), predicted)

    def describe(self) -> str:
        first, second = self.cells
        scales = "".join(f", {track} × {factor:.3g} in {second}" for track, factor in self.scales)
        return f"{first} against {second}{scales}: differences in {'predicted' if self.predicted else 'observed'} loops"

    def other(self, cell: str) -> str:
        """The cell line that this one is compared with."""
        first, second = self.cells
        return second if cell == first else first

    def _target_and_sources(self, study: Study) -> tuple[str, list[str]]:
        training_line = self.cells[0] if study.line(self.cells[0]).has_loops else self.cells[1]
        return self.other(training_line), [training_line] if study.line(training_line).has_loops else []

    def _model(self, study: Study) -> LoopModel | None:
        target, sources = self._target_and_sources(study)
        if can_predict(study, target, sources):
            model = default_prediction(study, target, sources).model
            in_both = all(study.track_named(cell, name) for cell in self.cells for name in model.tracks)
            if in_both and not isinstance(model, ShippedModel):
                return model
        first, second = (shipped_tracks(study, cell) for cell in self.cells)
        tracks = tuple(name for name in first if name in second)
        return ShippedModel(tracks) if tracks else None

    def has_model(self, study: Study) -> bool:
        """Whether both lines have the tracks of one model."""
        return self._model(study) is not None

    def model(self, study: Study) -> LoopModel:
        """That of the first line that has loops, or else of the study's other lines, or else a shipped one."""
        model = self._model(study)
        if model is None:
            raise InputError(
                f"No one model can predict both {' and '.join(self.cells)}. Give both of them CTCF peaks, or both "
                "RAD21 peaks, under that name."
            )
        return model

    def predictions(self, study: Study) -> list[Prediction]:
        """Both lines by the `model`, each on its own sites."""
        return [Prediction(cell, self.model(study)) for cell in self.cells]

    def _site_tracks(self, study: Study) -> list[str]:
        return [track for cell in self.cells if (track := site_track(study, cell))]

    def tracks(self, study: Study) -> list[str]:
        """Those that predicted loops rest on: the model's, and those that give the sites."""
        tracks = list(self.model(study).tracks)
        for track in self._site_tracks(study):
            if not spelling_in(tracks, track):
                tracks.append(track)
        return tracks

    def _factors(self, study: Study) -> dict[str, float]:
        """The `scales` under the landscape's columns that they apply to."""
        factors: dict[str, float] = {}
        for track, factor in self.scales:
            factors |= {f"at:{track}": factor, f"around:{track}": factor}
            if spelling_in(self._site_tracks(study), track):
                factors[SITES] = factor
        return factors

    def inputs(self, study: Study) -> _Inputs | tuple[_Inputs, dict[str, float]]:
        for cell in self.cells:
            require_peak_sites(study, cell, "Comparing cell lines")
            if not (self.predicted or study.line(cell).has_loops):
                raise InputError(f"{cell} has no observed loops. Compare the predicted ones.")
        evidence = self.predictions(study) if self.predicted else [Loops(cell) for cell in self.cells]
        inputs = _Inputs(self.cells, [Candidates(cell) for cell in self.cells], evidence)
        return (inputs, self._factors(study)) if self.scales else inputs

    def methods(self, study: Study) -> Mapping[str, object]:
        return feature_methods() if self.predicted else {"formula": FORMULA_VERSION}

    def _observed_loops(self, study: Study, cell: str) -> pd.DataFrame:
        pairs, other = study.run(Candidates(cell)).pairs, self.other(cell)
        compared = pairs["label"] & ~pairs["chrom"].isin(self._uncompared(study))
        loops = pairs.loc[compared, _CANDIDATE_COLUMNS]
        return loops.assign(shared=has_match(as_loops(loops), study.run(Loops(other)).called, study.assembly))

    def _uncompared(self, study: Study) -> list[str]:
        first, second = (set(study.run(Candidates(cell)).chromosomes()) for cell in self.cells)
        return [chrom for chrom in study.assembly.chromosomes if chrom in first ^ second]

    def _observed(self, study: Study) -> Entries:
        tables = []
        for cell in self.cells:
            sites, others = study.run(Sites(cell)).sites, study.run(Sites(self.other(cell))).sites
            tables.append(
                with_reasons(self._observed_loops(study, cell), sites, others, study.assembly).assign(cell=cell)
            )
        pairs = pd.concat(tables, ignore_index=True).astype({"chrom": "category", "cell": "category"})
        yield DifferingLoops.pairs(pairs.drop(columns=["left_site", "right_site"]))
        yield DifferingLoops.uncompared(self._uncompared(study))

    def _predicted(self, study: Study) -> Entries:
        predictions = self.predictions(study)
        landscapes = {each.cell: study.run(each.landscape).sites for each in predictions}
        shared = SharedSites.of(study, landscapes, self.model(study).tracks)
        yield DifferingLoops.pairs(scored_pairs(study, predictions, shared, self._factors(study)))
        heights = shared.heights[SITES]
        seen = dict(zip(self.cells, heights.seen.sum(axis=1).tolist(), strict=True))
        yield DifferingLoops.sites(SiteCounts(all=len(shared.sites), seen=seen, measured=heights.measured))

    def compute(self, study: Study) -> Entries:
        return self._predicted(study) if self.predicted else self._observed(study)
