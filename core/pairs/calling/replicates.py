"""How well the loops of replicates agree, and how many loops there are in all."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from ...genome.assembly import Assembly
from ..matching import estimated_total, overlap_statistics


def replicate_agreement(
    names: Sequence[str], loops: Sequence[pd.DataFrame], assembly: Assembly, fdr: float
) -> pd.DataFrame:
    """A row for each two replicates, whose loops were called at this FDR.

    The columns are `replicate`, `other`, those of `overlap_statistics`, and `estimated_true_total`, which
    leaves out the false calls that the FDR allows.
    """
    rows = []
    for (name, first), (other, second) in combinations(zip(names, loops, strict=True), 2):
        found = overlap_statistics(first, second, assembly)
        called, overlap = (found["first"], found["second"]), found["overlap"]
        # Shared calls count as true, so the false ones are all among the rest.
        first_true, second_true = (max((1 - fdr) * each, overlap) for each in called)
        true_total = estimated_total(first_true, second_true, overlap)
        rows.append({"replicate": name, "other": other, **found, "estimated_true_total": true_total})
    return pd.DataFrame(rows)


def in_words(agreements: pd.DataFrame) -> list[str]:
    """A line for each row of `replicate_agreement`."""
    lines = []
    for row in agreements.itertuples():
        total = "With none shared, the total number of loops cannot be estimated."
        if row.overlap:
            total = (
                f"That suggests {row.estimated_true_total:,.0f} loops in all, or {row.estimated_total:,.0f} if no call "
                "is false. Weak loops escape both, so the true number is likely higher."
            )
        lines.append(
            f"{row.replicate} and {row.other} alone give {row.first:,} and {row.second:,} loops, and share "
            f"{row.overlap:,} (Jaccard index {row.jaccard:.2f}). {total}"
        )
    return lines
