"""From scores to a loop map."""

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from .landscape import motif_strand

DEFAULT_PRECISION = 0.5
LOWEST_PRECISION = 0.1


def is_called(scores: pd.DataFrame, precision: float) -> Array:
    """Whether each pair is a call when this precision is asked for."""
    return np.asarray(scores["precision"].to_numpy() >= np.float32(precision))


def per_chromosome(pairs: pd.DataFrame, calls: Array) -> pd.DataFrame:
    """The numbers of candidates and calls, and where they are known of observed loops."""
    counts = pd.DataFrame({"chrom": pairs["chrom"], "candidates": 1, "calls": calls})
    if "label" in pairs:
        counts = counts.assign(observed=pairs["label"], observed_and_called=pairs["label"] & calls)
    totals = counts.groupby("chrom", observed=True, sort=False).sum()
    if "label" in pairs:
        unknown = ~totals.index.isin(pairs["chrom"][pairs["assayed"]].unique())
        totals = totals.astype(object)
        totals.loc[unknown, ["observed", "observed_and_called"]] = "not called"
    return totals.reset_index()


def precision_and_recall(pairs: pd.DataFrame, calls: Array) -> tuple[float, float]:
    """Of the calls against the observed loops, on the chromosomes where those were called."""
    hits = np.sum(calls & pairs["label"].to_numpy())
    return hits / max(np.sum(calls & pairs["assayed"].to_numpy()), 1), hits / pairs["label"].sum()


def convergent_share(pairs: pd.DataFrame, landscape: pd.DataFrame) -> float:
    """Among the pairs with a motif at both sites."""
    left, right = motif_strand(landscape)[pairs[["left_site", "right_site"]].to_numpy()].T
    both = (left != 0) & (right != 0)
    return float(((left > 0) & (right < 0))[both].mean()) if both.any() else np.nan
