"""Transfer as a part of a build, and its table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ...engine.task import AnyTask
from ...features.subsets import ALL
from ...learning.algorithms.registry import MAIN_ALGORITHM
from ...learning.evaluation import WITH_INTERVALS
from ...pairs.sample import DEFAULT_NEGATIVES
from ...study.study import Study
from ..analysis import COMMON_QUESTIONS, Analysis, Request
from ..balanced.fits import Fit
from ..balanced.tables import as_table, metrics_row, possible_fits
from .fits import HomeFit, Transfer, sources_for


def _transfers(study: Study, fits: Iterable[Fit]) -> Iterator[Transfer]:
    for fit in fits:
        for sources in sources_for(study, fit.cell):
            if fit.subset.tracks_in(study, fit.cell, *sources):
                yield Transfer(sources, fit)


def _tasks(study: Study, request: Request) -> Iterator[AnyTask]:
    for transfer in _transfers(study, request.fits):
        yield from (transfer, HomeFit(transfer))
        if transfer.fit.subset == ALL and transfer.fit.algorithm == MAIN_ALGORITHM:
            yield Transfer(transfer.sources, transfer.fit, scaled=False)


def _unscaled(study: Study) -> Iterator[AnyTask]:
    for transfer in _transfers(study, (fit for fit in possible_fits(study) if fit.subset == ALL)):
        yield Transfer(transfer.sources, transfer.fit, scaled=False)


def transfer_table(study: Study, negatives: str = DEFAULT_NEGATIVES, layout: str | None = None) -> pd.DataFrame:
    """One row a stored transfer. The `home_` columns are those of its `HomeFit`."""
    rows = []
    for transfer in _transfers(study, possible_fits(study, negatives, layout)):
        result = study.stored(transfer)
        if result:
            row = metrics_row(study, transfer.fit, result) | {"trained_on": " + ".join(transfer.sources)}
            home = study.stored(HomeFit(transfer))
            for metric in WITH_INTERVALS:
                row[f"home_{metric}"] = home.summary[metric] if home and home.earlier == result.earlier else np.nan
            rows.append(row)
    return as_table(rows)


TRANSFER = Analysis("transfer", COMMON_QUESTIONS, _tasks, transfer_table, on_demand=_unscaled)
