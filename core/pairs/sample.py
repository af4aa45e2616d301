"""The balanced sample: loops, and as many undetected pairs at matched distances."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, Part, Reported
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array
from ..io.report import Report
from ..study.study import Study
from .candidates import Candidates
from .sites import Sites, has_peak_sites, require_peak_sites

STRATA = 40  # of span, each with as many loops
MIN_LOOPS = 10
DEFAULT_NEGATIVES = "distance"
NEGATIVES = {
    "distance": "Matched on distance",
    "strength": "Matched on distance and anchor strength",
    "rewired": "Rewired true anchors",
}
_MATCHED_AT_ONCE = 200  # the assignment takes cubic time


def _nearest(wanted: Array, offered: Array) -> Array:
    """For each wanted point an offered one of its own, as close as the others allow."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    free, chosen = np.arange(len(offered)), []
    for first in range(0, len(wanted), _MATCHED_AT_ONCE):
        taken = linear_sum_assignment(cdist(wanted[first : first + _MATCHED_AT_ONCE], offered[free]))[1]
        chosen.append(free[taken])
        free = np.delete(free, taken)
    return np.concatenate(chosen)


def match_spans(
    span: Array, positives: Array, pool: Array, rng: np.random.Generator, traits: Array | None = None
) -> tuple[Array, Array]:
    """As many pool rows as positives in each stratum of span; where the pool runs out, positives give way.

    With `traits` (rows, k) the nearest pool rows are taken, not random ones.
    """
    bounds = np.quantile(span[positives], np.linspace(0, 1, STRATA + 1))
    pool = rng.permutation(pool[(span[pool] >= bounds[0]) & (span[pool] <= bounds[-1])])
    positives = rng.permutation(positives)
    loop_stratum, pool_stratum = (np.searchsorted(bounds[1:-1], span[rows], "right") for rows in (positives, pool))
    kept, drawn = [positives[:0]], [pool[:0]]
    for stratum in range(STRATA):
        offered = pool[pool_stratum == stratum]
        wanted = positives[loop_stratum == stratum][: len(offered)]
        if len(wanted):
            kept.append(wanted)
            drawn.append(
                offered[: len(wanted)] if traits is None else offered[_nearest(traits[wanted], traits[offered])]
            )
    return np.concatenate(kept), np.concatenate(drawn)


def anchor_strengths(pairs: pd.DataFrame, sites: pd.DataFrame) -> Array:
    """(pairs, 2): the left and the right site's strength."""
    return np.asarray(sites["strength"].to_numpy()[pairs[["left_site", "right_site"]].to_numpy()])


def balance(
    pairs: pd.DataFrame, sites: pd.DataFrame, negatives: str, max_loops: int, seed: int, report: Report
) -> pd.DataFrame:
    """The candidates of the sample, in genome order. Undetected pairs come only from where loops were called."""
    rng = np.random.default_rng(seed)
    label = pairs["label"].to_numpy()
    usable, traits = ~label & (pairs["assayed"] & ~pairs["near_call"]).to_numpy(), None
    if negatives == "rewired":
        for side in ("left_site", "right_site"):
            usable &= pairs[side].isin(pairs[side][label]).to_numpy()
    elif negatives == "strength":
        traits = np.sort(anchor_strengths(pairs, sites.assign(strength=sites["strength"].rank(pct=True))), axis=1)
    positives = rng.permutation(np.flatnonzero(label))[:max_loops]
    report.count("above max_loops", int(label.sum()) - len(positives))
    span = (pairs["right"] - pairs["left"]).to_numpy()
    kept, drawn = match_spans(span, positives, np.flatnonzero(usable), rng, traits)
    report.count("without an undetected pair of their span", len(positives) - len(kept))
    report.kept = len(kept)
    rows = np.sort(np.concatenate([kept, drawn]))
    return pairs.iloc[rows].drop(columns=["near_call", "assayed"]).assign(candidate=rows).reset_index(drop=True)


def negatives_of(study: Study, cell: str) -> list[str]:
    """The kinds of undetected pair that the cell line can have."""
    return [kind for kind in NEGATIVES if kind != "strength" or has_peak_sites(study, cell)]


class BalancedPairs(Reported):
    """Its report counts the loops."""

    pairs = Part[pd.DataFrame]()  # with `label`, and `candidate`: the row among all candidates


class _Inputs(NamedTuple):
    candidates: Candidates
    negatives: str
    max_loops: int
    seed: int


@dataclass(frozen=True)
class Sample(Task[Study, BalancedPairs]):
    """The pairs that the six algorithms are trained and tested on."""

    cell: str
    negatives: str = DEFAULT_NEGATIVES

    def describe(self) -> str:
        return f"{self.cell}: drawing undetected pairs"

    def inputs(self, study: Study) -> _Inputs:
        if not study.line(self.cell).has_loops:
            raise InputError(f"{self.cell} has no loops to learn from. `loopscope predict` gives it predictions.")
        if self.negatives == "strength":
            require_peak_sites(study, self.cell, "Matching on anchor strength")
        return _Inputs(Candidates(self.cell), self.negatives, study.settings.max_loops, study.settings.seed)

    def expected_rows(self, study: Study) -> int:
        """For estimates, which are also asked for before the sample is drawn."""
        drawn = study.stored(self)
        return 2 * (drawn.report.kept if drawn else study.settings.max_loops)

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        report = Report("sample", f"loops, each with one undetected pair ({NEGATIVES[self.negatives].lower()})")
        candidates, sites = study.run(inputs.candidates).pairs, study.run(Sites(self.cell)).sites
        pairs = balance(candidates, sites, self.negatives, inputs.max_loops, inputs.seed, report)
        if report.kept < MIN_LOOPS:
            raise InputError(
                f"{self.cell} has {report.kept} loops with a matching undetected pair; at least {MIN_LOOPS} are "
                "needed. `loopscope check` shows where the others went."
            )
        return [BalancedPairs.pairs(pairs), BalancedPairs.report(report)]
