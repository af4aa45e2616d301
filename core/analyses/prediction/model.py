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
from ...learning.dataset import Dataset
from .features import PairFeatures, by_chromosome
from .formula import xi_beer

CHUNK_PAIRS = 100_000
TREES = 250
TREE_SETTINGS = {
    "objective": "binary:logistic", "max_depth": 5, "learning_rate": 0.06, "max_bin": 64,
    "min_child_weight": 5, "colsample_bytree": 0.25, "reg_lambda": 20,
}  # fmt: skip
_PRIOR_SHARE = 0.7  # of the prior in the log-odds that the trees start from; chosen on chr1, 6, 11 and 16
_EVEN_PRIOR = -6.0  # about the prior of a pair that loops half of the time


class PairTrees(Boosting):
    """XGBoost on `PairFeatures`, in which 0 is a value like any other. It predicts log-odds.

    The trees start from the prior, the last column, and learn only what it misses. Those of format 1 did not.
    """

    defaults: ClassVar[Settings] = {**TREE_SETTINGS, "n_estimators": TREES}
    threaded = False  # the folds' matrices are small, so the cores do more side by side
    missing = np.nan
    output = "margin"
    quantile_rows = 10_000

    def _start(self, values: Array, rows: Array | slice) -> Array:
        return np.asarray(_PRIOR_SHARE * (values[rows, -1] - _EVEN_PRIOR))

    def _learn(self, data: Dataset, rows: Array) -> None:
        super()._learn(data, rows)
        self._booster.set_attr(starts_from="prior")

    def predict(self, values: Array) -> Array:
        if self._booster.attr("starts_from") is None:
            return super().predict(values[:, : self._booster.num_features()])
        start = self._start(values, slice(None))
        return np.asarray(self._booster.inplace_predict(values, predict_type=self.output, base_margin=start))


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
    features: Sequence[str] | None  # format 1 did not store them; its features lead today's

    def _require_same(self, names: Sequence[str]) -> None:
        """Features that were added at the end since the training do not reach the trees."""
        expected = self.features or []
        for trained, computed in zip_longest(expected, names[: len(expected)]):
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
