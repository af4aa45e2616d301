"""Trains the genome-wide model, with calibration and call thresholds from inside the training folds."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypedDict

import numpy as np

from ...engine.parts import Entries, NumberedParts, OptionalPart, Part, Result
from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...learning.algorithms.base import State
from ...learning.cross_validation import cross_validate
from ...learning.metrics import ranked_counts
from ...learning.splits import Split, assign_folds, row_folds
from .examples import Examples
from .model import Calibration, PairTrees

UNSEEN = "all"  # stands for the fold of a chromosome that no model has trained on
_MIN_CHROMOSOMES = 3  # one each to train on, to calibrate on and to score
_MIN_CALLS = 20  # fewer say nothing about precision
_PRECISION_STEPS = 200


class FoldRecipe(TypedDict):
    """The trees that left a fold out, by their parts' names, and their calibration."""

    trees: list[str]
    calibration: Calibration


class TrainedFolds(Result):
    """One model for each two folds left out.

    Fold i is scored by the mean of the models that left it out. Each of those also left out a fold j, so their margins
    there calibrate it without a look at fold i. `UNSEEN` has the calibration from every fold.
    """

    trees = NumberedParts[State](keep=False)  # as "i-j"
    folds = Part[dict[str, FoldRecipe]]()
    fold_of = OptionalPart[Mapping[str, int]]()  # format 1 dealt all the assembly's chromosomes
    features = OptionalPart[list[str]]()


def calibrate(margins: Array, labels: Array, weights: Array | None) -> Calibration:
    """From margins of pairs that the trees did not train on."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(solver="newton-cholesky").fit(margins[:, None], labels, weights)
    scores, hits, false_calls = ranked_counts(labels, fitted.predict_proba(margins[:, None])[:, 1], weights)
    calls = hits + false_calls
    precision = np.where(calls >= _MIN_CALLS, np.floor(_PRECISION_STEPS * hits / calls) / _PRECISION_STEPS, 0)
    levels, lowest = np.unique(np.maximum.accumulate(precision[::-1]), return_index=True)
    return Calibration(
        slope=float(fitted.coef_[0, 0]),
        intercept=float(fitted.intercept_[0]),
        scores=scores[::-1][lowest].tolist(),
        precisions=levels.tolist(),
    )


def train_folds(examples: Examples, trees: PairTrees, prior_weight: float, assembly: Assembly) -> Entries:
    """The parts of `TrainedFolds`."""
    data, chroms = examples.data, examples.chroms.unique()
    if len(chroms) < _MIN_CHROMOSOMES:
        raise InputError(
            f"Genome-wide prediction needs loops on at least three chromosomes, and they lie on {', '.join(chroms)}."
        )
    fold_of = assign_folds(chroms, assembly)
    fold, folds = row_folds(examples.chroms, fold_of), sorted(set(fold_of.values()))
    couples = list(combinations(folds, 2))
    left_out = [np.isin(fold, couple) for couple in couples]
    splits = [Split(number, np.flatnonzero(~held), np.flatnonzero(held)) for number, held in enumerate(left_out)]

    # margins[i, row] comes from the model that left out fold i and the row's own fold.
    margins = np.full((len(folds), len(fold)), np.nan)
    for (one, other), trained in zip(couples, cross_validate(data, trees, splits).folds, strict=True):
        rows = trained.split.test
        also_left_out = np.where(fold[rows] == one, other, one)
        margins[also_left_out, rows] = trained.predictions + prior_weight * examples.prior[rows]
        yield TrainedFolds.trees(f"{one}-{other}", trained.model.save())

    def recipe(scored_fold: int, held_out: Array) -> FoldRecipe:
        known = np.isfinite(held_out)
        weights = None if data.weights is None else data.weights[known]
        names = [f"trees{one}-{other}" for one, other in couples if scored_fold in (one, other)]
        return FoldRecipe(trees=names, calibration=calibrate(held_out[known], data.targets[known], weights))

    recipes = {str(number): recipe(number, margins[number]) for number in folds}
    yield TrainedFolds.folds(recipes | {UNSEEN: recipe(folds[0], np.nanmean(margins, axis=0))})
    yield TrainedFolds.fold_of(fold_of)
    yield TrainedFolds.features(examples.features)
