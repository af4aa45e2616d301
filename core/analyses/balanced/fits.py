"""One algorithm on one subset of one cell line under one protocol, and the baselines to judge it by."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.result import Parts
from ...engine.task import Task
from ...errors import InputError
from ...features.columns import Matrix
from ...features.subsets import ALL, Subset
from ...genome.windows import LAYOUTS
from ...learning.algorithms.base import Settings
from ...learning.algorithms.registry import ALGORITHMS
from ...learning.cross_validation import Learner
from ...learning.splits import PROTOCOLS, splits
from ...pairs.sample import NEGATIVES, Sample, anchor_strengths
from ...pairs.sites import Sites, has_peak_sites, require_peak_sites
from ...study.study import Study

BASELINES = {"distance": "Distance alone", "strength": "Anchor strength + distance"}


def baselines_of(study: Study, cell: str) -> list[str]:
    return [kind for kind in BASELINES if kind == "distance" or has_peak_sites(study, cell)]


def matrix_for(study: Study, sample: Sample, subset: Subset, layout: str) -> Matrix:
    if not (tracks := subset.tracks_in(study, sample.cell)):
        raise InputError(f"{sample.cell} has no track of the subset {subset.name!r}.")
    return Matrix(sample, tuple(tracks), layout, subset.ranges)


def settings_for(study: Study, algorithm: str, paper_cell: str | None = None) -> Settings:
    special = {"hidden_layer_sizes": [10, 40]} if (algorithm, paper_cell) == ("mlp", "K562") else {}
    return {**ALGORITHMS[algorithm].defaults, **special, **study.spec.algorithms.get(algorithm, {})}


def learner(study: Study, algorithm: str, paper_cell: str | None = None) -> Learner:
    return Learner(algorithm, settings_for(study, algorithm, paper_cell), study.settings.seed, study.threads)


def sample_rows(study: Study, sample: Sample) -> int:
    """For estimates, which are also asked for before the sample is drawn."""
    drawn = study.stored(sample)
    return 2 * int(drawn["report"]["kept"] if drawn else study.settings.max_loops)


def fit_seconds(study: Study, algorithm: str, matrix: Matrix) -> float:
    return 0.1 + ALGORITHMS[algorithm].seconds * sample_rows(study, matrix.sample) * (matrix.width + 1000) / 1e6


def index_memory(study: Study, algorithm: str, matrix: Matrix, rows: int) -> float:
    """XGBoost keeps quantiles and histograms of each column, and indexes each value that is not 0. Peak tracks have
    few of those, and signal tracks little else."""
    signals = sum(not study.track(matrix.sample.cell, track).is_peaks(study) for track in matrix.tracks)
    return 35_000 * matrix.width + 14 * rows * len(matrix.kept) * signals if algorithm == "xgboost" else 0


def fit_memory(study: Study, algorithm: str, matrix: Matrix, rows: int, at_once: int = 1) -> float:
    kernel = 9 * rows**2 if algorithm == "svm" else 0
    copies = 5 if ALGORITHMS[algorithm].is_tree else 8  # bytes a cell
    one_fit = copies * rows * matrix.width + kernel + index_memory(study, algorithm, matrix, rows)
    return 4 * rows * matrix.width + at_once * one_fit


@dataclass(frozen=True)
class Fit(Task):
    """The parts of `Learner.evaluate`."""

    cell: str
    subset: Subset = ALL
    algorithm: str = "xgboost"
    protocol: str = "strict"
    negatives: str = "distance"
    layout: str | None = None  # where it is not the protocol's own

    def __post_init__(self) -> None:
        choices = (
            ("protocol", PROTOCOLS),
            ("algorithm", ALGORITHMS),
            ("negatives", NEGATIVES),
            ("layout", LAYOUTS),
        )
        for name, known in choices:
            if (value := getattr(self, name)) is not None and value not in known:
                raise InputError(f"Unknown {name} {value!r}. Choose from {', '.join(known)}.")

    def describe(self) -> str:
        return f"{self.cell}: {ALGORITHMS[self.algorithm].label} on {self.subset.name} ({self.protocol})"

    def matrix(self, study: Study) -> Matrix:
        return matrix_for(
            study, Sample(self.cell, self.negatives), self.subset, self.layout or PROTOCOLS[self.protocol]
        )

    def learner(self, study: Study) -> Learner:
        return learner(study, self.algorithm, self.cell if self.protocol == "paper" else None)

    def inputs(self, study: Study) -> Any:
        return [self.matrix(study).inputs(), self.algorithm, self.learner(study).settings, self.protocol]

    def cost(self, study: Study) -> float:
        return fit_seconds(study, self.algorithm, self.matrix(study)) * (5 if self.protocol == "strict" else 1)

    def memory(self, study: Study) -> float:
        matrix = self.matrix(study)
        at_once = min(study.threads, 5) if self.protocol == "strict" and not ALGORITHMS[self.algorithm].threaded else 1
        return fit_memory(study, self.algorithm, matrix, int(0.9 * sample_rows(study, matrix.sample)), at_once)

    def compute(self, study: Study) -> Parts:
        matrix = self.matrix(study)
        pairs = study.run(matrix.sample)["pairs"]
        plan = splits(self.protocol, pairs, study.assembly, study.settings.seed)
        return self.learner(study).evaluate(matrix.load(study), pairs, plan)


@dataclass(frozen=True)
class Baseline(Task):
    """XGBoost without any track: on the span alone, or on the span and the two sites' peak heights."""

    cell: str
    kind: str
    protocol: str = "strict"
    negatives: str = "distance"

    def describe(self) -> str:
        return f"{self.cell}: baseline, {BASELINES[self.kind].lower()}"

    def inputs(self, study: Study) -> Any:
        if self.kind == "strength":
            require_peak_sites(study, self.cell, "The anchor-strength baseline")
        return [Sample(self.cell, self.negatives), self.kind, self.protocol, settings_for(study, "xgboost")]

    def compute(self, study: Study) -> Parts:
        pairs = study.run(Sample(self.cell, self.negatives))["pairs"]
        values = (pairs["right"] - pairs["left"]).to_numpy(np.float32)[:, None]
        if self.kind == "strength":
            values = np.hstack([values, anchor_strengths(pairs, study.run(Sites(self.cell))["sites"])])
        plan = splits(self.protocol, pairs, study.assembly, study.settings.seed)
        return learner(study, "xgboost").evaluate(values, pairs, plan)
