"""What is known about each site, on scales that do not depend on sequencing depth.

A landscape is a table of sites with `rank` (of the strength, 0 to 1), `weight` (strength over the mean),
`forward_probability` (the chance from peak shapes that it points right), its motif's bits by strand
(`motif_forward`, `motif_reverse`), the best of any site near it (`nearby_forward`, `nearby_reverse`), and per track
the ranked signal `at:<track>` and `around:<track>`. A pooled one adds `more_elsewhere`: by how much the site ranks
higher in the other cell lines.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...features.motifs import SCAN_REACH, ctcf_matrix, site_motifs
from ...features.site_signal import SITE_REACH
from ...genome.arrays import Array, best_of_each
from ...genome.assembly import Assembly
from ...genome.intervals import points_within
from ...pairs.sites import relative_strength, site_axis
from ...tracks.base import Track, bin_windows
from .directions import SURE_BITS, doubted, forward_probability, motif_evidence, peak_offsets

MOTIF_REACH = 200  # a variant this near a summit may lie in the site's motif
CTCF = "CTCF"
_GRADED_BITS = (12.0, 25.0)  # the worst and the best motifs of a genome-wide list
_FORMAT_1_TRUST = 3.0  # the log-odds that it gave every motif
_SURROUNDINGS = 2500  # on each side of a site, for `around:` and `nearby_`


def ranked(values: Array) -> Array:
    """Ranks from 0 to 1 among the non-zero values. Zero stays zero."""
    series = pd.Series(values)
    return np.asarray(series.where(series != 0).rank(pct=True).fillna(0).to_numpy())


def _motif_columns(axis: Array, motifs: pd.DataFrame | None, assembly: Assembly) -> dict[str, Array]:
    """A scan gives one motif a site and none elsewhere, so no more is taken from a list."""
    bits, forward = np.zeros(len(axis)), np.zeros(len(axis), dtype=bool)
    if motifs is not None:
        centre, score = assembly.linear(motifs["chrom"], (motifs["start"] + motifs["end"]) // 2), motifs["score"]
        site, motif = points_within(axis - SCAN_REACH, axis + SCAN_REACH + 1, centre)
        best = best_of_each(site, motif, len(axis), -score.to_numpy()[motif])  # -1, for none, takes what is appended
        bits, forward = np.r_[score, 0][best], np.r_[motifs["strand"] == "+", False][best]
    columns: dict[str, Array] = {}
    site, neighbour = points_within(axis - _SURROUNDINGS, axis + _SURROUNDINGS + 1, axis)
    for way, on_strand in (("forward", forward), ("reverse", ~forward)):
        own, nearby = np.where(on_strand, bits, 0), np.zeros(len(axis))
        np.maximum.at(nearby, site, own[neighbour])
        columns |= {f"motif_{way}": own, f"nearby_{way}": nearby}
    return columns


def motif_bits(landscape: pd.DataFrame) -> Array:
    """The score of each site's motif, negative on the reverse strand."""
    forward, reverse = (landscape[f"motif_{way}"].to_numpy() for way in ("forward", "reverse"))
    return np.asarray(np.sign(forward - reverse) * np.maximum(forward, reverse))


def motif_grade(bits: Array) -> Array:
    """From 0 to 1. Lists leave out weak motifs, so those count as none: the trees cannot tell a scan from a list."""
    return np.asarray(np.interp(bits, _GRADED_BITS, (0, 1)))


def from_format_1(landscape: pd.DataFrame) -> pd.DataFrame:
    """A landscape that format 1 stored, in the terms that give its models the features that they were trained on."""
    from scipy.special import expit, logit

    landscape = landscape.rename(columns={"lean": "forward_probability"})
    for name, grade in landscape.filter(regex="^(motif|nearby)_").items():
        landscape[name] = np.where(grade > 0, np.interp(grade, (0, 1), _GRADED_BITS), 0)
    evidence = logit(doubted(landscape["forward_probability"].to_numpy())) + _FORMAT_1_TRUST * motif_strand(landscape)
    return landscape.assign(forward_probability=expit(evidence - motif_evidence(motif_bits(landscape))))


def motif_strand(landscape: pd.DataFrame) -> Array:
    """+1, -1, or 0 without a motif."""
    return np.asarray(np.sign(motif_bits(landscape)))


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
    """The sites' landscape. `peaks` are those of the tracks that are peak files.

    `motifs` is a table from `site_motifs`, or a motif file's rows with the scores that the file gives.
    """
    if motifs is not None and "scanned" not in motifs:
        motifs = site_motifs(sites, None, ctcf_matrix(), motifs, assembly)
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
    sure_strand = np.where(np.abs(motif_bits(landscape)) >= SURE_BITS, motif_strand(landscape), 0)
    landscape["forward_probability"] = forward_probability(
        np.hstack([no_offsets, *offsets.values()]), landscape["rank"].to_numpy(), sure_strand, of_ctcf[:, 0]
    )
    return pd.concat([landscape, pd.DataFrame(signal)], axis=1)
