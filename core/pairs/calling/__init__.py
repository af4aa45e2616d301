"""Loops from the read pairs of ChIA-PET or HiChIP."""

import pandas as pd

from ...errors import InputError
from ...genome.assembly import Assembly
from .anchors import anchor_loops
from .clusters import cluster_loops
from .contacts import ReadPairs

DEFAULT_FDR = 0.05


def require_fdr(max_fdr: float) -> None:
    """Fails on a cut-off that is no rate."""
    if not 0 < max_fdr <= 1:
        raise InputError(f"The FDR must lie above 0 and be at most 1, not {max_fdr:g}. For 5%, give 0.05.")


def call_loops(
    pairs: ReadPairs, assembly: Assembly, peaks: pd.DataFrame | None = None, max_fdr: float = DEFAULT_FDR
) -> pd.DataFrame:
    """The loops within `max_fdr`, best first: chrom, both anchors, strength (read pairs), expected, p and fdr.

    With `peaks`, as `read_peaks` gives them, loops join two peaks. Without, they are clusters of pairs.
    """
    require_fdr(max_fdr)
    loops = cluster_loops(pairs, assembly, max_fdr) if peaks is None else anchor_loops(pairs, assembly, peaks, max_fdr)
    return loops.sort_values(["p", "strength"], ascending=[True, False], ignore_index=True)
