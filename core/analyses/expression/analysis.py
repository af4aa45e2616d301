"""The expression models as a part of a build, and their table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ...engine.task import AnyTask
from ...study.inputs.expression import ReadExpression, has_expression
from ...study.study import Study
from ..analysis import Analysis, Request, Stage
from ..prediction.tasks import can_predict
from .fits import LOOPS, LOOPS_CONTROL, MARK_SUBSETS, MODELS, TRANSFERRED_MODELS, ExpressionFit


def _possible_fits(study: Study, cells: Iterable[str], measured: list[str]) -> list[ExpressionFit]:
    fits = []
    for cell in (cell for cell in cells if cell in measured):
        with_loops = cell in study.mapped_cells or can_predict(study, cell)
        fits += [ExpressionFit(cell, model) for model in MODELS if with_loops or model not in (LOOPS, LOOPS_CONTROL)]
        fits += [ExpressionFit(cell, subset=subset) for subset in MARK_SUBSETS if subset != "all"]
        for other in (other for other in measured if other != cell):
            fits += [ExpressionFit(cell, model, trained_on=other) for model in TRANSFERRED_MODELS]
    return [fit for fit in fits if fit.tracks(study)]


def expression_fits(study: Study, cells: Iterable[str]) -> Iterator[ExpressionFit]:
    """Every model of those of the cell lines that the table has. It is read if it has not been.

    A read-only study cannot read it, and until then takes every cell line to be in it, as the page does.
    """
    table = ReadExpression.of(study.spec)
    levels = study.stored(table) if study.store.read_only else study.stored_or_run(table)
    for fit in _possible_fits(study, cells, [cell for cell in study.cells if not levels or levels.has(cell)]):
        yield fit
        if fit.trained_on:
            yield fit.home


def expression_table(study: Study) -> pd.DataFrame:
    """One row a stored model. For a transfer, `home_pearson` is the tested line's own on the same tracks and scale."""
    rows = []
    for fit in _possible_fits(study, study.cells, study.cells) if has_expression(study.spec) else ():
        result = study.stored(fit)
        if result:
            home = study.stored(fit.home) if fit.trained_on else None
            rows.append(
                {
                    "cell_line": fit.cell,
                    "trained_on": fit.trained_on or fit.cell,
                    "subset": fit.subset,
                    "model": fit.model,
                    **result.summary,
                    "data": study.provenance,
                    "method": result.method,
                    "home_pearson": home.summary["pearson"] if home and home.earlier == result.earlier else np.nan,
                }
            )
    return pd.DataFrame(rows)


def _tasks(study: Study, request: Request) -> Iterable[AnyTask]:
    return expression_fits(study, request.cells)


EXPRESSION = Analysis(
    "expression", Stage(60, "Expression models"), _tasks, expression_table, lambda study: has_expression(study.spec)
)
