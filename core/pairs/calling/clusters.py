"""Loops without peaks: clusters of read pairs that are denser than chance allows."""

from itertools import product

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.assembly import Assembly
from .collisions import Collisions
from .contacts import ReadPairs
from .density_peaks import Tiles, centres, densities

TILE = 500  # bases, about the length of a sequenced fragment
REACH = 4  # tiles: a neighbourhood reaches 2 kb to either side at both ends
FEWEST_PAIRS = 3  # two pairs side by side are too often one molecule, read twice with an error
# The model is never exact, and at great depth any error would be significant. A loop must beat it by this factor.
MODEL_ERROR = 1.2
_LARGEST_P = 1e-3  # weaker clusters are not worth a look at their surroundings

_SURROUNDINGS = 40  # tiles to either side
_PRIOR_PAIRS = 5  # added to the observed and the expected surroundings, so that a few stray pairs change little
_CLEAR_ENRICHMENT = 5  # more than a domain explains, so such a cluster is no part of its neighbours' background


def cluster_loops(pairs: ReadPairs, assembly: Assembly, max_fdr: float = 0.05) -> pd.DataFrame:
    """The clusters within `max_fdr`, by position: chrom, both anchors, strength (read pairs), expected, p and fdr."""
    tables = []
    for chrom, (left, right) in pairs.chromosomes.items():
        clusters = tested_clusters(left, right)
        clusters.insert(0, "chrom", chrom)
        clusters[["end1", "end2"]] = clusters[["end1", "end2"]].clip(upper=assembly.sizes[chrom])
        tables.append(clusters.sort_values(["start1", "start2"]))
    loops = pd.concat(tables, ignore_index=True)
    loops["fdr"] = false_discovery_rates(loops["p"].to_numpy(), len(pairs))
    return loops[loops["fdr"] <= max_fdr].reset_index(drop=True)


def false_discovery_rates(p: Array, searched: int) -> Array:
    """Benjamini and Hochberg's rates, with every read pair as a test and each cluster as one discovery.

    Any pair could have been a centre, so `searched * p` bounds the number of chance clusters as strong as p.
    """
    order = np.argsort(p)
    rates = np.empty(len(p))
    rates[order] = np.minimum.accumulate((searched * p[order] / np.arange(1, len(p) + 1))[::-1])[::-1]
    return np.minimum(rates, 1)


def tested_clusters(left: Array, right: Array) -> pd.DataFrame:
    """One chromosome's promising clusters: anchors, `strength`, `expected` and `p`.

    A cluster counts only its members within reach of its centre, and the anchors span those.
    """
    tiles = Tiles.of(left, right, TILE)
    density = densities(tiles, REACH)
    crowded = np.flatnonzero(density > 1)  # most pairs are alone, and need no search for a denser one
    centre = np.arange(len(density))
    centre[crowded] = crowded[centres(tiles.subset(crowded), density[crowded], REACH)]
    members = crowded[tiles.distance(crowded, centre[crowded]) <= REACH]
    strength = np.bincount(centre[members], tiles.pairs[members], len(centre)).astype(int)

    chance = Collisions.fit(tiles)
    neighbourhood = range(-REACH, REACH + 1)
    has_two_anchors = tiles.columns - tiles.rows > 2 * REACH  # nearer the diagonal they would overlap
    clusters = np.flatnonzero((strength >= FEWEST_PAIRS) & has_two_anchors)
    expected = chance.pairs_around(tiles.subset(clusters), neighbourhood, neighbourhood)
    promising = _p_values(strength[clusters], expected) <= _LARGEST_P
    clusters, expected = clusters[promising], expected[promising]

    clear = clusters[strength[clusters] >= _CLEAR_ENRICHMENT * expected]
    background = np.ones(len(centre), dtype=bool)
    background[members[np.isin(centre[members], clear)]] = False
    expected *= _local_excess(tiles.subset(clusters), tiles.subset(background), chance)

    members = members[np.isin(centre[members], clusters)]
    return _anchors(tiles.subset(members), centre[members]).assign(
        strength=strength[clusters], expected=expected, p=_p_values(strength[clusters], expected)
    )


def _p_values(strength: Array, expected: Array) -> Array:
    """The Poisson chance of the pairs besides the centre's own, which is there because we looked there."""
    from scipy.special import gammainc

    return np.asarray(gammainc(strength - 1, MODEL_ERROR * expected))


def _local_excess(clusters: Tiles, background: Tiles, chance: Collisions) -> Array:
    """How many times fuller than the model a cluster's surroundings are, as inside a domain; at least 1.

    The four corners are judged apart and the fullest counts, since a cluster may lie at a domain's edge.
    """
    sides = range(-_SURROUNDINGS, -REACH), range(REACH + 1, _SURROUNDINGS + 1)
    excess = np.ones(len(clusters.keys))
    for rows, columns in product(sides, sides):
        observed, expected = (each.pairs_around(clusters, rows, columns) for each in (background, chance))
        excess = np.maximum(excess, (observed + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS))
    return excess


def _anchors(members: Tiles, centre: Array) -> pd.DataFrame:
    places = pd.DataFrame({"left": members.rows * TILE, "right": members.columns * TILE}).groupby(centre)
    starts, ends = places.min(), places.max() + TILE
    anchors = {"start1": starts["left"], "end1": ends["left"], "start2": starts["right"], "end2": ends["right"]}
    return pd.DataFrame(anchors).reset_index(drop=True)
