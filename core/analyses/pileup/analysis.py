"""Pile-ups as a part of a build, and their table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ...study.inputs.contacts import CONTACTS
from ...study.study import Study
from ..analysis import Analysis, Stage, stacked
from ..prediction.analysis import by_every_model
from ..prediction.calls import DEFAULT_PRECISION, HIGHEST_PRECISION, LOWEST_PRECISION, PRECISION_STEP
from ..prediction.confidence import TIER_NAMES
from ..prediction.tasks import can_predict, default_prediction
from .tasks import PileUps


def default_pileups(study: Study, cells: Iterable[str]) -> Iterator[PileUps]:
    """Of the default calls, in those of the cell lines that have a map."""
    for cell in cells:
        if CONTACTS.source(study.spec, cell) and can_predict(study, cell):
            prediction = default_prediction(study, cell)
            yield PileUps(prediction, None if prediction.model.for_others else DEFAULT_PRECISION)


def _at_every_cut_off(study: Study) -> Iterator[PileUps]:
    for prediction in (quality.prediction for quality in by_every_model(study)):
        if not CONTACTS.source(study.spec, prediction.cell):
            continue
        if prediction.model.for_others:
            yield from (PileUps(prediction, None, tier) for tier in TIER_NAMES)
        else:
            steps = np.arange(LOWEST_PRECISION, HIGHEST_PRECISION + PRECISION_STEP / 2, PRECISION_STEP)
            yield from (PileUps(prediction, precision) for precision in steps.round(2).tolist())


def _table(study: Study) -> pd.DataFrame:
    results = {task.prediction.cell: study.stored(task) for task in default_pileups(study, study.cells)}
    return stacked(study, (({"cell_line": cell}, found, found.summary()) for cell, found in results.items() if found))


PILEUP = Analysis(
    "pileup",
    Stage(35, "Pile-ups of the contact map"),
    lambda study, request: default_pileups(study, request.cells),
    _table,
    applies=lambda study: any(default_pileups(study, study.cells)),
    on_demand=_at_every_cut_off,
)
