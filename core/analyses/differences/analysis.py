"""Differences as a part of a build, and their table."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from ...engine.task import AnyTask
from ...features.site_signal import SiteSignal
from ...features.subsets import ALL
from ...pairs.sites import has_peak_sites
from ...study.study import Study
from ..analysis import COMMON_QUESTIONS, Analysis, Request, stacked
from .comparison import Comparison
from .status import KEPT
from .tasks import Differences


def _site_signals(study: Study, cells: tuple[str, str]) -> Iterator[AnyTask]:
    return (SiteSignal(cell, track) for cell in cells for track in ALL.tracks_in(study, *cells))


def _tasks(study: Study, request: Request) -> Iterator[AnyTask]:
    """What the page opens on for each pair: the observed loops if both lines have them, or else the predicted."""
    for task in _every_comparison(study):
        both_mapped = set(task.cells) <= set(study.mapped_cells)
        if set(task.cells) & set(request.cells) and not (task.predicted and both_mapped):
            yield task
            yield from _site_signals(study, task.cells)


def _every_comparison(study: Study) -> Iterator[Differences]:
    for cells in combinations((cell for cell in study.cells if has_peak_sites(study, cell)), 2):
        if set(cells) <= set(study.mapped_cells):
            yield Differences(cells, predicted=False)
        if Differences(cells, predicted=True).has_model(study):
            yield Comparison.of(study, *cells).task


def _on_demand(study: Study) -> Iterator[AnyTask]:
    for task in _every_comparison(study):
        yield task
        yield from _site_signals(study, task.cells)


def _table(study: Study) -> pd.DataFrame:
    tables = []
    for task in _every_comparison(study):
        result = study.stored(task)
        if result:
            comparison = Comparison.of(study, *task.cells, predicted=task.predicted)
            rule = None
            if task.predicted:
                rule = comparison.rule(study, study.stored_or_run(comparison.tier_landscape(study)).sites)
            loops = comparison.loops(study, result, rule)
            loops = loops.assign(cell_line=comparison.having(loops), shared=loops["status"] == KEPT)
            counts = loops.groupby(["cell_line", "shared", "reason", "status"]).size().reset_index(name="loops")
            labels = {"compared": " and ".join(task.cells), "kind": "predicted" if task.predicted else "observed"}
            tables.append((labels, result, counts))
    return stacked(study, tables)


DIFFERENCES = Analysis("differences", COMMON_QUESTIONS, _tasks, _table, on_demand=_on_demand)
