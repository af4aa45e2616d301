"""Where genes start, and which of them lie at a loop's anchors."""

import numpy as np
import pandas as pd

from .arrays import Array
from .assembly import Assembly
from .intervals import overlapping

PROMOTER_REACH = 5000


def start_sites(genes: pd.DataFrame) -> Array:
    """Each gene's first transcribed base."""
    return np.asarray(np.where(genes["strand"] == "-", genes["end"] - 1, genes["start"]))


def with_anchor_genes(pairs: pd.DataFrame, genes: pd.DataFrame | None, assembly: Assembly) -> pd.DataFrame:
    """Adds left_genes and right_genes: those that start within 5 kb of the anchor."""
    if genes is None:
        return pairs
    starts, columns = assembly.linear(genes["chrom"], start_sites(genes)), {}
    for side in ("left", "right"):
        places, back = np.unique(assembly.linear(pairs["chrom"], pairs[side]), return_inverse=True)
        names = np.full(len(places), "", dtype=object)
        place, gene = overlapping(places - PROMOTER_REACH, places + PROMOTER_REACH + 1, starts, starts + 1)
        for at, name in zip(place.tolist(), genes["name"].iloc[gene].tolist(), strict=True):
            names[at] = f"{names[at]}, {name}" if names[at] else name
        columns[f"{side}_genes"] = names[back]
    return pairs.assign(**columns)
