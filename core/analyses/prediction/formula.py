"""The loop extrusion formula of Xi & Beer 2021, with its published constants."""

import numpy as np
import pandas as pd

from ...genome.arrays import Array, running_total
from .landscape import motif_strand

FORMULA_VERSION = 1  # raise it when the formula gives other values
_HALF_BOUND = 8.5  # the strength, over the mean, at which a site is bound half of the time
_CONVERGENT_ODDS = 3  # of convergent motifs over tandem ones, and of tandem over divergent


def occupancy(weight: Array) -> tuple[Array, Array]:
    """The chance that each site is bound, and the running log-chance of passing the sites."""
    bound = weight / (weight + _HALF_BOUND)
    return bound, running_total(np.log1p(-bound))


def xi_beer(landscape: pd.DataFrame, left: Array, right: Array, strand: Array | None = None) -> Array:
    """The score of pairs of sites. `strand` runs from -1 to 1, and is by default that of the motifs."""
    strand = motif_strand(landscape) if strand is None else strand
    bound, passing = occupancy(landscape["weight"].to_numpy())
    orientation = _CONVERGENT_ODDS ** ((strand[left] - strand[right] - 2) / 2)
    return np.asarray(bound[left] * bound[right] * orientation * np.exp(passing[right] - passing[left + 1]))
