"""The loop that fits an algorithm on each split and scores the rows held out."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from ..engine.result import Parts
from ..errors import InputError
from ..genome.arrays import Array
from .algorithms.base import Model, Settings, Training
from .algorithms.registry import ALGORITHMS, train
from .metrics import summarise
from .splits import Split

T = TypeVar("T")


@dataclass(frozen=True)
class Learner:
    algorithm: str
    settings: Settings
    seed: int
    threads: int

    def each_split(
        self, values: Array, labels: Array, plan: Sequence[Split], use: Callable[[Model, Split], T]
    ) -> list[T]:
        """Trains on each split in turn or side by side, whichever keeps the cores busy."""
        side_by_side = 1 if ALGORITHMS[self.algorithm].threaded else min(self.threads, len(plan))

        def one(split: Split) -> T:
            if labels[split.train].all() or not labels[split.train].any():
                raise InputError("A fold's training rows are all of one class. The study needs more loops.")
            data = Training(values, labels, split.train, self.seed, self.threads // side_by_side)
            return use(train(self.algorithm, data, self.settings), split)

        with ThreadPoolExecutor(side_by_side) as pool:
            return list(pool.map(one, plan))

    def evaluate(self, values: Array, pairs: pd.DataFrame, plan: Sequence[Split]) -> Parts:
        """The parts of `summarise`, `seconds`, and where the algorithm has them `importance` and `model<fold>`."""
        started = time.perf_counter()
        fitted = self.each_split(
            values,
            pairs["label"].to_numpy(),
            plan,
            lambda model, split: (model.score(values[split.test]), model.importance, model.export),
        )
        yield "seconds", time.perf_counter() - started
        yield from summarise(score_table(pairs, plan, [scores for scores, _, _ in fitted]))
        if importances := [importance for _, importance, _ in fitted if importance is not None]:
            yield "importance", pd.DataFrame({"value": np.mean(importances, axis=0)})
        for split, (_, _, export) in zip(plan, fitted, strict=True):
            if export:
                yield f"model{split.fold}", export()


def score_table(pairs: pd.DataFrame, plan: Sequence[Split], scores: Sequence[Array]) -> pd.DataFrame:
    """The tested pairs in their own order: candidate, chrom, span, label, fold and score."""
    rows = np.concatenate([split.test for split in plan])
    table = pairs.assign(span=pairs["right"] - pairs["left"]).iloc[rows][["candidate", "chrom", "span", "label"]]
    fold = np.concatenate([np.full(len(split.test), split.fold) for split in plan])
    return table.assign(fold=fold, score=np.concatenate(scores).astype(np.float32)).sort_index(ignore_index=True)
