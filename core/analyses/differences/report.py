"""What `compare` gives: a row for each loop or gene, and the outcome in words."""

import pandas as pd

from ...genome.loop_genes import genes_text, loop_genes
from ...study.study import Study
from .comparison import Comparison
from .status import GAINED, KEPT, LOST, PLACE, UNCLEAR


def outcome(comparison: Comparison, loops: pd.DataFrame) -> str:
    """The numbers of predicted loops by status, as a clause."""
    counts = loops["status"].value_counts().reindex([LOST, GAINED, KEPT, UNCLEAR], fill_value=0)
    return (
        f"{comparison.second} has lost {counts[LOST]:,} and gained {counts[GAINED]:,} predicted loops against "
        f"{comparison.first}; {counts[KEPT]:,} are kept and {counts[UNCLEAR]:,} unclear"
    )


def loop_rows(study: Study, comparison: Comparison, loops: pd.DataFrame, genes: pd.DataFrame | None) -> pd.DataFrame:
    """The columns chrom, left, right, score_a, score_b, change, status, reason and genes."""
    named = "" if genes is None else genes_text(loop_genes(loops, genes, study.assembly))
    rows = loops[[*PLACE, "score_a", "score_b", "change", "status"]].astype({"chrom": str})
    return rows.assign(reason=comparison.reasons(loops), genes=named)
