"""The stored steps of genome-wide prediction: the model, and its scores in a cell line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from ...engine.archive import Archive
from ...engine.parts import Entries, Part, Result
from ...engine.task import Task
from ...errors import InputError
from ...features.subsets import ARCHITECTURAL, Subset
from ...learning import cross_validation
from ...learning.splits import FOLDS, assign_folds
from ...pairs.candidates import Candidates
from ...pairs.sites import (
    FALLBACK_SITES,
    has_peak_sites,
    others_with_sites,
    require_peak_sites,
    require_sites,
    site_track,
)
from ...study.study import Study
from .confidence import Confidence
from .examples import Examples, expected_rows
from .fallback import ShippedModel, shipped_model, shipped_tracks
from .features import PRIOR_WEIGHT, feature_methods
from .model import TREE_SETTINGS, TREES, PairTrees, Scorer, score_genome
from .site_tasks import Landscape, PooledLandscape
from .training import UNSEEN, TrainedFolds, train_folds

# For estimates of time and memory.
_TYPICAL_CANDIDATES = 600_000
_FEATURES_WITHOUT_TRACKS, _FEATURES_A_TRACK = 99, 5
_TRAINED_CELLS_A_SECOND, _SCORED_PAIRS_A_SECOND = 5e5, 6e4
_BYTES_A_CELL, _BYTES_A_CANDIDATE = 16, 100

_MODELS_KEPT_LOADED = 2


@lru_cache(_MODELS_KEPT_LOADED * FOLDS * (FOLDS - 1) // 2)
def _loaded(archive: Archive, part: str, threads: int) -> PairTrees:
    return PairTrees(threads=threads).load(archive.read(part))


def _candidate_count(study: Study, cell: str) -> int:
    stored = study.stored(Candidates(cell))
    return len(stored.pairs) if stored else _TYPICAL_CANDIDATES


class _TrainingLine(NamedTuple):
    landscape: Landscape | PooledLandscape
    candidates: Candidates


class _ModelInputs(NamedTuple):
    lines: list[_TrainingLine]
    prior_weight: float
    tree_settings: Mapping[str, Any]
    trees: int
    seed: int


@dataclass(frozen=True)
class GenomeModel(Task[Study, TrainedFolds]):
    """A model `for_others` leans on the extrusion formula, which no assay shaped."""

    version = 2

    cells: tuple[str, ...]
    tracks: tuple[str, ...]
    for_others: bool = False

    @property
    def prior_weight(self) -> float:
        """How much of the extrusion prior is added to the trees' margin."""
        return PRIOR_WEIGHT if self.for_others else 0.0

    def landscape(self, cell: str) -> Landscape | PooledLandscape:
        """A model for others must do with one cell line's files."""
        return Landscape(cell, self.tracks) if self.for_others else PooledLandscape(Landscape(cell, self.tracks))

    def describe(self) -> str:
        return f"{' + '.join(self.cells)}: genome-wide model on {len(self.tracks)} tracks"

    def inputs(self, study: Study) -> _ModelInputs:
        if not self.tracks:
            raise InputError("A genome-wide model needs at least one track.")
        for cell in self.cells:
            require_peak_sites(study, cell, "Genome-wide prediction")
            if not study.line(cell).has_loops:
                raise InputError(f"{cell} has no loops to train on.")
        lines = [_TrainingLine(self.landscape(cell), Candidates(cell)) for cell in self.cells]
        return _ModelInputs(lines, self.prior_weight, TREE_SETTINGS, TREES, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"cross-validation": cross_validation.VERSION, **PairTrees.methods(), **feature_methods()}

    def _matrix_cells(self, study: Study) -> float:
        rows = sum(expected_rows(_candidate_count(study, cell)) for cell in self.cells)
        return rows * (_FEATURES_WITHOUT_TRACKS + _FEATURES_A_TRACK * len(self.tracks))

    def cost(self, study: Study) -> float:
        return 3 + self._matrix_cells(study) / _TRAINED_CELLS_A_SECOND

    def memory(self, study: Study) -> float:
        candidates = sum(_candidate_count(study, cell) for cell in self.cells)
        return _BYTES_A_CELL * self._matrix_cells(study) + _BYTES_A_CANDIDATE * candidates

    def examples(self, study: Study) -> Examples:
        """What it trains on."""
        inputs = self.inputs(study)
        lines = ((study.run(line.landscape).sites, study.run(line.candidates).pairs) for line in inputs.lines)
        return Examples.of(lines, self.tracks, inputs.seed)

    def estimator(self, study: Study) -> PairTrees:
        """Its trees, not yet fitted."""
        return PairTrees(PairTrees.defaults, study.settings.seed, study.threads)

    def compute(self, study: Study) -> Entries:
        return train_folds(self.examples(study), self.estimator(study), self.prior_weight, study.assembly)

    def scorer(self, study: Study, trained: Result, chrom: str) -> Scorer:
        """The trees that never saw this chromosome. `trained` is this step's result."""
        trained = TrainedFolds(trained.archive)
        fold_of = trained.fold_of or assign_folds(study.assembly.chromosomes, study.assembly)
        recipe = trained.folds.get(str(fold_of.get(chrom)), trained.folds[UNSEEN])
        trees = [_loaded(trained.archive, part, study.threads) for part in recipe["trees"]]
        return Scorer(trees, recipe["calibration"], self.prior_weight, trained.features)


