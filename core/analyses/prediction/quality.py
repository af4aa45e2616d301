"""How good genome-wide scores are, against lists of loops and against simpler scores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...genome.arrays import Array
from ...io.report import Report
from ...learning.metrics import average_precision, ranked_counts
from ...pairs.candidates import pair_ids, snap_loops
from ...study.study import Study

OBSERVED = "Observed loops"
SCORERS = {"score": "LoopScope", "formula": "Xi & Beer formula", "distance": "Distance alone"}
_CALIBRATION_EDGES = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0001)


def on_list(pairs: pd.DataFrame, sites: pd.DataFrame, loops: pd.DataFrame, study: Study) -> Array:
    """Which candidates the loops snap to."""
    snapped = snap_loops(loops, sites, study.assembly, (study.settings.min_span, study.settings.max_span), Report(""))
    return np.isin(
        pair_ids(pairs["left_site"], pairs["right_site"]),
        pair_ids(snapped["left_site"], snapped["right_site"]),
    )


def _curve(truth: Array, scores: Array) -> pd.DataFrame:
    _, hits, false = ranked_counts(truth, scores)
    kept = np.unique(np.searchsorted(hits, np.linspace(0, hits[-1], 201)[1:]))
    return pd.DataFrame({"recall": hits[kept] / hits[-1], "precision": hits[kept] / (hits + false)[kept]})


def assess(pairs: pd.DataFrame, scores: pd.DataFrame, truths: Mapping[str, Array]) -> Parts:
    """Parts `summary`, `curves`, `listed` (a column a list) and, for labelled pairs, `calibration`."""
    scores = scores.assign(distance=pairs["left"] - pairs["right"])
    tried = [
        (name, truth, label, scores[c].to_numpy())
        for name, truth in truths.items()
        if truth.any()
        for c, label in SCORERS.items()
    ]
    summary = [
        (name, int(truth.sum()), label, average_precision(truth, values)) for name, truth, label, values in tried
    ]
    yield "summary", pd.DataFrame(summary, columns=["list", "loops", "scorer", "average_precision"])
    if tried:
        yield (
            "curves",
            pd.concat([_curve(truth, values).assign(list=name, scorer=label) for name, truth, label, values in tried]),
        )
        yield "listed", pd.DataFrame(dict(truths))
    if "label" in pairs:
        grouped = scores.assign(label=pairs["label"]).groupby(np.digitize(scores["score"], _CALIBRATION_EDGES))
        yield (
            "calibration",
            grouped.agg(predicted=("score", "mean"), observed=("label", "mean"), pairs=("label", "size")),
        )
