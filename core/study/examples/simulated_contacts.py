"""A made-up contact map: counts that fall with distance, and a dot wherever two sites tend to loop."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

_RESOLUTION = 10_000
_DIAGONALS = 120  # just past the longest loop
_NEIGHBOUR_COUNT = 30  # the mean count on the diagonal, from which it falls as 1 / distance
_DOT_HEIGHT = 5  # over the background, of a pair that always loops


def write_contacts(
    path: Path, sizes: Mapping[str, int], sites: pd.DataFrame, pairs: pd.DataFrame, rng: np.random.Generator
) -> None:
    """A .cool. `pairs` has two rows of `sites`, and their `chance` of a loop, which a dot follows, detected or not."""
    import hictkpy

    site_bins, site_chroms = sites["at"].to_numpy() // _RESOLUTION, sites["chrom"].to_numpy()
    tables, first_bin = [], 0
    for chrom, size in sizes.items():
        bins, here = -(-size // _RESOLUTION), pairs[site_chroms[pairs["left"]] == chrom]
        left, right = site_bins[here["left"]], site_bins[here["right"]]
        fold = np.ones((bins, _DIAGONALS))
        np.add.at(fold, (left, right - left), _DOT_HEIGHT * here["chance"].to_numpy())
        counts = rng.poisson(fold * _NEIGHBOUR_COUNT / (1 + np.arange(_DIAGONALS)))
        rows, distances = np.nonzero(counts)
        pixels = {"bin1_id": first_bin + rows, "bin2_id": first_bin + rows + distances, "count": counts[counts > 0]}
        tables.append(pd.DataFrame(pixels)[rows + distances < bins])
        first_bin += bins
    path.unlink(missing_ok=True)  # left by a run that was stopped
    writer = hictkpy.cooler.FileWriter(path, dict(sizes), _RESOLUTION, compression_lvl=1)
    writer.add_pixels(pd.concat(tables))
    writer.finalize().close()
