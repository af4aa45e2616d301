"""The model of Dong et al. 2012: a forest says whether a gene is on, and a linear regression how high."""

from dataclasses import dataclass

import numpy as np

from ...genome.arrays import Array
from ...learning.algorithms.base import Training
from ...learning.algorithms.trees import fit_forest

OFFSET = 0.1
_PSEUDOCOUNTS = (0.001, 0.01, 0.05, 0.2)  # as shares of the track's 99th percentile
_FOREST = {"n_estimators": 100, "min_samples_leaf": 5}


def to_level(values: Array) -> Array:
    return np.asarray(np.log2(values + OFFSET))


OFF = float(to_level(np.zeros(1))[0])


def is_on(level: Array) -> Array:
    return level > OFF + 1e-6


def correlations(columns: Array, target: Array) -> Array:
    """Pearson r of each column with the target; 0 for a constant column."""
    centred, aim = columns - columns.mean(axis=0), (target - target.mean()).astype(columns.dtype)
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) * (aim @ aim))
    return np.asarray(
        np.divide(aim @ centred, scale, out=np.zeros(len(scale)), where=np.ptp(columns, axis=0) * scale > 0)
    )


@dataclass(frozen=True)
class BestBins:
    """Per track: the bin and the pseudocount whose logarithm follows expression best."""

    bins: Array
    pseudocounts: Array
    correlations: Array  # (tracks, 81), at each track's pseudocount

    @classmethod
    def choose(cls, signal: Array, level: Array) -> "BestBins":
        """`signal` is (training genes, tracks, 81)."""
        chosen = []
        for track in signal.transpose(1, 0, 2).clip(min=0):
            top = np.quantile(track[track > 0], 0.99) if track.any() else 1.0
            tried = np.array([correlations(np.log2(track + np.float32(share * top)), level) for share in _PSEUDOCOUNTS])
            share, best = np.unravel_index(np.abs(tried).argmax(), tried.shape)
            chosen.append((best, _PSEUDOCOUNTS[share] * top, tried[share]))
        return cls(*map(np.array, zip(*chosen, strict=True)))

    def columns(self, signal: Array) -> Array:
        return np.asarray(np.log2(signal[:, np.arange(len(self.bins)), self.bins].clip(min=0) + self.pseudocounts))


@dataclass(frozen=True)
class TwoStep:
    predicted: Array
    chance_on: Array
    on_importance: Array
    level_importance: Array


def two_step(columns: Array, level: Array, train: Array, test: Array, seed: int, threads: int) -> TwoStep:
    on = is_on(level)
    expressed = train[on[train]]
    mean, spread = columns[expressed].mean(axis=0), columns[expressed].std(axis=0)
    design = np.c_[(columns - mean) / np.where(spread > 1e-9, spread, 1), np.ones(len(columns))]
    # A ridge worth one gene keeps sparse tracks that nearly coincide from getting huge opposite weights.
    ridge = np.diag(np.r_[np.ones(columns.shape[1]), 0])
    weights = np.linalg.solve(design[expressed].T @ design[expressed] + ridge, design[expressed].T @ level[expressed])
    # Each track's part of the explained variance (Pratt): its standardised weight times its correlation.
    part = (weights[:-1] * correlations(design[expressed, :-1], level[expressed])).clip(min=0)
    chance, importance = np.ones(len(test)), np.zeros(columns.shape[1])
    if len(expressed) < len(train):
        forest = fit_forest(Training(columns, on, train, seed, threads), _FOREST)
        chance, importance = forest.score(columns[test]), np.asarray(forest.importance)
    predicted = np.where(chance > 0.5, (design[test] @ weights).clip(OFF, level[train].max()), OFF)
    return TwoStep(predicted, chance, importance, part / (part.sum() or 1))
