"""The scores of a motif file, in bits.

Files score their motifs in bits, p-values, 0 to 1000 or not at all, so only the order is used: the site with the
file's tenth-best motif gets the score of the tenth-best site in a scan. A model then cannot tell from a score
whether it was scanned.
"""

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import points_within

# Quantiles of the best MA0139.1 score at the RAD21 summits of GM12878 and K562 on chr20 and chr21.
_USUAL_BITS = {0.05: 2.4, 0.1: 5.1, 0.25: 9.8, 0.5: 13.8, 0.75: 17.0, 0.9: 19.5, 0.95: 20.9, 1.0: 24.7}
_LEAST_LISTED_BITS = 8.0  # lists hold only good matches: about a p-value of 1e-4, FIMO's default
_ENOUGH_SCANNED = 200  # sites, for their scores to replace the usual ones
_LARGEST_P_VALUE = 0.05  # of the median; relative scores from 0 to 1 lie far above it


def _merit(scores: Array) -> Array:
    """Higher is better."""
    are_p_values = scores.min() >= 0 and scores.max() <= 1 and np.median(scores) <= _LARGEST_P_VALUE
    return -scores if are_p_values else scores


def listed_bits(listed: pd.DataFrame, sites: pd.DataFrame, assembly: Assembly, reach: int, scanned: Array) -> Array:
    """A score for each listed motif. `scanned` is the best score of each site that has sequence, if any has."""
    if listed.empty:
        return np.zeros(0)
    merit = _merit(listed["score"].to_numpy(float))
    covered = sites[sites["chrom"].isin(listed["chrom"].unique())]
    axis = assembly.linear(covered["chrom"], covered["position"])
    centres = assembly.linear(listed["chrom"], (listed["start"] + listed["end"]) // 2)
    site, motif = points_within(axis - reach, axis + reach + 1, centres)
    at_sites = np.sort(pd.Series(merit[motif]).groupby(site).max().to_numpy())
    better = len(at_sites) - (np.searchsorted(at_sites, merit) + np.searchsorted(at_sites, merit, "right")) / 2
    quantile = 1 - np.maximum(better, 0.5) / max(len(covered), 1) if len(at_sites) else np.full(len(merit), 0.5)
    if len(scanned) >= _ENOUGH_SCANNED:
        bits = np.interp(quantile, np.linspace(0, 1, len(scanned)), np.sort(scanned))
    else:
        bits = np.interp(quantile, list(_USUAL_BITS), list(_USUAL_BITS.values()))
    return np.asarray(np.maximum(bits, _LEAST_LISTED_BITS))
