"""The section on the network's first layer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.sequence.filters import BindingFilters, Filters
from ....core.genome.dna import LETTERS, UNKNOWN
from ....core.learning.deep import has_torch
from ...blocks import Block, Chart, Controls, Table, Text
from ...figures.sequence import motif_logos
from ...view import View
from . import state

_AT_A_TIME = 16
_HEADINGS = {
    "filter": "Filter",
    "match": "Match",
    "jaspar_id": "ID",
    "similarity": "Similarity",
    "track": "Track",
    "influence": "Influence",
}


def _chances(result: Filters, shown: slice) -> pd.DataFrame:
    probabilities = result.probabilities[shown]
    count, length, _ = probabilities.shape
    places = {
        "Filter": np.repeat(result.filters["filter"].to_numpy()[shown], length),
        "Position": np.tile(np.arange(length) + 1, count),
    }
    chances = zip(LETTERS, probabilities.reshape(-1, UNKNOWN).T, strict=False)
    return pd.DataFrame(places | {f"Chance of {base}": column for base, column in chances})


def filters(view: View) -> Iterator[Block]:
    """The filters as logos with their best JASPAR match, the most influential first."""
    cell = state.cell(view)
    result = state.deep(view, BindingFilters(cell))
    if result and result.filters.empty:
        return
    if result or has_torch():
        yield Text("Which motifs has the network learnt?", "heading")
    if not result:
        return
    rows, settings = result.filters, state.settings(view)
    pages = {
        str(first + 1): f"{first + 1}–{min(first + _AT_A_TIME, len(rows))}" for first in range(0, len(rows), _AT_A_TIME)
    }
    ranks = view.pick("Rank by influence", "filters", pages)
    yield Controls([ranks])
    first = int(str(ranks.value)) - 1
    shown = slice(first, first + _AT_A_TIME)
    labels = [
        f"Filter {row.filter}: {row.match}" + (f" ({row.similarity:.2f})" if row.jaspar_id else "")
        for row in rows[shown].itertuples()
    ]
    yield Chart(
        "filters",
        f"The network's filters in {cell} as logos, ranks {pages[str(ranks.value)]}",
        motif_logos(labels, list(result.probabilities[shown])),
        _chances(result, shown),
        "A filter is a pattern that the network taught itself to look for. Its logo is of the DNA that it fits best in "
        "held-out peaks. Brackets give its similarity to the best JASPAR match, where 1 is identical.",
        settings=settings,
    )
    table = rows[list(_HEADINGS)].rename(columns=_HEADINGS)
    yield Table(
        "filter-matches",
        f"The network's filters in {cell} and their best JASPAR match",
        table,
        "The track is the one that moves most when the filter is silenced, and the influence is how far, in log2 odds. "
        "A match names a like motif, which related proteins share; it does not prove which one binds.",
        wide=False,
        settings=settings,
    )
