"""Which way a site points, from its motif and the shape of its peaks. No loop is involved.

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

SURE_BITS = 8.0  # a weaker motif is too often a chance match to teach anything
# A motif's bits, and the log-odds that its site points its way: about as often as the peak shapes agree with it.
_TRUST = {0: 0.0, 3: 1.0, 8: 2.2, 14: 3.5, 20: 6.0}
_SUMMIT_REACH = 150  # summits this close mark the same site
_MIN_MOTIFS = 200  # fewer cannot teach the offsets
_OFFSET_SCALES = (5, 20, 60)  # bp at which an offset saturates; the regression blends them
_UNTAUGHT_SCALE = 20
_LEAST_DOUBT = 1e-4  # keeps log-odds finite


def doubted(probability: Array) -> Array:
    """Never quite 0 or 1."""
    return np.asarray(probability.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT))


def motif_evidence(bits: Array) -> Array:
    """The log-odds that motifs give to pointing right. `bits` are their scores, negative on the reverse strand."""
    return np.asarray(np.sign(bits) * np.interp(np.abs(bits), list(_TRUST), list(_TRUST.values())))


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


def pool_sites(landscape: pd.DataFrame, others: Sequence[pd.DataFrame], assembly: Assembly) -> pd.DataFrame:
    """A site's direction and affinity lie in its sequence, so every other cell line is evidence for them."""
    from scipy.special import expit, logit

    if not others:
        return landscape
    axis, evidence = site_axis(landscape, assembly), logit(doubted(landscape["forward_probability"].to_numpy()))
    ranks = np.zeros(len(axis))
    for other in others:
        site, same = points_within(axis - _SUMMIT_REACH, axis + _SUMMIT_REACH + 1, site_axis(other, assembly))
        evidence[site] += logit(doubted(other["forward_probability"].to_numpy()[same]))
        ranks[site] += other["rank"].to_numpy()[same]
    # As a difference, so that an edit which weakens the site weakens it there too.
    return landscape.assign(forward_probability=expit(evidence), more_elsewhere=ranks / len(others) - landscape["rank"])
