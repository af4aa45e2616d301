"""The sets of pairs whose pile-ups are compared, and what the comparison says."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...pairs.candidates import as_loops
from .enrichment import excess_over
from .windows import anchor_bins

OBSERVED, UNDETECTED, PREDICTED, OTHERS = "Observed loops", "Predicted, not detected", "Predicted loops", "Other pairs"
_DOT_REACH = 2  # pixels; a loop's dot spills this far, so a pair within it would borrow the loop's contacts
_OTHERS_A_CALL = 3
_LEAST_EXCESS = 1.1  # the allowance for rich sites is a model, so a few percent prove nothing
_DISTANCE_CLASSES_A_DOUBLING = 8


def _is_under_dot(pairs: pd.DataFrame, loops: pd.DataFrame, resolution: int) -> Array:
    from scipy.spatial import KDTree

    under = np.zeros(len(pairs), bool)
    pixels, rows_of = anchor_bins(pairs, resolution), pairs.groupby("chrom", observed=True).indices
    for chrom, dots in loops.groupby("chrom", observed=True):
        rows = rows_of.get(chrom, [])
        tree = KDTree(anchor_bins(dots, resolution))
        distances, _ = tree.query(pixels[rows], p=np.inf, distance_upper_bound=_DOT_REACH + 1)
        under[rows] = distances <= _DOT_REACH
    return under


def _rows_by_class(pairs: pd.DataFrame, resolution: int) -> dict[tuple[str, float], Array]:
    """A class is a chromosome and a narrow range of distances."""
    left, right = anchor_bins(pairs, resolution).T
    distance_class = np.round(_DISTANCE_CLASSES_A_DOUBLING * np.log2(1 + right - left))
    return dict(pairs.groupby(["chrom", distance_class], observed=True).indices)


def _matched(pool: pd.DataFrame, calls: pd.DataFrame, resolution: int, seed: int) -> pd.DataFrame:
    """The same number for each call, from its class. A class with too few pairs repeats them."""
    rng, offered = np.random.default_rng(seed), _rows_by_class(pool, resolution)
    chosen: list[int] = []
    for name, rows in sorted(_rows_by_class(calls, resolution).items()):
        if name in offered:
            chosen += np.resize(rng.permutation(offered[name]), _OTHERS_A_CALL * len(rows)).tolist()
    return pool.iloc[sorted(chosen)]


def pair_sets(
    pairs: pd.DataFrame, calls: Array, observed: pd.DataFrame | None, resolution: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Tables of loops by name: the observed ones if there are any, then the calls to judge, then their controls.

    `pairs` are the candidates. A call is undetected only on a chromosome where loops were called, and clear of the dot
    of every observed loop. The controls are candidates clear of both.
    """
    candidates = as_loops(pairs)
    is_open = np.ones(len(pairs), bool)
    sets = {}
    if observed is not None:
        sets[OBSERVED] = candidates[pairs["label"]]
        is_open = (pairs["assayed"] & ~pairs["near_call"] & ~pairs["label"]).to_numpy()
        is_open = is_open & ~_is_under_dot(candidates, observed, resolution)
    judged = candidates[calls & is_open]
    sets[PREDICTED if observed is None else UNDETECTED] = judged
    pool = candidates[is_open & ~_is_under_dot(candidates, candidates[calls], resolution)]
    sets[OTHERS] = _matched(pool, judged, resolution, seed)
    return sets


def verdict(piled: Mapping[str, pd.DataFrame]) -> str:
    """One sentence on whether the calls look real. `piled` has each set's table of `enrichment`."""
    name, subject = (PREDICTED, "predicted loops")
    if UNDETECTED in piled:
        name, subject = UNDETECTED, "predicted loops that were not detected"
    calls, others = piled[name], piled[OTHERS]
    excess = excess_over(calls, others)
    if np.isnan(excess.low):
        return f"The map cannot judge the {subject} ({len(calls):,} piled up): it has too few data there."
    measured = (
        f"they stand out {excess.value:.2f} times as much as other pairs at the same distances (95% interval "
        f"{excess.low:.2f} to {excess.high:.2f}), after allowing for how rich in contacts their sites are"
    )
    if excess.low <= _LEAST_EXCESS:
        return f"The map gives no clear evidence for the {subject} ({len(calls):,} piled up): {measured}."
    if OBSERVED in piled and (of_observed := excess_over(piled[OBSERVED], others)).low > 0:
        measured += f"; for observed loops that figure is {of_observed.value:.2f}"
    return f"As a group, the {subject} look real ({len(calls):,} piled up): {measured}."
