"""Training on every candidate, with calibration and call thresholds from inside the training folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...learning.algorithms.boosting import dump_booster
from ...learning.metrics import ranked_counts
from .model import by_chromosome, chunks

if TYPE_CHECKING:
    from xgboost import Booster

TREES = 250
SETTINGS = {
    "objective": "binary:logistic", "max_depth": 5, "learning_rate": 0.06, "max_bin": 64,
    "min_child_weight": 5, "colsample_bytree": 0.25, "reg_lambda": 20,
}  # fmt: skip
_QUANTILE_ROWS = 30_000
_MIN_CALLS = 20  # fewer say nothing about precision


@dataclass(frozen=True)
class Examples:
    values: Array
    labels: Array
    folds: Array
    prior: Array

    @classmethod
    def of(
        cls, lines: Sequence[tuple[pd.DataFrame, pd.DataFrame]], tracks: Sequence[str], assembly: Assembly
    ) -> "Examples":
        """From each cell line's landscape and labelled candidates."""
        pairs = pd.concat([pairs[["chrom", "label"]] for _, pairs in lines], ignore_index=True)
        values, prior, first = None, np.zeros(len(pairs)), 0
        for landscape, own in lines:
            for _, rows, features in by_chromosome(landscape, own, tracks):
                values = np.empty((len(pairs), len(features.names)), np.float32) if values is None else values
                prior[first + rows] = features.prior
                for chunk in chunks(np.arange(len(rows))):
                    values[first + rows[chunk]] = features.matrix(chunk)
            first += len(own)
        assert values is not None
        return cls(values, pairs["label"].to_numpy(), assembly.folds(pairs["chrom"]), prior)

    def grow(self, rows: Array, seed: int, threads: int) -> "Booster":
        import xgboost

        common: dict[str, Any] = {"max_bin": SETTINGS["max_bin"], "nthread": threads}
        quantiles = xgboost.QuantileDMatrix(self.values[rows[:: 1 + len(rows) // _QUANTILE_ROWS]], **common)
        matrix = xgboost.QuantileDMatrix(self.values[rows], self.labels[rows], ref=quantiles, **common)
        return xgboost.train({**SETTINGS, "seed": seed, "nthread": threads}, matrix, TREES)


def calibrate(margins: Array, labels: Array) -> dict[str, Any]:
    """The `calibration` of a `Scorer`, from margins of pairs that the trees did not train on."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(solver="newton-cholesky").fit(margins[:, None], labels)
    scores, hits, false = ranked_counts(labels, fitted.predict_proba(margins[:, None])[:, 1])
    precision = np.where(hits + false >= _MIN_CALLS, np.floor(200 * hits / (hits + false)) / 200, 0)
    levels, lowest = np.unique(np.maximum.accumulate(precision[::-1]), return_index=True)
    return {
        "slope": float(fitted.coef_[0, 0]),
        "intercept": float(fitted.intercept_[0]),
        "scores": scores[::-1][lowest].tolist(),
        "precisions": levels.tolist(),
    }


def train_folds(examples: Examples, prior_weight: float, seed: int, threads: int) -> Parts:
    """One model for each two folds left out, as parts `trees<i>-<j>`, and `folds`.

    Fold i is scored by the mean of the models that left it out. Each of those also left out a fold j, so
    their margins there calibrate it without a look at fold i. `folds` maps each fold to its `trees` and
    `calibration`; `all` has the calibration from every fold, for a model trained on all of them.
    """
    present = np.unique(examples.folds[examples.labels]).tolist()
    if len(present) < 3:
        raise InputError("Genome-wide prediction needs loops on chromosomes of at least three of the five folds.")
    margins: dict[tuple[int, int], Array] = {}  # (the fold to calibrate, the fold scored)
    rows = {fold: np.flatnonzero(examples.folds == fold) for fold in present}
    for pair in combinations(present, 2):
        booster = examples.grow(np.flatnonzero(~np.isin(examples.folds, pair)), seed, threads)
        yield f"trees{pair[0]}-{pair[1]}", dump_booster(booster)
        for outer, inner in (pair, pair[::-1]):
            trees = booster.inplace_predict(examples.values[rows[inner]], predict_type="margin")
            margins[outer, inner] = trees + prior_weight * examples.prior[rows[inner]]

    def calibration(scored: dict[int, Array]) -> dict[str, Any]:
        return calibrate(
            np.concatenate(list(scored.values())), np.concatenate([examples.labels[rows[f]] for f in scored])
        )

    others = {fold: [other for other in present if other != fold] for fold in present}
    folds: dict[str, Any] = {
        str(fold): {
            "trees": [f"trees{min(fold, other)}-{max(fold, other)}" for other in others[fold]],
            "calibration": calibration({other: margins[fold, other] for other in others[fold]}),
        }
        for fold in present
    }
    everywhere = calibration(
        {fold: np.mean([margins[other, fold] for other in others[fold]], axis=0) for fold in present}
    )
    yield "folds", folds | {"all": {"trees": folds[str(present[0])]["trees"], "calibration": everywhere}}
