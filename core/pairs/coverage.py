"""The chromosomes on which loops were called. Elsewhere a pair without a loop is unknown, not undetected."""

import numpy as np
import pandas as pd

# Liftover and mismapping put stray loops on chromosomes that nobody looked at. The example's chromosomes differ
# about threefold in loops a site.
_STRAY_SHARE = 0.1


def assayed_chromosomes(loop_chroms: pd.Series, sizes: pd.Series) -> list[str]:
    """Those with at least a tenth of the usual density of loops.

    `sizes` measures each chromosome, in sites or in bases. The usual density is that around the median loop.
    """
    loops = loop_chroms.astype(str).value_counts()
    if loops.empty:
        return []
    density = (loops / sizes.reindex(loops.index)).sort_values()
    usual = density.iloc[np.searchsorted(loops[density.index].cumsum(), loops.sum() / 2)]
    return [chrom for chrom in sizes.index if density.get(chrom, 0) >= _STRAY_SHARE * usual]


def sites_on(sites: pd.DataFrame) -> pd.Series:
    """The number of sites on each chromosome, in genome order."""
    return sites.groupby("chrom", sort=False).size()


def name_some(chroms: list[str], most: int = 6) -> str:
    """A list of chromosomes, short enough for a sentence."""
    if len(chroms) > most:
        return f"{', '.join(chroms[: most - 1])} and {len(chroms) - most + 1:,} more"
    return ", ".join(chroms)
