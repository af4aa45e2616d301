"""What is known about each site, on scales that do not depend on sequencing depth.

A landscape is a table of sites with `rank` (of the strength, 0 to 1), `weight` (strength over the mean),
`forward_probability` (the chance from peak shapes that it points right), motif ranks by strand, and per track the
ranked signal `at:<track>` and `around:<track>`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...features.site_signal import SITE_REACH
from ...genome.arrays import Array, best_of_each
from ...genome.assembly import Assembly
from ...genome.intervals import points_within
from ...pairs.sites import relative_strength, site_axis
from ...tracks.base import Track, bin_windows
from .directions import forward_probability, peak_offsets

MOTIF_REACH = 200  # a motif this near a summit is the site's own
CTCF = "CTCF"
_SURROUNDINGS = 2500  # on each side of a site, for `around:` and `nearby_`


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
        for way, on_strand in (("forward", forward[motif]), ("reverse", ~forward[motif])):
            best = best_of_each(site[on_strand], motif[on_strand], len(axis), -score[motif[on_strand]])
            columns[f"{name}_{way}"] = score[best]  # -1, for none, takes the 0 at the end
    return columns


def motif_strand(landscape: pd.DataFrame) -> Array:
    """+1, -1, or 0 without a motif."""
    return np.asarray(np.sign(landscape["motif_forward"] - landscape["motif_reverse"]).to_numpy())


def site_signals(name: str, track: Track, sites: pd.DataFrame) -> dict[str, Array]:
    """A track's two columns of a landscape, before they are ranked."""
    edges = np.add.outer(sites["position"].to_numpy(), [-_SURROUNDINGS, -SITE_REACH, SITE_REACH, _SURROUNDINGS])
    means = bin_windows(track, sites["chrom"], edges)
    return {f"at:{name}": means[:, 1], f"around:{name}": means @ np.diff(edges[0])}


def describe_sites(
    sites: pd.DataFrame,
    assembly: Assembly,
    tracks: Mapping[str, Track],
    peaks: Mapping[str, pd.DataFrame],
    motifs: pd.DataFrame | None,
) -> pd.DataFrame:
    """The sites' landscape. `peaks` are those of the tracks that are peak files."""
    axis, strength = site_axis(sites, assembly), sites["strength"].to_numpy()
    landscape = sites.assign(
        rank=ranked(strength),
        weight=relative_strength(sites),
        **_motif_columns(axis, motifs, assembly),
    )
    signal: dict[str, Array] = {}
    for name, track in tracks.items():
        signal |= {column: ranked(values) for column, values in site_signals(name, track, sites).items()}
    offsets = {name: peak_offsets(axis, rows, assembly) for name, rows in peaks.items()}
    no_offsets = np.zeros((len(axis), 1))
    of_ctcf = next((found for name, found in offsets.items() if name.upper() == CTCF), no_offsets)
    landscape["forward_probability"] = forward_probability(
        np.hstack([no_offsets, *offsets.values()]), landscape["rank"].to_numpy(), motif_strand(landscape), of_ctcf[:, 0]
    )
    return pd.concat([landscape, pd.DataFrame(signal)], axis=1)
