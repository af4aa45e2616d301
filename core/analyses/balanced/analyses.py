"""What a build can add to the grid of fits: the choice of assays, permutation importance, and the checks."""

from collections.abc import Iterator

import pandas as pd

from ...engine.task import AnyTask
from ...features.subsets import ALL, ARCHITECTURAL, additions
from ...pairs.agreement import Agreement
from ...pairs.sample import negatives_of
from ...pairs.sites import has_peak_sites
from ...study.study import Study
from ..analysis import COMMON_QUESTIONS, Analysis, Request, Stage, stacked
from .baselines import Baseline
from .diagnostics import PLACEMENTS, Unsnapped, random_split_fit
from .fits import Fit
from .permutation import Permutation
from .protocols import STRICT
from .selection import Selection
from .tables import possible_fits

_CHECKING = Stage(50, "Checks")


def _selections(study: Study, request: Request) -> Iterator[AnyTask]:
    for cell in request.fitted_cells:
        added = additions(study, cell)
        if added:
            yield from (Fit(cell, subset) for subset in (ARCHITECTURAL, *added.values()))
        yield from (Fit(cell), Selection(cell))


def _selection_table(study: Study) -> pd.DataFrame:
    stored = {cell: study.stored(Selection(cell)) for cell in study.modelled_cells}
    return stacked(study, (({"cell_line": cell}, result, result.steps) for cell, result in stored.items() if result))


def _permutations(study: Study, request: Request) -> Iterator[AnyTask]:
    for fit in request.fits:
        if fit.protocol == STRICT and (request.names_subsets or fit.subset == ALL):
            yield Permutation(fit)


def _permutation_table(study: Study) -> pd.DataFrame:
    tables = []
    for fit in possible_fits(study):
        result = study.stored(Permutation(fit)) if fit.protocol == STRICT else None
        if result:
            labels = {"cell_line": fit.cell, "subset": fit.subset.name, "algorithm": fit.algorithm}
            tables.append((labels, result, result.blocks))
    return stacked(study, tables)


def _checked_fits(study: Study, cell: str) -> dict[str, Fit | Baseline | Unsnapped]:
    """The models of the page "Can I trust this?", by what each tries."""
    fits: dict[str, Fit | Baseline | Unsnapped] = {"random split": random_split_fit(cell)}
    fits |= {f"unsnapped, {placement}": Unsnapped(cell, placement) for placement in PLACEMENTS}
    for kind in negatives_of(study, cell):
        fits[f"{kind} negatives"] = Fit(cell, negatives=kind)
        if has_peak_sites(study, cell):
            fits[f"{kind} negatives, strength baseline"] = Baseline(cell, "strength", negatives=kind)
    return fits


def _checks(study: Study, request: Request) -> Iterator[AnyTask]:
    for cell in request.fitted_cells:
        yield Agreement(cell)
        yield from _checked_fits(study, cell).values()


def _check_table(study: Study) -> pd.DataFrame:
    tables = []
    for cell in study.modelled_cells:
        for name, task in _checked_fits(study, cell).items():
            result = study.stored(task)
            if result:
                tables.append(({"cell_line": cell, "check": name}, result, pd.DataFrame([result.summary])))
    return stacked(study, tables)


SELECTION = Analysis("selection", COMMON_QUESTIONS, _selections, _selection_table)
PERMUTATION = Analysis("permutation", _CHECKING, _permutations, _permutation_table)
CHECKS = Analysis("checks", _CHECKING, _checks, _check_table)
