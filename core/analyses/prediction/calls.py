"""From scores to a loop map."""

import numpy as np
import pandas as pd

from ...engine.result import Result
from ...genome.arrays import Array
from .landscape import motif_strand

DEFAULT_PRECISION = 0.5
LOWEST_PRECISION = 0.1


def is_called(scores: pd.DataFrame, precision: float) -> Array:
    return np.asarray(scores["precision"].to_numpy() >= np.float32(precision))


def called(prediction: Result, precision: float) -> Array:
    return is_called(prediction["scores"], precision)


def per_chromosome(pairs: pd.DataFrame, calls: Array) -> pd.DataFrame:
    counts = pd.DataFrame({"chrom": pairs["chrom"], "candidates": 1, "calls": calls})
    if "label" in pairs:
        counts = counts.assign(observed=pairs["label"], observed_and_called=pairs["label"] & calls)
    return counts.groupby("chrom", observed=True, sort=False).sum().reset_index()


def convergent_share(pairs: pd.DataFrame, landscape: pd.DataFrame) -> float:
    """Among the pairs with a motif at both sites."""
    left, right = motif_strand(landscape)[pairs[["left_site", "right_site"]].to_numpy()].T
    both = (left != 0) & (right != 0)
    return float(((left > 0) & (right < 0))[both].mean()) if both.any() else np.nan
