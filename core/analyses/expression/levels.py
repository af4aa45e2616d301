"""Expression as the models see it: log2(value + 0.1)."""

import numpy as np

from ...genome.arrays import Array

_OFFSET = 0.1  # that of Dong et al. 2012
_ROUNDING = 1e-6
OFF = float(np.log2(_OFFSET))  # the level of a silent gene


def to_level(values: Array) -> Array:
    """From a table's values, such as TPM."""
    return np.asarray(np.log2(values + _OFFSET))


def is_on(level: Array) -> Array:
    """Whether each gene is expressed at all."""
    return level > OFF + _ROUNDING
