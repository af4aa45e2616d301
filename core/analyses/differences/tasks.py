"""Loops that one cell line has and another lacks, and how their sites differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts, Result
from ...engine.task import Task
from ...errors import InputError
from ...features.columns import SiteSignal, common_scale, signal_at
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...pairs.candidates import Candidates, as_loops
from ...pairs.loops import Loops, has_match, matching
from ...pairs.sites import Sites, relative_strength, require_peak_sites, site_axis, snap
from ...study.study import Study
from ..prediction.calls import LOWEST_PRECISION, is_called
from ..prediction.features import occupancy
from ..prediction.tasks import Prediction, default_prediction

# What the other cell line has at the loop's place.
REASONS = (
    "No site at either anchor",
    "No site at the left anchor",
    "No site at the right anchor",
    "A weaker left anchor",
    "A weaker right anchor",
    "More blocking between",
    "Sites about as good",
)
TELLING_RATIO = 2
_TINY = 1e-12


def _log_terms(sites: pd.DataFrame, left: Array, right: Array) -> Array:
    """(pairs, 3): the left anchor's, the right anchor's and the passage's part of the Xi & Beer log-score."""
    bound, passing = occupancy(relative_strength(sites))
    between = passing[np.maximum(right, left + 1)] - passing[left + 1]
    return np.column_stack([np.log(bound[left] + _TINY), np.log(bound[right] + _TINY), between])


def with_reasons(pairs: pd.DataFrame, sites: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """Adds `reason`, and `other_left` and `other_right`: the other line's sites, or else the pair's own places.

    Motifs are the same in both lines, so the ratio of their formula scores is a product of three terms. Where it
    is at least 2, the largest term is the reason.
    """
    axis, found, places = site_axis(others, assembly), [], {}
    for side in ("left", "right"):
        own = assembly.linear(pairs["chrom"], pairs[side])
        found.append(site := snap(own, own + 1, axis, others["strength"].to_numpy()))
        places[f"other_{side}"] = np.where(site < 0, pairs[side], others["position"].to_numpy()[site])
    lost = _log_terms(sites, *pairs[["left_site", "right_site"]].to_numpy().T) - _log_terms(others, *found)
    no_left, no_right = np.less(found, 0)
    telling = lost.sum(axis=1) >= np.log(TELLING_RATIO)
    causes = [no_left & no_right, no_left, no_right, *(telling & (lost.argmax(axis=1) == term) for term in range(3))]
    reason = pd.Categorical.from_codes(np.select(causes, range(len(causes)), len(causes)), REASONS)
    return pairs.assign(**places, reason=reason)


@dataclass(frozen=True)
class Differences(Task):
    """Part `pairs`: the loops of both lines, each with its `cell` and the columns of `with_reasons`.

    Observed loops have `shared`: any loop file of the other line, unfiltered, has them. Predicted ones have `score`
    and `precision`, and the other line's best `other_score` and `other_precision` within 2 kb of both anchors. One
    model scores both lines, since their own would differ mostly in how deep their loop assays were.
    """

    cells: tuple[str, str]
    predicted: bool

    @classmethod
    def between(cls, study: Study, one: str, other: str, predicted: bool) -> "Differences":
        """In the study's order, so that the answer does not depend on which line is named first."""
        first, second = sorted((one, other), key=study.cells.index)
        return cls((first, second), predicted)

    def describe(self) -> str:
        return f"{' against '.join(self.cells)}: differences in {'predicted' if self.predicted else 'observed'} loops"

    def predictions(self, study: Study) -> list[Prediction]:
        teacher, pupil = self.cells if study.line(self.cells[0]).loops else self.cells[::-1]
        model = default_prediction(study, pupil, [teacher] if study.line(teacher).loops else ()).model
        return [Prediction(cell, model) for cell in self.cells]

    def _evidence(self, study: Study) -> Sequence[Task]:
        return self.predictions(study) if self.predicted else [Loops(cell) for cell in self.cells]

    def inputs(self, study: Study) -> Any:
        for cell in self.cells:
            require_peak_sites(study, cell, "Comparing cell lines")
            if not (self.predicted or study.line(cell).loops):
                raise InputError(f"{cell} has no observed loops. Compare the predicted ones.")
        return [self.cells, [Candidates(cell) for cell in self.cells], self._evidence(study)]

    def _against(self, study: Study, pairs: Sequence[pd.DataFrame], evidence: Sequence[Result]) -> pd.DataFrame:
        """The first line's loops, with what the second has there."""
        if not self.predicted:
            own = pairs[0][pairs[0]["label"]]
            return own.assign(shared=has_match(as_loops(own), evidence[1]["called"], study.assembly))
        scores, other_scores = (result["scores"][["score", "precision"]] for result in evidence)
        own = pairs[0].join(scores)[is_called(scores, LOWEST_PRECISION)].reset_index(drop=True)
        mine, theirs = matching(as_loops(own), as_loops(pairs[1]), study.assembly)
        return own.join(other_scores.iloc[theirs].groupby(mine).max().add_prefix("other_"))

    def compute(self, study: Study) -> Parts:
        evidence, tables = [study.run(task) for task in self._evidence(study)], []
        for way in (1, -1):
            cells = self.cells[::way]
            loops = self._against(study, [study.run(Candidates(cell))["pairs"] for cell in cells], evidence[::way])
            sites, others = (study.run(Sites(cell))["sites"] for cell in cells)
            tables.append(with_reasons(loops, sites, others, study.assembly).assign(cell=cells[0]))
        pairs = pd.concat(tables, ignore_index=True).astype({"chrom": "category", "cell": "category"})
        return [("pairs", pairs.drop(columns=["left_site", "right_site", "label", "near_call"], errors="ignore"))]


def loops_at(pairs: pd.DataFrame, precision: float) -> pd.DataFrame:
    """The loops among the `pairs` of `Differences`, with `shared`. Only predicted ones depend on the precision."""
    if "shared" in pairs:
        return pairs
    loops = pairs[is_called(pairs, precision)]
    return loops.assign(shared=is_called(loops.assign(precision=loops["other_precision"]), precision))


def anchor_signals(
    study: Study, loop: pd.Series, other: str, tracks: Sequence[str], get: Callable[[Task], Result]
) -> pd.DataFrame:
    """Each track at a loop's anchors, as a percentile of its cell line's sites. Columns are (side, cell line)."""
    columns = {}
    for cell, prefix in ((loop["cell"], ""), (other, "other_")):
        anchors = pd.DataFrame({"chrom": loop["chrom"], "position": loop[[f"{prefix}left", f"{prefix}right"]].tolist()})
        scaled = [
            common_scale(signal_at(study, cell, track, anchors), get(SiteSignal(cell, track))["signal"])
            for track in tracks
        ]
        columns["left", cell], columns["right", cell] = np.transpose(scaled)
    return pd.DataFrame(columns, tracks).sort_index(axis=1, level=0, sort_remaining=False)
