"""Metrics as the columns that charts take."""

from collections.abc import Mapping

from ...core.learning.evaluation import WITH_INTERVALS
from ..figures.charts import HIGH, LOW
from ..view import View
from ..wording import METRIC_LABELS

COMPARABLE = {name: METRIC_LABELS[name] for name in WITH_INTERVALS}
NAME = "Subset name"
INTERVALS = "Bars: 95% intervals over chromosomes."


def measure(summary: Mapping[str, float], metric: str = "accuracy", label: str | None = None) -> dict[str, float]:
    """A metric of a result's summary, with its interval where it has one."""
    bounds = {LOW: summary[f"{metric}_low"], HIGH: summary[f"{metric}_high"]} if f"{metric}_low" in summary else {}
    return {label or METRIC_LABELS[metric]: summary[metric], **bounds}


def subset_columns(view: View, name: str) -> dict[str, str]:
    """A subset as figures label it, and as commands and links name it."""
    return {"Subset": view.label(name), NAME: name}
