"""Genome-wide prediction as a part of a build, and its table."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ...engine.task import AnyTask
from ...study.study import Study
from ..analysis import Analysis, Request, Stage, stacked
from ..differences.comparison import first_comparisons
from .fallback import ShippedModel
from .quality import Quality
from .tasks import can_predict, default_prediction, training_lines


def shipped_predictions(study: Study, cells: Iterable[str]) -> list[Quality]:
    """Of the cell lines that fall back on a shipped model. They need no training, so every build makes them."""
    predictions = (default_prediction(study, cell) for cell in cells if can_predict(study, cell))
    return [Quality(task) for task in predictions if isinstance(task.model, ShippedModel)]


def _tasks(study: Study, request: Request) -> Iterator[AnyTask]:
    able = [cell for cell in request.cells if can_predict(study, cell)]
    yield from (Quality(default_prediction(study, cell)) for cell in able)
    yield from first_comparisons(study, able)


def by_every_model(study: Study) -> Iterator[Quality]:
    """Each cell line by its default model, by each other line's, and by all other lines' together."""
    for cell in study.cells:
        others = training_lines(study, cell)
        choices = [(), *((other,) for other in others), others]
        possible = [sources for sources in choices if can_predict(study, cell, sources)]
        yield from dict.fromkeys(Quality(default_prediction(study, cell, sources)) for sources in possible)


def _table(study: Study) -> pd.DataFrame:
    tables = []
    for task in by_every_model(study):
        result = study.stored(task)
        if result:
            model = task.prediction.model
            trained_on = "shipped model" if isinstance(model, ShippedModel) else " + ".join(model.cells)
            labels = {"cell_line": task.prediction.cell, "trained_on": trained_on}
            tables.append((labels, result, result.summary))
    return stacked(study, tables)


PREDICTIONS = Analysis("predictions", Stage(30, "Genome-wide predictions"), _tasks, _table, on_demand=by_every_model)
