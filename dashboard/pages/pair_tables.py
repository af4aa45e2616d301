"""Pairs of sites as table rows, and the way from a row to the genome browser."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.genome.arrays import Array
from ..loop_files import GENE_HEADINGS
from ..view import link


def pair_table(pairs: pd.DataFrame, **more: Any) -> pd.DataFrame:
    """Pairs as people read them: 1-based, with their genes where those are known."""
    columns = {
        "Chromosome": pairs["chrom"].astype(str),
        "Left anchor": pairs["left"] + 1,
        "Right anchor": pairs["right"] + 1,
    }
    genes = {heading: pairs[column] for column, heading in GENE_HEADINGS.items() if column in pairs}
    return pd.DataFrame(columns | {"Length (bp)": pairs["right"] - pairs["left"]} | more | genes).reset_index(drop=True)


def observed_words(pairs: pd.DataFrame) -> Array:
    """Whether each pair is an observed loop. That is unknown on a chromosome without loop calls."""
    return np.select([pairs["label"], pairs["assayed"]], ["yes", "no"], "unknown")


def pair_link(row: Mapping[str, Any], path: str = "/browser", **parameters: Any) -> str:
    """To a row of `pair_table` in the genome browser."""
    left, right = row["Left anchor"], row["Right anchor"]
    locus = f"{row['Chromosome']}:{max(2 * left - right, 1)}-{2 * right - left}"
    return link(path, locus=locus, loop=f"{row['Chromosome']}:{left}-{right}", site=None, **parameters) + "#locus"
