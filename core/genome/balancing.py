"""Iterative correction of a contact map: the bias of each bin, such that all bins have as many contacts."""

import numpy as np

from .arrays import Array

# These three are cooler's defaults.
IGNORED_DIAGONALS = 2  # the nearest contacts are mostly self-ligations and uncut DNA
_FEWEST_PARTNERS = 10
_MOST_DEVIATIONS = 5  # median absolute deviations by which a bin's log coverage may fall below the median
_LOWEST_KEPT_COVERAGE = 0.5  # of the median: always enough, however alike the other bins are
_TOLERANCE, _MOST_ROUNDS = 1e-3, 200


def bin_biases(rows: Array, columns: Array, counts: Array, bins: int) -> Array:
    """From the pixels of the upper triangle, on any scale. A bin with too few contacts to tell has NaN."""
    from scipy.sparse import coo_array

    far = columns - rows >= IGNORED_DIAGONALS
    upper = coo_array((counts[far], (rows[far], columns[far])), shape=(bins, bins)).tocsr()

    def totals(weights: Array) -> Array:
        return np.asarray(weights * (upper @ weights + upper.T @ weights))

    valid = np.diff(upper.indptr) + np.bincount(upper.indices, minlength=bins) >= _FEWEST_PARTNERS
    coverage = totals(np.ones(bins))
    if valid.any():
        logs = np.log(coverage[valid])
        deviation = np.median(np.abs(logs - np.median(logs)))
        valid[valid] = logs >= np.median(logs) + min(-_MOST_DEVIATIONS * deviation, np.log(_LOWEST_KEPT_COVERAGE))
    valid &= totals(valid.astype(float)) > 0
    if not valid.any():
        return np.full(bins, np.nan)
    weights = valid.astype(float)
    for _ in range(_MOST_ROUNDS):
        excess = totals(weights)[valid]
        excess /= excess.mean()
        if np.abs(excess - 1).max() < _TOLERANCE:
            break
        weights[valid] /= np.sqrt(excess)  # a pixel is corrected at both ends
    return 1 / np.where(valid, weights, np.nan)
