"""What is known about each site, on scales that do not depend on sequencing depth.

A landscape is a table of sites with `rank` (of the strength, 0 to 1), `weight` (strength over the mean),
`lean` (the chance from peak shapes that it points right), motif ranks by strand, and per track the ranked signal
`at:<track>` and `around:<track>`.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...features.columns import SITE_REACH
from ...genome.arrays import Array, best_of_each, points_within
from ...genome.assembly import Assembly
from ...pairs.sites import relative_strength, site_axis
from ...tracks.base import Track, bin_windows

MOTIF_REACH = 200
CTCF = "CTCF"
_SUMMIT_REACH = 150
_SURROUNDINGS = 2500
_MIN_MOTIFS = 200


def ranked(values: Array) -> Array:
    """Ranks from 0 to 1 among the non-zero values. Zero stays zero."""
    series = pd.Series(values)
    return np.asarray(series.where(series != 0).rank(pct=True).fillna(0).to_numpy())


def _motif_columns(axis: Array, motifs: pd.DataFrame | None, assembly: Assembly) -> dict[str, Array]:
    columns = {f"{name}_{way}": np.zeros(len(axis)) for name in ("motif", "nearby") for way in ("forward", "reverse")}
    if motifs is None:
        return columns
    centre = assembly.linear(motifs["chrom"], (motifs["start"] + motifs["end"]) // 2)
    score, forward = np.r_[motifs["score"].rank(pct=True), 0], (motifs["strand"] == "+").to_numpy()
    for name, reach in (("motif", MOTIF_REACH), ("nearby", _SURROUNDINGS)):
        site, motif = points_within(axis - reach, axis + reach + 1, centre)
        for way, own in (("forward", forward[motif]), ("reverse", ~forward[motif])):
            columns[f"{name}_{way}"] = score[best_of_each(site[own], motif[own], len(axis), -score[motif[own]])]
    return columns


def _offsets(axis: Array, peaks: pd.DataFrame, assembly: Assembly) -> Array:
    """(sites, 2): where the summit and the middle of the strongest peak at each site lie, or 0 without one."""
    summits = assembly.linear(peaks["chrom"], peaks["summit"])
    middles = assembly.linear(peaks["chrom"], (peaks["start"] + peaks["end"]) // 2)
    site, peak = points_within(axis - _SUMMIT_REACH, axis + _SUMMIT_REACH + 1, summits)
    best = best_of_each(site, peak, len(axis), -peaks["value"].to_numpy()[peak])
    return np.column_stack([np.where(best >= 0, np.r_[at, 0][best] - axis, 0) for at in (summits, middles)])


def _lean(offsets: Array, ranks: Array, strand: Array, ctcf_offset: Array) -> Array:
    """The chance that a site points right, from the shape of its peaks.

    Cohesin rests a little to one side of the CTCF that stops it. How far depends on the assay and the peak
    caller, so it is learnt in each cell line from the sites that have a motif. No loop is involved.
    """
    from scipy.special import expit

    known = strand != 0
    if known.sum() < _MIN_MOTIFS or not offsets.any():
        return np.asarray(expit(-np.tanh(ctcf_offset / 20)))
    from sklearn.linear_model import LogisticRegression

    shapes = np.hstack([np.tanh(offsets / width) for width in (5, 20, 60)])
    shapes = np.hstack([shapes, shapes * ranks[:, None]])
    # Seen from the other side, a site has the opposite offsets and the opposite strand.
    both, labels = np.vstack([shapes[known], -shapes[known]]), np.r_[strand[known] > 0, strand[known] < 0]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(both, labels)
    return np.asarray(model.predict_proba(shapes)[:, 1])


def motif_strand(landscape: pd.DataFrame) -> Array:
    """+1, -1, or 0 without a motif."""
    return np.asarray(np.sign(landscape["motif_forward"] - landscape["motif_reverse"]).to_numpy())


def pool_directions(landscape: pd.DataFrame, others: Sequence[pd.DataFrame], assembly: Assembly) -> pd.DataFrame:
    """A site's direction lies in its sequence, so every cell line that has the site is evidence for it."""
    from scipy.special import expit, logit

    axis, evidence = site_axis(landscape, assembly), logit(landscape["lean"].to_numpy().clip(1e-4, 1 - 1e-4))
    for other in others:
        site, same = points_within(axis - _SUMMIT_REACH, axis + _SUMMIT_REACH + 1, site_axis(other, assembly))
        evidence[site] += logit(other["lean"].to_numpy()[same].clip(1e-4, 1 - 1e-4))
    return landscape.assign(lean=expit(evidence))


def describe_sites(
    sites: pd.DataFrame,
    assembly: Assembly,
    tracks: Mapping[str, Track],
    peaks: Mapping[str, pd.DataFrame],
    motifs: pd.DataFrame | None,
) -> pd.DataFrame:
    """`peaks` are those of the tracks that are peak files."""
    axis, strength = site_axis(sites, assembly), sites["strength"].to_numpy()
    landscape = sites.assign(
        rank=ranked(strength),
        weight=relative_strength(sites),
        **_motif_columns(axis, motifs, assembly),
    )
    edges = np.add.outer(sites["position"].to_numpy(), [-_SURROUNDINGS, -SITE_REACH, SITE_REACH, _SURROUNDINGS])
    signal: dict[str, Array] = {}
    for name, track in tracks.items():
        means = bin_windows(track, sites["chrom"], edges)
        signal |= {f"at:{name}": ranked(means[:, 1]), f"around:{name}": ranked(means @ np.diff(edges[0]))}
    offsets = {name: _offsets(axis, own, assembly) for name, own in peaks.items()}
    none = np.zeros((len(axis), 1))
    ctcf_offset = next((own for name, own in offsets.items() if name.upper() == CTCF), none)[:, 0]
    lean = _lean(
        np.hstack([none, *offsets.values()]),
        landscape["rank"].to_numpy(),
        motif_strand(landscape),
        ctcf_offset,
    )
    return pd.concat([landscape.assign(lean=lean), pd.DataFrame(signal)], axis=1)
