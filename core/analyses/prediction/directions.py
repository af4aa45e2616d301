"""Which way a site points, from the shape of its peaks. No loop is involved.

Cohesin rests a little to one side of the CTCF that stops it. How far depends on the assay and the peak caller, so it
is learnt in each cell line from the sites that have a motif.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...genome.arrays import Array, best_of_each
from ...genome.assembly import Assembly
from ...genome.intervals import points_within
from ...pairs.sites import site_axis

_SUMMIT_REACH = 150  # summits this close mark the same site
_MIN_MOTIFS = 200  # fewer cannot teach the offsets
_OFFSET_SCALES = (5, 20, 60)  # bp at which an offset saturates; the regression blends them
_UNTAUGHT_SCALE = 20
_LEAST_DOUBT = 1e-4  # keeps log-odds finite


def doubted(probability: Array) -> Array:
    """Never quite 0 or 1."""
    return np.asarray(probability.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT))


def peak_offsets(axis: Array, peaks: pd.DataFrame, assembly: Assembly) -> Array:
    """(sites, 2): where the summit and the middle of the strongest peak at each site lie, or 0 without one."""
    summits = assembly.linear(peaks["chrom"], peaks["summit"])
    middles = assembly.linear(peaks["chrom"], (peaks["start"] + peaks["end"]) // 2)
    site, peak = points_within(axis - _SUMMIT_REACH, axis + _SUMMIT_REACH + 1, summits)
    best = best_of_each(site, peak, len(axis), -peaks["value"].to_numpy()[peak])
    return np.column_stack([np.where(best >= 0, np.r_[at, 0][best] - axis, 0) for at in (summits, middles)])


def forward_probability(offsets: Array, ranks: Array, strand: Array, ctcf_offset: Array) -> Array:
    """The chance that each site points right. Without enough motifs, the CTCF summit's side alone tells."""
    from scipy.special import expit

    known = strand != 0
    if known.sum() < _MIN_MOTIFS or not offsets.any():
        return np.asarray(expit(-np.tanh(ctcf_offset / _UNTAUGHT_SCALE)))
    from sklearn.linear_model import LogisticRegression

    shapes = np.hstack([np.tanh(offsets / scale) for scale in _OFFSET_SCALES])
    shapes = np.hstack([shapes, shapes * ranks[:, None]])
    # Seen from the other side, a site has the opposite offsets and the opposite strand.
    both, labels = np.vstack([shapes[known], -shapes[known]]), np.r_[strand[known] > 0, strand[known] < 0]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(both, labels)
    return np.asarray(model.predict_proba(shapes)[:, 1])


def pool_directions(landscape: pd.DataFrame, others: Sequence[pd.DataFrame], assembly: Assembly) -> pd.DataFrame:
    """A site's direction lies in its sequence, so every cell line that has the site is evidence for it."""
    from scipy.special import expit, logit

    axis, evidence = site_axis(landscape, assembly), logit(doubted(landscape["forward_probability"].to_numpy()))
    for other in others:
        site, same = points_within(axis - _SUMMIT_REACH, axis + _SUMMIT_REACH + 1, site_axis(other, assembly))
        evidence[site] += logit(doubted(other["forward_probability"].to_numpy()[same]))
    return landscape.assign(forward_probability=expit(evidence))