LoopModel: TypeAlias = GenomeModel | ShippedModel


class GenomeScores(Result):
    """A row for each candidate, with the columns of `score_genome`."""

    scores = Part[pd.DataFrame]()


class _PredictionInputs(NamedTuple):
    model: LoopModel
    landscape: Landscape | PooledLandscape
    candidates: Candidates


@dataclass(frozen=True)
class Prediction(Task[Study, GenomeScores]):
    """Every candidate of a cell line, scored by trees that held its chromosome out or by a shipped model."""

    cell: str
    model: LoopModel

    @property
    def landscape(self) -> Landscape | PooledLandscape:
        """The cell line's sites as the model sees them."""
        return self.model.landscape(self.cell)

    def confidence(self, landscape: pd.DataFrame) -> Confidence | None:
        """Its tiers. A cell line's own model has none, since its precision is measured on held-out chromosomes."""
        return Confidence.of(self.model.tracks, landscape) if self.model.for_others else None

    def describe(self) -> str:
        return f"{self.cell}: predicting loops genome-wide"

    def inputs(self, study: Study) -> _PredictionInputs:
        require_peak_sites(study, self.cell, "Genome-wide prediction")
        return _PredictionInputs(self.model, self.landscape, Candidates(self.cell))

    def cost(self, study: Study) -> float:
        return _candidate_count(study, self.cell) / _SCORED_PAIRS_A_SECOND

    def memory(self, study: Study) -> float:
        return _BYTES_A_CANDIDATE * _candidate_count(study, self.cell)

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        trained = study.run(inputs.model)
        sites, pairs = study.run(inputs.landscape).sites, study.run(inputs.candidates).pairs
        if isinstance(self.model, ShippedModel):
            self.model.require_usable(study, self.cell)
        scores = score_genome(sites, pairs, self.model.tracks, lambda chrom: self.model.scorer(study, trained, chrom))
        return [GenomeScores.scores(scores)]


def _has_ctcf_sites(study: Study, cell: str) -> bool:
    return (site_track(study, cell) or "").upper() == FALLBACK_SITES


def training_lines(study: Study, cell: str) -> list[str]:
    """The other cell lines that a genome-wide model can learn from.

    Most CTCF peaks are no cohesin sites, so a line that fell back on those learns only from lines with such sites.
    """
    lines = [other for other in others_with_sites(study, cell) if other in study.modelled_cells]
    if study.line(cell).sites is None and _has_ctcf_sites(study, cell):
        return [other for other in lines if _has_ctcf_sites(study, other)]
    return lines


def _sources(study: Study, cell: str, train_on: Sequence[str]) -> tuple[str, ...]:
    if train_on:
        return tuple(dict.fromkeys(map(study.cell_named, train_on)))
    return (cell,) if study.line(cell).has_loops else tuple(training_lines(study, cell))


def _default_tracks(study: Study, cell: str, sources: tuple[str, ...]) -> list[str]:
    return study.tracks(cell) if sources == (cell,) else ARCHITECTURAL.tracks_in(study, cell, *sources)


def _can_learn(study: Study, cell: str, sources: tuple[str, ...]) -> bool:
    return bool(sources and _default_tracks(study, cell, sources))


def can_predict(study: Study, cell: str, train_on: Sequence[str] = ()) -> bool:
    """Whether the cell line has sites from peaks, and either loops to learn from or the peaks for a shipped model."""
    if _can_learn(study, cell, _sources(study, cell, train_on)):
        return has_peak_sites(study, cell)
    return not train_on and bool(shipped_tracks(study, cell))


def _no_track(study: Study, cell: str, sources: tuple[str, ...]) -> InputError:
    if not study.tracks(cell):
        return InputError(f"{cell} has no track to predict loops from. Add its CTCF or RAD21 peaks.")
    had = "; ".join(
        f"{line} has {', '.join(ARCHITECTURAL.tracks_in(study, line)) or 'none'}"
        for line in dict.fromkeys((cell, *sources))
    )
    return InputError(
        f"{cell} cannot be predicted from {' + '.join(sources)}: they share no architectural track, such as CTCF or "
        f"RAD21 ({had}). Give one assay one name in all cell lines, put it in the group architectural, or choose "
        "shared tracks with `loopscope predict --track`."
    )


def default_prediction(study: Study, cell: str, train_on: Sequence[str] = (), tracks: Sequence[str] = ()) -> Prediction:
    """A cell line with loops learns from itself, on all its tracks. One that no line can teach takes a shipped model.

    Across cell lines only the architectural tracks are used, since the others carry over worse.
    """
    cell = study.cell_named(cell)
    sources = _sources(study, cell, train_on)
    if not sources:
        require_sites(study, cell)
        return Prediction(cell, shipped_model(study, cell, tuple(tracks)))
    if not (train_on or tracks or _can_learn(study, cell, sources)) and shipped_tracks(study, cell):
        return Prediction(cell, shipped_model(study, cell))
    for track in tracks:
        for line in (cell, *sources):
            study.track(line, track)  # refuses one that the line lacks
    if tracks:
        used = Subset("chosen", tracks=tuple(tracks)).tracks_in(study, cell, *sources)
    else:
        used = _default_tracks(study, cell, sources)
    if not used:
        raise _no_track(study, cell, sources)
    return Prediction(cell, GenomeModel(sources, tuple(used), for_others=sources != (cell,)))
