"""A scale on which tracks of different depth can be compared."""

import numpy as np

from ..genome.arrays import Array

SCALE_VERSION = 1  # raise it when `common_scale` gives other values


def common_scale(values: Array, reference: Array) -> Array:
    """Each value as a percentile of the reference's non-zero sizes. Zero and the sign are kept."""
    sizes = np.abs(reference[reference != 0])
    if not len(sizes):
        return np.sign(values)
    knots, place = np.unique(np.quantile(sizes, np.linspace(0.01, 1, 100)), return_inverse=True)
    percentiles = np.bincount(place, np.arange(1, 101)) / np.bincount(place)
    return np.asarray(np.sign(values) * np.interp(np.abs(values), np.r_[0, knots], np.r_[0, percentiles]), np.float32)
