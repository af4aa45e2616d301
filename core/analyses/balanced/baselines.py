"""What a model can score without any track."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.parts import Entries
from ...engine.task import Task
from ...learning.algorithms.base import Settings
from ...learning.algorithms.registry import MAIN_ALGORITHM
from ...learning.evaluation import Classification
from ...pairs.sample import DEFAULT_NEGATIVES, Sample, anchor_strengths
from ...pairs.sites import Sites, has_peak_sites, require_peak_sites
from ...study.study import Study
from .estimators import estimator_for, settings_for
from .fits import fitting_methods
from .protocols import STRICT, evaluate, protocol_splits

BASELINES = {"distance": "Distance alone", "strength": "Anchor strength + distance"}


def baselines_of(study: Study, cell: str) -> list[str]:
    """Anchor strength needs sites from peaks."""
    return [kind for kind in BASELINES if kind == "distance" or has_peak_sites(study, cell)]


class _Inputs(NamedTuple):
    sample: Sample
    kind: str
    protocol: str
    settings: Settings


@dataclass(frozen=True)
class Baseline(Task[Study, Classification]):
    """XGBoost on the span alone, or on the span and the two sites' peak heights."""

    cell: str
    kind: str
    protocol: str = STRICT
    negatives: str = DEFAULT_NEGATIVES

    def describe(self) -> str:
        return f"{self.cell}: baseline, {BASELINES[self.kind].lower()}"

    def inputs(self, study: Study) -> _Inputs:
        if self.kind == "strength":
            require_peak_sites(study, self.cell, "The anchor-strength baseline")
        return _Inputs(Sample(self.cell, self.negatives), self.kind, self.protocol, settings_for(study, MAIN_ALGORITHM))

    def methods(self, study: Study) -> Mapping[str, object]:
        return fitting_methods(MAIN_ALGORITHM)

    def compute(self, study: Study) -> Entries:
        pairs = study.run(self.inputs(study).sample).pairs
        values = (pairs["right"] - pairs["left"]).to_numpy(np.float32)[:, None]
        if self.kind == "strength":
            values = np.hstack([values, anchor_strengths(pairs, study.run(Sites(self.cell)).sites)])
        splits = protocol_splits(self.protocol, pairs, study)
        return evaluate(estimator_for(study, MAIN_ALGORITHM), values, pairs, splits)
