"""Which loops of two lists are the same loop."""

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import overlapping
from ..io.loops import ANCHORS

MATCH_GAP = 2000  # two calls of one loop may lie this far apart at each anchor


def matching(loops: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> tuple[Array, Array]:
    """Index pairs of loops with a gap of at most 2 kb at both anchors."""
    widening = np.tile([-MATCH_GAP - 1, MATCH_GAP + 1], 2)
    start1, end1, start2, end2 = (_linear_anchors(loops, assembly) + widening).T
    other_start1, other_end1, other_start2, other_end2 = _linear_anchors(others, assembly).T
    loop, other = overlapping(start1, end1, other_start1, other_end1)
    both = (start2[loop] < other_end2[other]) & (other_start2[other] < end2[loop])
    return loop[both], other[both]


def _linear_anchors(loops: pd.DataFrame, assembly: Assembly) -> Array:
    return np.asarray(loops[ANCHORS[1:]].to_numpy() + assembly.linear(loops["chrom"], 0)[:, None])


def has_match(loops: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> Array:
    """Whether each loop is among the others."""
    return np.bincount(matching(loops, others, assembly)[0], minlength=len(loops)) > 0


def estimated_total(first: float, second: float, overlap: float) -> float:
    """The likeliest number of loops of which two lists of these sizes are random samples."""
    return first * second / overlap if overlap else np.nan


def overlap_statistics(first: pd.DataFrame, second: pd.DataFrame, assembly: Assembly) -> dict[str, float]:
    """The sizes of two lists, their overlap, their Jaccard index and their `estimated_total`."""
    # One loop can match several; the smaller count keeps the overlap within both lists.
    overlap = min(len(np.unique(side)) for side in matching(first, second, assembly))
    return {
        "first": len(first),
        "second": len(second),
        "overlap": overlap,
        "jaccard": overlap / max(len(first) + len(second) - overlap, 1),
        "estimated_total": estimated_total(len(first), len(second), overlap),
    }
