"""What a build computes, the most useful results first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..engine.task import Task
from ..errors import InputError
from ..features.columns import MeanSignal, SiteSignal
from ..features.subsets import ALL, ARCHITECTURAL, STANDARD, Subset, additions, find_subset
from ..learning.algorithms.registry import ALGORITHMS
from ..pairs.candidates import Candidates
from ..pairs.loops import Agreement
from ..pairs.sample import NEGATIVES
from ..pairs.sites import has_peak_sites
from ..study.annotations import KINDS, annotation
from ..study.study import Study
from .balanced.diagnostics import PLACEMENTS, Unsnapped, random_split_fit
from .balanced.fits import Baseline, Fit, baselines_of
from .balanced.importance import Importance
from .balanced.permutation import Permutation
from .balanced.scoring import CandidateScores
from .balanced.selection import Selection
from .differences.tasks import Differences
from .expression.fits import expression_fits
from .prediction.tasks import Quality, can_predict, default_prediction, others_with_sites
from .transfer.fits import Transfer, routes

BY_USEFULNESS = sorted(ALGORITHMS, key=lambda name: name != "xgboost")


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
        tasks += [task for name, extra in EXTRAS.items() if name in self.extras for task in extra(study, self, fits)]
        return list(dict.fromkeys(tasks))

    def _importances(self, study: Study, fits: Iterable[Fit]) -> list[Task]:
        tasks: list[Task] = []
        for fit in (fit for fit in fits if self.importance and ALGORITHMS[fit.algorithm].is_tree):
            tasks += [Importance(fit.cell, fit.subset, fit.algorithm)] * (fit.protocol == "strict")
            tasks += [Importance(fit.cell, fit.subset, shuffled=True)] * (fit.algorithm == "xgboost")
            tasks += [MeanSignal(fit.cell, track) for track in fit.subset.tracks_in(study, fit.cell)]
        return tasks


def _compared(study: Study, cells: Iterable[str]) -> list[tuple[str, str]]:
    """Each cell line with the one that its page opens on."""
    return [
        (cell, other) for cell in cells if has_peak_sites(study, cell) for other in others_with_sites(study, cell)[:1]
    ]


def _predictions(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    able = [cell for cell in plan.cell_lines or study.cells if can_predict(study, cell)]
    yield from (Quality(default_prediction(study, cell)) for cell in able)
    yield from (Differences.between(study, *cells, predicted=True) for cells in _compared(study, able))


def _differences(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    for cells in _compared(study, plan.cell_lines or study.cells):
        if set(cells) <= set(study.mapped_cells):
            yield Differences.between(study, *cells, predicted=False)
        yield from (SiteSignal(cell, track) for cell in cells for track in ALL.tracks_in(study, *cells))


def _transfers(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    for fit, (sources, target) in product(fits, routes(study)):
        if target == fit.cell and fit.subset.tracks_in(study, target, *sources):
            yield Transfer(sources, fit)
            if fit.subset == ALL and fit.algorithm == "xgboost":
                yield Transfer(sources, fit, scaled=False)


def _permutations(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    return (Permutation(fit) for fit in fits if fit.protocol == "strict" and (plan.subsets or fit.subset == ALL))


def _selections(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    for cell in dict.fromkeys(fit.cell for fit in fits):
        if added := additions(study, cell):
            yield from (Fit(cell, subset) for subset in (ARCHITECTURAL, *added.values()))
        yield from (Fit(cell), Selection(cell))


def _checks(study: Study, plan: Plan, fits: list[Fit]) -> Iterator[Task]:
    """All that the page "Can I trust this?" shows."""
    for cell in dict.fromkeys(fit.cell for fit in fits):
        yield from (Agreement(cell), random_split_fit(cell), *(Unsnapped(cell, placement) for placement in PLACEMENTS))
        for kind in NEGATIVES:
            if has_peak_sites(study, cell):
                yield from (Fit(cell, negatives=kind), Baseline(cell, "strength", negatives=kind))
            elif kind != "strength":
                yield Fit(cell, negatives=kind)


def _expression(study: Study, plan: Plan, fits: list[Fit]) -> Iterable[Task]:
    return expression_fits(study, plan.cell_lines or study.cells)


EXTRAS: dict[str, Callable[[Study, Plan, list[Fit]], Iterable[Task]]] = {
    "differences": _differences,
    "selection": _selections,
    "transfer": _transfers,
    "predictions": _predictions,
    "permutation": _permutations,
    "checks": _checks,
    "expression": _expression,
}

_MAIN: dict[str, Any] = {"subsets": ["all"], "algorithms": ["xgboost"]}
_STAGES = {
    "First results": Plan(**_MAIN),
    "Subsets, transfer and the choice of assays": Plan(
        algorithms=["xgboost"], importance=False, extras=["differences", "selection", "transfer"]
    ),
    "Genome-wide predictions": Plan(**_MAIN, extras=["predictions"]),
    "All algorithms": Plan(importance=False),
    "Checks": Plan(**_MAIN, extras=["permutation", "checks"]),
    "Expression models": Plan(**_MAIN, extras=["expression"]),
    "Importance of every tree model": Plan(),
}


def stages(study: Study) -> dict[str, Plan]:
    """All that the dashboard's pages open on, so ordered that the commonest questions are answered first."""
    measured = study.spec.expression and study.spec.genes
    return {title: plan for title, plan in _STAGES.items() if measured or "expression" not in plan.extras}
