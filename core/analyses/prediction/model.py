"""The genome-wide model: boosted trees, a calibration, and the precision that each score reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...learning.algorithms.boosting import load_booster
from .features import PairFeatures, xi_beer

if TYPE_CHECKING:
    from xgboost import Booster

CHUNK_PAIRS = 100_000


def by_chromosome(
    landscape: pd.DataFrame, pairs: pd.DataFrame, tracks: Sequence[str]
) -> Iterator[tuple[str, Array, PairFeatures]]:
    """Each chromosome with its rows of `pairs` and their features."""
    sites = landscape.groupby("chrom").indices
    for chrom, rows in pairs.groupby("chrom", observed=True).indices.items():
        left, right = (pairs[end].to_numpy()[rows] - sites[chrom][0] for end in ("left_site", "right_site"))
        yield chrom, rows, PairFeatures(landscape.iloc[sites[chrom]], left, right, tracks)


def chunks(rows: Array) -> list[Array]:
    return np.array_split(rows, 1 + len(rows) // CHUNK_PAIRS)


@dataclass(frozen=True)
class Scorer:
    """Trees with their calibration, as JSON.

    `calibration` has `slope` and `intercept` from margin to log-odds, and ascending `scores` with the
    `precisions` that calls at or above them reached on chromosomes that the trees had not seen.
    """

    trees: Sequence[Any]
    calibration: dict[str, Any]
    prior_weight: float
    threads: int = 1

    @cached_property
    def _boosters(self) -> list["Booster"]:
        return [load_booster(dumped, self.threads) for dumped in self.trees]

    def score(self, features: PairFeatures, rows: Array) -> Array:
        from scipy.special import expit

        if self._boosters[0].num_features() != len(features.names):
            raise InputError("This model was trained on other features. Train it again with this version.")
        margins = []
        for chunk in chunks(rows):
            values = features.matrix(chunk)
            trees = np.mean([each.inplace_predict(values, predict_type="margin") for each in self._boosters], axis=0)
            margins.append(trees.reshape(-1) + self.prior_weight * features.prior[chunk])
        return np.asarray(expit(self.calibration["slope"] * np.concatenate(margins) + self.calibration["intercept"]))

    def precision(self, scores: Array) -> Array:
        """The highest precision at which each score is still called."""
        reached = np.searchsorted(self.calibration["scores"], scores, "right")
        return np.asarray(np.r_[0, self.calibration["precisions"]][reached])


def score_genome(landscape: pd.DataFrame, pairs: pd.DataFrame, tracks: Sequence[str], scorer_of: Any) -> pd.DataFrame:
    """Columns score, precision and formula (of Xi & Beer), a row for each pair. `scorer_of` takes a chromosome."""
    values = np.zeros((len(pairs), 3), dtype=np.float32)
    for chrom, rows, features in by_chromosome(landscape, pairs, tracks):
        scorer: Scorer = scorer_of(chrom)
        scores = scorer.score(features, np.arange(len(rows)))
        values[rows, 0], values[rows, 1] = scores, scorer.precision(scores)
    values[:, 2] = xi_beer(landscape, pairs["left_site"].to_numpy(), pairs["right_site"].to_numpy())
    return pd.DataFrame(values, columns=["score", "precision", "formula"])
