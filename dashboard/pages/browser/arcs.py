"""Pairs as arcs that can be clicked."""

import pandas as pd

from ....core.genome.locus import Locus
from ...view import link
from ...wording import length


def with_links(pairs: pd.DataFrame, cell: str, stacked: list[str], locus: Locus, hover: pd.Series) -> pd.DataFrame:
    """Adds each pair's `link` and `hover`."""
    # Clicking an arc of the lower cell line brings that line to the top, where its details are.
    base = link(cell=cell, stack=next((other for other in stacked if other != cell), None))
    ends = list(zip(pairs["left"].tolist(), pairs["right"].tolist(), strict=True))
    return pairs.assign(
        link=[f"{base}&loop={locus.chrom}:{left + 1}-{right + 1}" for left, right in ends],
        hover=[f"{length(right - left)}{text}" for (left, right), text in zip(ends, hover, strict=True)],
    )
