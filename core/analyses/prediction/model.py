"""The genome-wide model: boosted trees, a calibration, and the precision that each score reaches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar, TypedDict

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...learning.algorithms.base import Settings
from ...learning.algorithms.boosting import Boosting
from .features import PairFeatures, by_chromosome
from .formula import xi_beer

CHUNK_PAIRS = 100_000
TREES = 250
TREE_SETTINGS = {
    "objective": "binary:logistic", "max_depth": 5, "learning_rate": 0.06, "max_bin": 64,
    "min_child_weight": 5, "colsample_bytree": 0.25, "reg_lambda": 20,
}  # fmt: skip


class PairTrees(Boosting):
    """XGBoost on `PairFeatures`, in which 0 is a value like any other. It predicts log-odds."""

    defaults: ClassVar[Settings] = {**TREE_SETTINGS, "n_estimators": TREES}
    threaded = False  # the folds' matrices are small, so the cores do more side by side
    missing = np.nan
    output = "margin"
    quantile_rows = 10_000


class Calibration(TypedDict):
    """From margins to log-odds, and ascending scores with the precision that calls at or above each reached."""

    slope: float
    intercept: float
    scores: list[float]
    precisions: list[float]


def chunks(rows: Array) -> list[Array]:
    """The rows in pieces whose features fit in memory."""
    return np.array_split(rows, 1 + len(rows) // CHUNK_PAIRS)


@dataclass(frozen=True)
class Scorer:
    """Fitted trees, whose margins are averaged, with a calibration from chromosomes that they had not seen."""

    trees: Sequence[PairTrees]
    calibration: Calibration
    prior_weight: float
    features: Sequence[str] | None  # format 1 did not store them; its features are those of FEATURES_VERSION 1

    def _require_same(self, names: Sequence[str]) -> None:
        for trained, computed in zip_longest(names if self.features is None else self.features, names):
            if trained != computed:
                raise InputError(
                    f"This model was trained on other features: it expects {trained!r} where this version computes "
                    f"{computed!r}. Train it again with this version."
                )

    def score(self, features: PairFeatures, rows: Array) -> Array:
        """The calibrated chance that each of these pairs is an observed loop."""
        from scipy.special import expit

        self._require_same(features.names)
        margins = []
        for chunk in chunks(rows):
            values = features.matrix(chunk)
            by_trees = np.mean([trees.predict(values) for trees in self.trees], axis=0)
            margins.append(by_trees + self.prior_weight * features.prior[chunk])
        return np.asarray(expit(self.calibration["slope"] * np.concatenate(margins) + self.calibration["intercept"]))

    def precision(self, scores: Array) -> Array:
        """The highest precision at which each score is still called."""
        reached = np.searchsorted(self.calibration["scores"], scores, "right")
        return np.asarray(np.r_[0, self.calibration["precisions"]][reached])


def score_genome(
    landscape: pd.DataFrame, pairs: pd.DataFrame, tracks: Sequence[str], scorer_of: Callable[[str], Scorer]
) -> pd.DataFrame:
    """Columns score, precision and formula (of Xi & Beer), a row for each pair. `scorer_of` takes a chromosome."""
    score, precision = np.zeros((2, len(pairs)), dtype=np.float32)
    for chrom, rows, features in by_chromosome(landscape, pairs, tracks):
        scorer = scorer_of(chrom)
        scores = scorer.score(features, np.arange(len(rows)))
        score[rows], precision[rows] = scores, scorer.precision(scores)
    formula = xi_beer(landscape, pairs["left_site"].to_numpy(), pairs["right_site"].to_numpy())
    return pd.DataFrame({"score": score, "precision": precision, "formula": formula.astype(np.float32)})
