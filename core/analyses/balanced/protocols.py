"""The two ways to test a model of the balanced sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...genome.arrays import Array
from ...learning.algorithms.base import Algorithm
from ...learning.cross_validation import cross_validate
from ...learning.dataset import Dataset
from ...learning.evaluation import Classification, summarise
from ...learning.splits import FOLDS, Split, chromosome_splits, random_split
from ...study.study import Study

STRICT, PAPER = "strict", "paper"
PROTOCOLS = {STRICT: "graded", PAPER: "uniform"}  # each with its layout


def protocol_splits(protocol: str, pairs: pd.DataFrame, study: Study) -> list[Split]:
    """Folds of whole chromosomes, or the paper's one random split."""
    if protocol == STRICT:
        return chromosome_splits(pairs["chrom"], study.assembly)
    return [random_split(pairs["label"].to_numpy(), study.settings.seed)]


def most_splits(protocol: str) -> int:
    """For estimates of time and memory."""
    return FOLDS if protocol == STRICT else 1


def score_table(pairs: pd.DataFrame, rows: Array, folds: Array, scores: Array) -> pd.DataFrame:
    """The `scores` of a `Classification`, for these rows of the pairs."""
    tested = pairs.assign(span=pairs["right"] - pairs["left"]).iloc[rows][["candidate", "chrom", "span", "label"]]
    return tested.assign(fold=folds, score=scores.astype(np.float32)).reset_index(drop=True)


def evaluate(algorithm: Algorithm, values: Array, pairs: pd.DataFrame, splits: Sequence[Split]) -> Entries:
    """Cross-validates the algorithm on the pairs' values, and gives the parts of a `Classification`."""
    tested = cross_validate(Dataset(values, pairs["label"].to_numpy()), algorithm, splits)
    yield Classification.seconds(tested.seconds)
    yield from summarise(score_table(pairs, tested.rows, tested.fold_numbers, tested.predictions))
    if algorithm.has_importance:
        importance = np.array([fold.model.importance() for fold in tested.folds]).mean(axis=0)
        yield Classification.importance(pd.DataFrame({"value": importance}))
    if algorithm.models_are_kept:
        for fold in tested.folds:
            yield Classification.model(fold.split.fold, fold.model.save())
