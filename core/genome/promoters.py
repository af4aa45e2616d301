"""Where genes start."""

import numpy as np
import pandas as pd

from .arrays import Array

PROMOTER_REACH = 5000  # a gene that starts this near an anchor lies at it


def start_sites(genes: pd.DataFrame) -> Array:
    """Each gene's first transcribed base."""
    return np.asarray(np.where(genes["strand"] == "-", genes["end"] - 1, genes["start"]))
