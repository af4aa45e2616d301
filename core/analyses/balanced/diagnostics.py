"""Checks on whether a balanced score can be believed. None of them is a result."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...engine.task import Task
from ...genome.windows import MIN_SPAN
from ...learning.evaluation import Classification
from ...pairs.candidates import Candidates
from ...study.study import Study
from .fits import Fit, FitInputs
from .protocols import PAPER, PROTOCOLS, STRICT, evaluate, protocol_splits

PLACEMENTS = {"outer": "Outer edges of the called anchors", "middle": "Midpoints of the called anchors"}
_ENDS = ["left_site", "right_site"]


def random_split_fit(cell: str) -> Fit:
    """The strict fit with nothing changed but the split."""
    return Fit(cell, protocol=PAPER, layout=PROTOCOLS[STRICT])


def shared_anchors(study: Study, pairs: pd.DataFrame) -> dict[str, float]:
    """Per protocol, the share of test pairs with a site that a training pair has too."""
    sites, shares = pairs[_ENDS].to_numpy(), {}
    for protocol in PROTOCOLS:
        splits = protocol_splits(protocol, pairs, study)
        seen = [np.isin(sites[split.test], sites[split.train]).any(axis=1) for split in splits]
        shares[protocol] = float(np.concatenate(seen).mean())
    return shares


@dataclass(frozen=True)
class Unsnapped(Task[Study, Classification]):
    """`random_split_fit` with the loops' windows measured from their called anchors, not from the sites.

    Undetected pairs stay on summits, so the model can tell which file a row came from.
    """

    cell: str
    placement: str

    def describe(self) -> str:
        return f"{self.cell}: anchor-offset diagnostic ({self.placement})"

    def inputs(self, study: Study) -> tuple[FitInputs, str]:
        return random_split_fit(self.cell).inputs(study), self.placement

    def methods(self, study: Study) -> Mapping[str, object]:
        return random_split_fit(self.cell).methods(study)

    def cost(self, study: Study) -> float:
        return 2 * random_split_fit(self.cell).cost(study)

    def compute(self, study: Study) -> Entries:
        fit = random_split_fit(self.cell)
        pairs = study.run(fit.sample).pairs.copy()
        loops = pairs[pairs["label"]]
        called = loops[_ENDS].merge(study.run(Candidates(self.cell)).snapped, how="left")
        if self.placement == "outer":
            left, right = called["start1"], called["end2"]
        else:
            left, right = ((called[f"start{n}"] + called[f"end{n}"]) // 2 for n in "12")
        pairs.loc[loops.index, "left"] = left.to_numpy()
        pairs.loc[loops.index, "right"] = np.maximum(right, left + MIN_SPAN).to_numpy()
        values = fit.matrix(study).of_pairs(study, pairs)
        return evaluate(fit.estimator(study), values, pairs, protocol_splits(PAPER, pairs, study))
