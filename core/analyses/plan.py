"""What a build computes, the most useful results first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ..engine.task import AnyTask
from ..errors import InputError
from ..features.mean_signal import MeanSignal
from ..features.motifs import SiteMotifs
from ..features.subsets import ALL, STANDARD, find_subset
from ..learning.algorithms.registry import DEFAULT_ALGORITHMS, MAIN_ALGORITHM, TREES
from ..pairs.candidates import Candidates
from ..pairs.from_read_pairs import pair_files
from ..pairs.sample import DEFAULT_NEGATIVES
from ..pairs.sites import has_peak_sites
from ..study.inputs.genome import GENOME
from ..study.inputs.one_file import OneFile
from ..study.inputs.registry import SHARED_KINDS
from ..study.study import Study
from .analysis import Request, Stage
from .balanced.baselines import Baseline, baselines_of
from .balanced.fits import Fit, require_known
from .balanced.fold_models import models_task
from .balanced.importance import Importance
from .balanced.protocols import STRICT
from .balanced.scoring import CandidateScores
from .check.loop_fit import LoopFit
from .prediction.analysis import shipped_predictions
from .registry import ANALYSES
from .sequence.windows import is_sequence_only


@dataclass(frozen=True)
class Plan:
    """Which results to build. An empty filter means everything; `extras` are names of analyses."""

    protocols: Sequence[str] = ()  # strict by default
    cell_lines: Sequence[str] = ()
    subsets: Sequence[str] = ()
    algorithms: Sequence[str] = ()
    negatives: str = DEFAULT_NEGATIVES
    layout: str | None = None
    importance: bool = True
    extras: Sequence[str] = ()
    quick: bool = False  # of the analyses, only what their pages open on

    def _request(self, study: Study) -> Request:
        cells = list(dict.fromkeys(map(study.cell_named, self.cell_lines or study.cells)))
        mapped = [cell for cell in cells if study.line(cell).has_loops]
        subsets = [find_subset(study, name) for name in self.subsets or STANDARD]
        algorithms = self.algorithms or sorted(DEFAULT_ALGORITHMS, key=lambda name: name != MAIN_ALGORITHM)
        fits = [
            Fit(cell, subset, algorithm, protocol, self.negatives, self.layout)
            for algorithm, subset, protocol, cell in product(algorithms, subsets, self.protocols or [STRICT], mapped)
            if subset.tracks_in(study, cell)
        ]
        reads_pairs = ALL in subsets and any(study.line(cell).pairs for cell in cells)
        has_other_work = self.extras or reads_pairs or any(is_sequence_only(study, cell) for cell in cells)
        if not fits and (self.subsets or self.cell_lines) and not (has_other_work or shipped_predictions(study, cells)):
            raise InputError("Nothing to build: the chosen cell lines have no loops, or no track of those subsets.")
        return Request(cells, fits, names_subsets=bool(self.subsets), quick=self.quick)

    def tasks(self, study: Study) -> list[AnyTask]:
        """The plan's tasks for this study, each once."""
        for extra in self.extras:
            require_known("extra", extra, ANALYSES)
        request = self._request(study)
        tasks = [*_readings(study, request), *self._grid(study, request.fits)]
        tasks += shipped_predictions(study, request.cells)
        for name, analysis in ANALYSES.items():
            if name in self.extras:
                tasks += analysis.tasks(study, request)
        return list(dict.fromkeys(tasks))

    def _grid(self, study: Study, fits: list[Fit]) -> Iterator[AnyTask]:
        on_all_tracks = [fit for fit in fits if fit.subset == ALL]
        main = [fit for fit in on_all_tracks if fit.algorithm == MAIN_ALGORITHM]
        yield from main
        for fit in fits:
            yield from (Baseline(fit.cell, kind, fit.protocol, fit.negatives) for kind in baselines_of(study, fit.cell))
        if self.importance:
            yield from (CandidateScores(fit.cell) for fit in main if fit == Fit(fit.cell))
            yield from _importances(study, main)
        yield from on_all_tracks
        yield from fits
        if self.importance:
            yield from _importances(study, fits)
            usual = [fit for fit in on_all_tracks if fit == Fit(fit.cell, algorithm=fit.algorithm)]
            yield from (models_task(fit.cell, fit.algorithm) for fit in usual)


def _readings(study: Study, request: Request) -> Iterator[AnyTask]:
    """Reading checks each file against the assembly, so all of it comes before any training."""
    with_pairs = [cell for cell in request.cells if not is_sequence_only(study, cell)]
    yield from map(Candidates, with_pairs)
    yield from (file for cell in request.cells for file in pair_files(study, cell))
    if study.assembly.checked:
        yield from (LoopFit(cell) for cell in request.fitted_cells if not has_peak_sites(study, cell))
    yield from (fit.sample for fit in request.fits)  # refuses too few loops
    for kind in SHARED_KINDS:
        if isinstance(kind, OneFile):  # any other is read by the analysis that needs it
            yield from (reading.task for reading in kind.readings(study.spec, ""))
    if GENOME.source(study.spec):
        yield from map(SiteMotifs, with_pairs)
    used = [(fit.cell, track) for fit in request.fits for track in fit.subset.tracks_in(study, fit.cell)]
    used += [(cell, track) for cell in request.cells if cell not in study.mapped_cells for track in study.tracks(cell)]
    for cell, track in dict.fromkeys(used):
        yield from study.track(cell, track).files


def _importances(study: Study, fits: Iterable[Fit]) -> Iterator[AnyTask]:
    for fit in fits:
        if fit.algorithm in TREES:
            if fit.protocol == STRICT:
                yield Importance(fit.cell, fit.subset, fit.algorithm)
            yield Importance(fit.cell, fit.subset, fit.algorithm, shuffled=True)
            yield from (MeanSignal(fit.cell, track) for track in fit.subset.tracks_in(study, fit.cell))


_GRID_STAGES = {
    Stage(10, "First results"): Plan(subsets=[ALL.name], algorithms=[MAIN_ALGORITHM]),
    Stage(40, "All algorithms"): Plan(importance=False),
    Stage(90, "Importance of every tree model"): Plan(),
}


def stages(study: Study) -> dict[str, Plan]:
    """All that the dashboard's pages open on, so ordered that the commonest questions are answered first."""
    plans = dict(_GRID_STAGES)
    applying = [analysis for analysis in ANALYSES.values() if analysis.applies(study)]
    for stage in {analysis.stage for analysis in applying}:
        extras = [analysis.name for analysis in applying if analysis.stage == stage]
        subsets = [] if stage.every_subset else [ALL.name]
        plans[stage] = Plan(subsets=subsets, algorithms=[MAIN_ALGORITHM], importance=False, extras=extras, quick=True)
    return {stage.title: plans[stage] for stage in sorted(plans)}
