"""Stored results gathered into tables."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from ...engine.task import Task
from ...features.subsets import STANDARD, saved_subsets
from ...learning.algorithms.registry import ALGORITHMS
from ...learning.metrics import METRICS
from ...learning.splits import PROTOCOLS
from ...pairs.sample import NEGATIVES
from ...pairs.sites import has_peak_sites
from ...study.study import Study
from ..transfer.fits import Transfer, routes
from .fits import Baseline, Fit, baselines_of

_FIRST = ["protocol", "cell_line", "subset", "algorithm", *METRICS]
OWN_ANCHORS_TITLE = "re-pairing known anchors"


def _labelled(
    study: Study, negatives: str, layout: str | None, transfer: bool
) -> Iterator[tuple[Task, dict[str, Any]]]:
    subsets = (STANDARD | saved_subsets(study)).values()
    for protocol, cell in product(PROTOCOLS, study.mapped_cells):
        with_peaks = has_peak_sites(study, cell)
        if negatives == "strength" and not with_peaks:
            continue
        labels = {
            "protocol": protocol,
            "cell_line": cell,
            "trained_on": cell,
            "task": "loops among site pairs" if with_peaks else OWN_ANCHORS_TITLE,
            "data": study.provenance,
        }
        sources = [sources for sources, target in routes(study) if target == cell] if transfer else [()]
        for subset, algorithm, others in product(subsets, ALGORITHMS, sources):
            if subset.tracks_in(study, cell, *others):
                fit = Fit(cell, subset, algorithm, protocol, negatives, layout)
                own = labels | {
                    "subset": subset.name,
                    "algorithm": algorithm,
                    "trained_on": " + ".join(others) or cell,
                }
                yield Transfer(others, fit) if transfer else fit, own
        for kind in () if transfer else baselines_of(study, cell):
            yield Baseline(cell, kind, protocol, negatives), labels | {"subset": "baseline", "algorithm": kind}


def metrics_table(
    study: Study, negatives: str = "distance", layout: str | None = None, transfer: bool = False
) -> pd.DataFrame:
    """One row a stored result that is up to date. Baselines have the subset `baseline`."""
    rows = [
        labels | result["summary"] | {"seconds": result["seconds"], "negatives": NEGATIVES[negatives].lower()}
        for task, labels in _labelled(study, negatives, layout, transfer)
        if (result := study.stored(task))
    ]
    table = pd.DataFrame(rows)
    return table.reindex(columns=[*_FIRST, *(column for column in table if column not in _FIRST)])
