"""Held-out predictions as a stored result. Every metric is taken over the rows of all folds together."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..engine.archive import Entry
from ..engine.parts import NumberedParts, OptionalPart, Part, Result
from . import cross_validation, uncertainty
from .metrics import METRICS, accuracy, auroc, metrics, metrics_by
from .uncertainty import Difference, Estimate, leave_out

WITH_INTERVALS = {"accuracy": accuracy, "auroc": auroc}


def evaluation_methods() -> dict[str, object]:
    """For the `methods` of any task that cross-validates and reports intervals."""
    return {"cross-validation": cross_validation.VERSION, "intervals": uncertainty.VERSION}


class HeldOut(Result, ABC):
    """Predictions for rows that their models never saw. `summary` has each metric, some with `_low` and `_high`."""

    summary = Part[dict[str, float]]()
    left_out = OptionalPart[pd.DataFrame]()  # of `leave_out`; format 1 has none

    @abstractmethod
    def leaving_out(self) -> pd.DataFrame:
        """`left_out`, from the stored predictions."""

    @abstractmethod
    def overall(self, metric: str) -> float:
        """A metric that has an interval, from the stored predictions."""

    def estimate(self, metric: str) -> Estimate:
        """A metric with what its interval needs."""
        if self.left_out is None:
            return Estimate.of(self.overall(metric), self.leaving_out(), metric)
        return Estimate.of(self.summary[metric], self.left_out, metric)


def difference(result: HeldOut, reference: HeldOut, metric: str) -> Difference:
    """`result` minus `reference`, paired by chromosome."""
    estimate, base = result.estimate(metric), reference.estimate(metric)
    if result.earlier != reference.earlier or not np.array_equal(estimate.rows, base.rows):
        return Difference(estimate.value - base.value, untestable="not comparable until both are built again")
    return Difference.paired(estimate, base)


def _leave_out(scores: pd.DataFrame) -> pd.DataFrame:
    return leave_out(scores["chrom"], scores["label"].to_numpy(), scores["score"].to_numpy(), **WITH_INTERVALS)


class Classification(HeldOut):
    """Held-out scores of pairs. `summary` also has `pairs`, `chromosomes`, and each metric's `_sd` over the folds."""

    scores = Part[pd.DataFrame]()  # candidate, chrom, span, label, fold and score
    folds = Part[pd.DataFrame]()  # the metrics of each
    seconds = Part[float]()  # of training and scoring
    importance = OptionalPart[pd.DataFrame]()  # a `value` for each column, where the algorithm has them
    model = NumberedParts[Any]()  # by fold, where the algorithm's models are kept

    @property
    def chromosomes(self) -> int:
        """How many were tested. Format 1 does not say so in its summary."""
        return int(self.summary.get("chromosomes") or self.scores["chrom"].nunique())

    def leaving_out(self) -> pd.DataFrame:
        return _leave_out(self.scores)

    def overall(self, metric: str) -> float:
        return WITH_INTERVALS[metric](self.scores["label"].to_numpy(), self.scores["score"].to_numpy())


def _summary(scores: pd.DataFrame, folds: pd.DataFrame, left_out: pd.DataFrame) -> dict[str, float]:
    summary = metrics(scores["label"].to_numpy(), scores["score"].to_numpy()) | {"pairs": len(scores)}
    summary |= folds[list(METRICS)].std().add_suffix("_sd").to_dict()
    for name in WITH_INTERVALS:
        summary[f"{name}_low"], summary[f"{name}_high"] = Estimate.of(summary[name], left_out, name).interval(0, 1)
    return summary | {"chromosomes": scores["chrom"].nunique()}


def summary_of(scores: pd.DataFrame) -> dict[str, float]:
    """The `summary` of a table with chrom, fold, label and score."""
    return _summary(scores, metrics_by(scores, "fold"), _leave_out(scores))


def summarise(scores: pd.DataFrame) -> Iterator[Entry]:
    """The parts of a `Classification` that follow from its scores."""
    folds, left_out = metrics_by(scores, "fold"), _leave_out(scores)
    yield Classification.scores(scores)
    yield Classification.folds(folds)
    yield Classification.left_out(left_out)
    yield Classification.summary(_summary(scores, folds, left_out))
