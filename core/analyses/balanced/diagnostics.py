"""Checks on whether a balanced score can be believed. None of them is a result."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...engine.task import Task
from ...genome.windows import MIN_SPAN
from ...learning.splits import PROTOCOLS, splits
from ...pairs.candidates import Candidates, pair_ids
from ...pairs.sample import Sample
from ...study.study import Study
from .fits import Fit

PLACEMENTS = {"outer": "Outer edges of the called anchors", "middle": "Midpoints of the called anchors"}


def random_split_fit(cell: str) -> Fit:
    """The strict fit with nothing changed but the split."""
    return Fit(cell, protocol="paper", layout="graded")


def shared_anchors(study: Study, pairs: pd.DataFrame) -> dict[str, float]:
    """Per protocol, the share of test pairs with a site that a training pair has too."""
    sites, shares = pairs[["left_site", "right_site"]].to_numpy(), {}
    for protocol in PROTOCOLS:
        plan = splits(protocol, pairs, study.assembly, study.settings.seed)
        seen = [np.isin(sites[split.test], sites[split.train]).any(axis=1) for split in plan]
        shares[protocol] = float(np.concatenate(seen).mean())
    return shares


@dataclass(frozen=True)
class Unsnapped(Task):
    """`random_split_fit` with the loops' windows measured from their called anchors, not from the sites.

    Undetected pairs stay on summits, so the model can tell which file a row came from.
    """

    cell: str
    placement: str

    def describe(self) -> str:
        return f"{self.cell}: anchor-offset diagnostic ({self.placement})"

    def inputs(self, study: Study) -> Any:
        return [random_split_fit(self.cell).inputs(study), self.placement]

    def cost(self, study: Study) -> float:
        return 2 * random_split_fit(self.cell).cost(study)

    def compute(self, study: Study) -> Parts:
        fit = random_split_fit(self.cell)
        pairs = study.run(Sample(self.cell))["pairs"].copy()
        snapped = study.run(Candidates(self.cell))["snapped"]
        loops = pairs[pairs["label"]]
        called = snapped.set_index(pair_ids(snapped["left_site"], snapped["right_site"]))
        called = called.loc[pair_ids(loops["left_site"], loops["right_site"])]
        if self.placement == "outer":
            left, right = called["start1"], called["end2"]
        else:
            left, right = ((called[f"start{n}"] + called[f"end{n}"]) // 2 for n in "12")
        pairs.loc[loops.index, "left"] = left.to_numpy()
        pairs.loc[loops.index, "right"] = np.maximum(right, left + MIN_SPAN).to_numpy()
        plan = splits("paper", pairs, study.assembly, study.settings.seed)
        return fit.learner(study).evaluate(fit.matrix(study).of_pairs(study, pairs), pairs, plan)
