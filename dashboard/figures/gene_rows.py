"""Packs genes and their names into rows, for a lane of a given width."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...core.genome.arrays import Array
from ...core.genome.locus import Locus
from .lettering import BOLD_WIDENING, TEXT_SIZE, shortened, text_width

_NAME_GAP = 6  # pixels between neighbours in a row
_ARROW_ROOM = 30  # pixels that a name leaves for its arrow and its gap


def _rows(lows: Array, highs: Array, count: int) -> Array:
    """For each interval in turn the first row in which it overlaps nothing, or `count`."""
    taken: list[list[tuple[float, float]]] = [[] for _ in range(count)]
    rows = np.full(len(lows), count)
    for place, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        for row, spans in enumerate(taken):
            if all(high < start or end < low for start, end in spans):
                rows[place] = row
                spans.append((low, high))
                break
    return rows


def _with_arrow(name: str, strand: str) -> str:
    if strand == "-":
        return f"← {name}"
    if strand == "+":
        return f"{name} →"
    return name


def packed_genes(
    genes: pd.DataFrame, asked: Sequence[str], locus: Locus, pixels: float, most_rows: int
) -> pd.DataFrame:
    """The genes cut to the locus, with `asked`, `row`, `named`, and the `text` and `centre` of their names.

    The genes that were asked for get their places first, and then the longer ones. Those that find no room for their
    name share a last row.
    """
    genes = genes.assign(asked=genes["name"].str.upper().isin([name.strip().upper() for name in asked]))
    genes = genes.iloc[np.lexsort((genes["start"] - genes["end"], ~genes["asked"]))]
    start, end = genes["start"].to_numpy().clip(locus.start), genes["end"].to_numpy().clip(max=locus.end)
    room = pixels / BOLD_WIDENING - _ARROW_ROOM
    names = zip(genes["name"].tolist(), genes["strand"].tolist(), strict=True)
    texts = [_with_arrow(shortened(name, room, TEXT_SIZE), strand) for name, strand in names]
    widths = np.array([text_width(text, TEXT_SIZE) for text in texts]) * np.where(genes["asked"], BOLD_WIDENING, 1)
    half = (widths + _NAME_GAP) / 2 * locus.width / pixels
    centre = ((start + end) / 2).clip(locus.start + half, locus.end - half)
    row = _rows(np.minimum(start, centre - half), np.maximum(end, centre + half), most_rows)
    return genes.assign(start=start, end=end, row=row, named=row < most_rows, text=texts, centre=centre)
