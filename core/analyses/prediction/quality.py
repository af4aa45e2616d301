"""How good genome-wide scores are, against lists of loops and against simpler scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part, Result
from ...engine.task import Task
from ...genome.arrays import Array
from ...io.report import Report
from ...learning.metrics import average_precision, ranked_counts
from ...pairs.candidates import Candidates, is_among
from ...pairs.sites import Sites
from ...pairs.snapping import snap_loops
from ...study.inputs.loops import ReadLoops
from ...study.study import Study
from .tasks import Prediction

OBSERVED = "Observed loops"
SCORERS = {"score": "LoopScope", "formula": "Xi & Beer formula", "distance": "Distance alone"}
_CALIBRATION_EDGES = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_CURVE_POINTS = 200


class Assessment(Result):
    """Each list is judged on the chromosomes where it has loops. Without any list, only the summary is there."""

    summary = Part[pd.DataFrame]()  # list, loops, scorer and average_precision
    curves = OptionalPart[pd.DataFrame]()  # list, scorer, recall and precision
    listed = OptionalPart[pd.DataFrame]()  # a row for each candidate, and a column for each list
    calibration = OptionalPart[pd.DataFrame]()  # by class of score: predicted, observed and pairs

    def average_precisions(self, name: str = OBSERVED) -> dict[str, float]:
        """Against one list, by the names in `SCORERS`."""
        by_label = self.summary[self.summary["list"] == name].set_index("scorer")["average_precision"]
        return {scorer: float(by_label[label]) for scorer, label in SCORERS.items()}


def _curve(truth: Array, scores: Array) -> pd.DataFrame:
    _, hits, false_calls = ranked_counts(truth, scores)
    kept = np.unique(np.searchsorted(hits, np.linspace(0, hits[-1], _CURVE_POINTS + 1)[1:]))
    return pd.DataFrame({"recall": hits[kept] / hits[-1], "precision": hits[kept] / (hits + false_calls)[kept]})


def assess(pairs: pd.DataFrame, scores: pd.DataFrame, lists: Mapping[str, Array]) -> Entries:
    """The parts of an `Assessment`. `lists` say for each pair whether it is on them."""
    scores = scores.assign(distance=pairs["left"] - pairs["right"])
    summary, curves = [], []
    for name, listed in lists.items():
        covered = pairs["chrom"].isin(pairs["chrom"][listed].unique()).to_numpy()
        for column, scorer in SCORERS.items() if listed.any() else ():
            truth, values = listed[covered], scores[column].to_numpy()[covered]
            summary.append((name, int(truth.sum()), scorer, average_precision(truth, values)))
            curves.append(_curve(truth, values).assign(list=name, scorer=scorer))
    yield Assessment.summary(pd.DataFrame(summary, columns=["list", "loops", "scorer", "average_precision"]))
    if curves:
        yield Assessment.curves(pd.concat(curves))
        yield Assessment.listed(pd.DataFrame(dict(lists)))
    if "label" in pairs:
        tested = scores.assign(label=pairs["label"])[pairs["assayed"]]
        classes = tested.groupby(np.digitize(tested["score"], _CALIBRATION_EDGES))
        yield Assessment.calibration(
            classes.agg(predicted=("score", "mean"), observed=("label", "mean"), pairs=("label", "size"))
        )


class _Inputs(NamedTuple):
    prediction: Prediction
    lists: dict[str, ReadLoops]


@dataclass(frozen=True)
class Quality(Task[Study, Assessment]):
    """A prediction against the cell line's own loops and each independent list."""

    version = 2

    prediction: Prediction

    def describe(self) -> str:
        return f"{self.prediction.cell}: assessing the predictions"

    def inputs(self, study: Study) -> _Inputs:
        lists = study.line(self.prediction.cell).independent_loops
        return _Inputs(self.prediction, {name: ReadLoops(options) for name, options in lists.items()})

    def compute(self, study: Study) -> Entries:
        cell, spans = self.prediction.cell, (study.settings.min_span, study.settings.max_span)
        pairs, sites = study.run(Candidates(cell)).pairs, study.run(Sites(cell)).sites
        lists = {OBSERVED: pairs["label"].to_numpy()} if "label" in pairs else {}
        for name, file in self.inputs(study).lists.items():
            snapped = snap_loops(study.run(file).loops, sites, study.assembly, spans, Report(name))
            lists[name] = is_among(pairs, snapped["left_site"], snapped["right_site"])
        return assess(pairs, study.run(self.prediction).scores, lists)
