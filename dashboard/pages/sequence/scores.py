"""The summaries of sequence models as tables and figures."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from ....core.analyses.sequence.table import COLUMNS, SequenceScores
from ...blocks import Figure, Text
from ...figures.charts import HIGH, LOW, Marks, dots

AUROC = "AUROC"
CHANCE = 0.5
INTERVALS = "Dotted line: guessing. Bars: 95% intervals over chromosomes or blocks, wide where there are few."
_HEADINGS = {
    "negatives": "Negatives",
    "auroc": AUROC,
    "auroc_low": LOW,
    "auroc_high": HIGH,
    "auprc": "Average precision",
    "rows": "Tested",
}
_AXIS_MARGIN = 0.02
_AROUND_THE_PLOT, _PIXELS_A_DOT = 160, 9  # in half a page the legend takes several rows


def summaries(results: Iterable[SequenceScores | None]) -> pd.DataFrame:
    """The rows of those that are there."""
    tables = [result.summary for result in results if result and len(result.summary)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def skipped(results: Iterable[SequenceScores | None]) -> Iterator[Text]:
    """Why some could not be trained."""
    return map(Text, dict.fromkeys(result.skipped for result in results if result and result.skipped))


def measures(rows: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """Rows of a summary as charts take them, after the columns that label them."""
    return pd.DataFrame(labels, index=rows.index).join(rows[list(_HEADINGS)].rename(columns=_HEADINGS))


def auroc_dots(table: pd.DataFrame, side_by_side: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """A row for each `Input` and a colour for each `Model`, on a scale that holds all that is shown side by side."""
    figure = dots(table, "Input", AUROC, Marks("Model", colours), CHANCE)
    lowest = min(CHANCE, side_by_side[[AUROC, LOW]].min().min())
    figure["layout"]["xaxis"]["range"] = [lowest - _AXIS_MARGIN, 1 + _AXIS_MARGIN]
    figure["layout"]["height"] = _AROUND_THE_PLOT + _PIXELS_A_DOT * len(colours) * table["Input"].nunique()
    return figure
