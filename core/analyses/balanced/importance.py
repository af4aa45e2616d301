"""Which tracks matter where: the trees' own importance at all 1,500 bins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts, Result
from ...engine.task import Task
from ...errors import InputError
from ...features.columns import Matrix
from ...features.subsets import ALL, Subset
from ...genome.arrays import Array
from ...genome.windows import BINS, REGIONS
from ...learning.algorithms.base import Training
from ...learning.algorithms.registry import ALGORITHMS, TREES, train
from ...pairs.sample import Sample
from ...study.study import Study
from .fits import Fit, fit_seconds, index_memory, learner, matrix_for, sample_rows, settings_for

ZONES = {
    "At the anchors": ("Left anchor", "Right anchor"),
    "Inside the loop": ("Inside",),
    "Outside": ("Left flank", "Right flank"),
}


@dataclass(frozen=True)
class Importance(Task):
    """Part `importance`, from one fit on the whole sample; with `shuffled` labels it is the null.

    The fit is always `uniform`: graded columns show a peak at the anchors even for shuffled labels.
    """

    cell: str
    subset: Subset = ALL
    algorithm: str = "xgboost"
    shuffled: bool = False

    def describe(self) -> str:
        what = "shuffled-label null" if self.shuffled else "importance"
        return f"{self.cell}: {ALGORITHMS[self.algorithm].label} {what} on {self.subset.name}"

    def matrix(self, study: Study) -> Matrix:
        return matrix_for(study, Sample(self.cell), self.subset, "uniform")

    def inputs(self, study: Study) -> Any:
        return [
            self.matrix(study).inputs(),
            self.algorithm,
            settings_for(study, self.algorithm),
            self.shuffled,
        ]

    def cost(self, study: Study) -> float:
        return fit_seconds(study, self.algorithm, self.matrix(study))

    def memory(self, study: Study) -> float:
        matrix, rows = self.matrix(study), sample_rows(study, Sample(self.cell))
        return 6 * rows * matrix.width + index_memory(study, self.algorithm, matrix, rows)

    def compute(self, study: Study) -> Parts:
        labels = study.run(Sample(self.cell))["pairs"]["label"].to_numpy()
        how = learner(study, self.algorithm)
        if self.shuffled:
            labels = np.random.default_rng([how.seed, 2]).permutation(labels)
        values = self.matrix(study).load(study, by_column=self.algorithm != "xgboost")  # saves the others a copy
        data = Training(values, labels, np.arange(len(labels)), how.seed, how.threads)
        return [("importance", pd.DataFrame({"value": train(self.algorithm, data, how.settings).importance}))]


def importance_task(cell: str, subset: Subset, algorithm: str, protocol: str) -> Importance | Fit:
    """Under `paper` the evaluated fit is `uniform` already, and its importance is the one shown."""
    if algorithm not in TREES:
        raise InputError(f"Only {', '.join(TREES)} have an importance of their own; the others have a permutation one.")
    return Fit(cell, subset, algorithm, protocol) if protocol == "paper" else Importance(cell, subset, algorithm)


@dataclass(frozen=True)
class Profile:
    """Shares of a model's importance, (tracks, 1500). They add to 1; bins outside the subset are 0."""

    tracks: tuple[str, ...]
    shares: Array

    @classmethod
    def of(cls, matrix: Matrix, result: Result) -> "Profile":
        values, shares = result["importance"]["value"].to_numpy(), np.zeros((len(matrix.tracks), BINS))
        shares[:, matrix.kept] = values.reshape(len(matrix.tracks), -1) / max(values.sum(), 1e-300)
        return cls(matrix.tracks, shares)

    def by_track(self) -> pd.Series:
        return pd.Series(self.shares.sum(axis=1), self.tracks)

    def by_region(self) -> pd.DataFrame:
        totals = {name: self.shares[:, start:stop].sum(axis=1) for name, (start, stop) in REGIONS.items()}
        return pd.DataFrame(totals, self.tracks)

    def by_zone(self) -> pd.Series:
        totals = self.by_region().sum()
        return pd.Series({zone: totals[list(regions)].sum() for zone, regions in ZONES.items()})

    def top(self, count: int) -> pd.DataFrame:
        """Columns track, bin and share."""
        flat = self.shares.ravel()
        best = np.argsort(-flat, kind="stable")[: min(count, np.count_nonzero(flat))]
        return pd.DataFrame({"track": np.array(self.tracks)[best // BINS], "bin": best % BINS, "share": flat[best]})


def zone_sizes(subset: Subset) -> pd.Series:
    """The share of the subset's bins in each zone: what a model without any preference would show."""
    inside = np.any([(np.arange(BINS) >= start) & (np.arange(BINS) < stop) for start, stop in subset.ranges], axis=0)
    return Profile(("",), inside[None] / inside.sum()).by_zone()
