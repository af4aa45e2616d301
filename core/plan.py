"""What a build computes, the most useful results first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from .annotations import KINDS, annotation
from .candidates import Candidates
from .columns import MeanSignal
from .diagnostics import PLACEMENTS, Unsnapped, random_split_fit
from .errors import InputError
from .expression.fits import expression_fits
from .fits import Baseline, Fit, baselines_of
from .importance import Importance
from .loops import Agreement
from .models.registry import ALGORITHMS
from .permutation import Permutation
from .prediction.contrast import Contrast
from .prediction.tasks import Quality, default_prediction, others_with_sites, teachers
from .scoring import CandidateScores
from .selection import Selection
from .sites import has_peak_sites
from .store.task import Task
from .study import Study
from .subsets import ALL, STANDARD, Subset, find_subset
from .transfer import Transfer, routes

BY_USEFULNESS = sorted(ALGORITHMS, key=lambda name: name != "xgboost")
EXTRAS = ("predictions", "transfer", "permutation", "selection", "checks", "expression")


@dataclass(frozen=True)
class Plan:
    """An empty filter means everything."""

    protocols: Sequence[str] = ()  # strict by default
    cell_lines: Sequence[str] = ()
    subsets: Sequence[str] = ()
    algorithms: Sequence[str] = ()
    negatives: str = "distance"
    layout: str | None = None
    importance: bool = True
    extras: Sequence[str] = ()

    def _grid(self, study: Study) -> list[Fit]:
        for cell in self.cell_lines:
            study.line(cell)
        cells = [cell for cell in self.cell_lines or study.cells if cell in study.mapped_cells]
        subsets: list[Subset] = [find_subset(study, name) for name in self.subsets or STANDARD]
        choices = product(self.algorithms or BY_USEFULNESS, subsets, self.protocols or ["strict"], cells)
        fits = [Fit(c, s, a, p, self.negatives, self.layout) for a, s, p, c in choices if s.tracks_in(study, c)]
        if not fits and (self.subsets or self.cell_lines) and not self.extras:
            raise InputError("Nothing to build: the chosen cell lines have no loops, or no track of those subsets.")
        return fits

    def tasks(self, study: Study) -> list[Task]:
        if unknown := [extra for extra in self.extras if extra not in EXTRAS]:
            raise InputError(f"Unknown extra {unknown[0]!r}. Choose from {', '.join(EXTRAS)}.")
        fits = self._grid(study)
        # Reading checks each file against the assembly, so all of it comes before any training.
        tasks: list[Task] = [Candidates(cell) for cell in self.cell_lines or study.cells]
        tasks += filter(None, (annotation(study, kind) for kind in KINDS))
        used = [(fit.cell, track) for fit in fits for track in fit.subset.tracks_in(study, fit.cell)]
        used += [(c, t) for c in self.cell_lines or study.cells if c not in study.mapped_cells for t in study.tracks(c)]
        tasks += [file for cell, track in dict.fromkeys(used) for file in study.track(cell, track).files]
        main = [fit for fit in fits if fit.algorithm == "xgboost" and fit.subset == ALL]
        tasks += main
        tasks += [
            Baseline(fit.cell, kind, fit.protocol, self.negatives)
            for fit in fits
            for kind in baselines_of(study, fit.cell)
        ]
        tasks += [CandidateScores(fit.cell) for fit in main if self.importance and fit == Fit(fit.cell)]
        tasks += self._importances(study, main) + [fit for fit in fits if fit.subset == ALL]
        tasks += [*fits, *self._importances(study, fits)]
        return list(dict.fromkeys([*tasks, *self._extras(study, fits)]))

    def _importances(self, study: Study, fits: Iterable[Fit]) -> list[Task]:
        tasks: list[Task] = []
        for fit in (fit for fit in fits if self.importance and ALGORITHMS[fit.algorithm].is_tree):
            tasks += [Importance(fit.cell, fit.subset, fit.algorithm)] * (fit.protocol == "strict")
            tasks += [Importance(fit.cell, fit.subset, shuffled=True)] * (fit.algorithm == "xgboost")
            tasks += [MeanSignal(fit.cell, track) for track in fit.subset.tracks_in(study, fit.cell)]
        return tasks

    def _extras(self, study: Study, fits: list[Fit]) -> list[Task]:
        cells = list(dict.fromkeys(fit.cell for fit in fits))
        chosen = self.cell_lines or study.cells
        tasks: list[Task] = []
        if "predictions" in self.extras:
            able = [c for c in chosen if has_peak_sites(study, c) and (c in study.mapped_cells or teachers(study, c))]
            tasks += [Quality(default_prediction(study, cell)) for cell in able]
            tasks += [Contrast(cell, other) for cell in able for other in others_with_sites(study, cell)[:1]]
        if "checks" in self.extras:
            tasks += [task for cell in cells for task in checks(study, cell)]
        if "selection" in self.extras:
            tasks += map(Selection, cells)
        if "expression" in self.extras:
            tasks += expression_fits(study, chosen)
        if "transfer" in self.extras:
            tasks += [
                Transfer(sources, fit)
                for fit in fits
                for sources, target in routes(study)
                if target == fit.cell and fit.subset.tracks_in(study, target, *sources)
            ]
        if "permutation" in self.extras:
            tasks += [
                Permutation(fit) for fit in fits if fit.protocol == "strict" and (self.subsets or fit.subset == ALL)
            ]
        return tasks


def checks(study: Study, cell: str) -> list[Task]:
    """All that the "Can I trust this?" page shows."""
    harder = ["rewired", *["strength"] * has_peak_sites(study, cell)]
    return [
        Agreement(cell),
        Fit(cell),
        random_split_fit(cell),
        *(Unsnapped(cell, placement) for placement in PLACEMENTS),
        *(Fit(cell, negatives=kind) for kind in harder),
        *(Baseline(cell, "strength", negatives=kind) for kind in ("distance", *harder) if has_peak_sites(study, cell)),
    ]
