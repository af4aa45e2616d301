"""Stored fits and baselines gathered into a table."""

from collections.abc import Iterable, Iterator
from itertools import groupby, product
from typing import Any

import pandas as pd

from ...features.subsets import known_subsets
from ...learning.algorithms.registry import ALGORITHMS
from ...learning.evaluation import Classification
from ...learning.metrics import METRICS, metrics_by
from ...pairs.sample import DEFAULT_NEGATIVES, NEGATIVES, negatives_of
from ...pairs.sites import OWN_ANCHORS_TITLE, has_peak_sites
from ...study.study import Study
from .baselines import Baseline, baselines_of
from .fits import Fit, require_known
from .protocols import PROTOCOLS

_FIRST_COLUMNS = ["protocol", "cell_line", "subset", "algorithm", *METRICS]
_LENGTH_CLASSES = 5


def possible_fits(study: Study, negatives: str = DEFAULT_NEGATIVES, layout: str | None = None) -> Iterator[Fit]:
    """Every protocol, cell line, subset and algorithm that the study allows."""
    require_known("negatives", negatives, NEGATIVES)
    subsets = known_subsets(study).values()
    for protocol, cell, subset in product(PROTOCOLS, study.modelled_cells, subsets):
        if negatives in negatives_of(study, cell) and subset.tracks_in(study, cell):
            yield from (Fit(cell, subset, algorithm, protocol, negatives, layout) for algorithm in ALGORITHMS)


def metrics_row(study: Study, task: Fit | Baseline, result: Classification) -> dict[str, Any]:
    """A result's metrics, with the words that say what it is."""
    subset, algorithm = (task.subset.name, task.algorithm) if isinstance(task, Fit) else ("baseline", task.kind)
    return {
        "protocol": task.protocol,
        "cell_line": task.cell,
        "subset": subset,
        "algorithm": algorithm,
        "trained_on": task.cell,
        "task": "loops among site pairs" if has_peak_sites(study, task.cell) else OWN_ANCHORS_TITLE,
        "data": study.provenance,
        **{name: value for name, value in result.summary.items() if name != "chromosomes"},
        "seconds": result.seconds,
        "negatives": NEGATIVES[task.negatives].lower(),
        "chromosomes": result.chromosomes,
        "method": result.method,
    }


def as_table(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """Rows of `metrics_row`, with the main columns first."""
    table = pd.DataFrame(rows)
    return table.reindex(columns=[*_FIRST_COLUMNS, *(column for column in table if column not in _FIRST_COLUMNS)])


def metrics_table(study: Study, negatives: str = DEFAULT_NEGATIVES, layout: str | None = None) -> pd.DataFrame:
    """One row a stored result of today's inputs. Baselines have the subset `baseline`."""
    tasks: list[Fit | Baseline] = []
    for (protocol, cell), fits in groupby(
        possible_fits(study, negatives, layout), lambda fit: (fit.protocol, fit.cell)
    ):
        tasks += fits
        tasks += [Baseline(cell, kind, protocol, negatives) for kind in baselines_of(study, cell)]
    stored = ((task, study.stored(task)) for task in tasks)
    return as_table(metrics_row(study, task, result) for task, result in stored if result)


def by_length(scores: pd.DataFrame) -> pd.DataFrame:
    """Metrics in equally filled classes of span, each with its `shortest` and `longest`."""
    length = pd.qcut(scores["span"], _LENGTH_CLASSES, labels=False, duplicates="drop").fillna(0)
    classes = scores.assign(length=length)
    spans = classes.groupby("length")["span"].agg(shortest="min", longest="max").reset_index()
    return spans.merge(metrics_by(classes, "length")).drop(columns="length")
