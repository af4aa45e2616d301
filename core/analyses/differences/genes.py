"""A comparison by gene."""

import numpy as np
import pandas as pd

from ...genome.assembly import Assembly
from ...genome.loop_genes import gene_loops
from ...genome.promoters import start_sites
from .status import GAINED, KEPT, LOST, UNCLEAR

_COUNTED = (LOST, GAINED, KEPT, UNCLEAR)


def gene_changes(loops: pd.DataFrame, genes: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """A row for each gene that starts at or inside a loop: gene, chrom, tss, and numbers of loops by status.

    `lost`, `gained`, `kept` and `unclear` count those with an anchor at the gene's start, and `lost_around` and so on
    those that enclose it. `change` sums the scores' changes of the lost and gained ones at its start. The genes with
    most lost and gained loops come first.
    """
    found = gene_loops(loops, genes, assembly).drop_duplicates(["gene", "loop"])
    gene, loop, inside = found["gene"].to_numpy(), found["loop"].to_numpy(), (found["place"] == "inside").to_numpy()
    table = pd.DataFrame({"gene": genes["name"], "chrom": genes["chrom"], "tss": start_sites(genes)})
    for suffix, placed in (("", ~inside), ("_around", inside)):
        for status in _COUNTED:
            has_status = (loops["status"] == status).to_numpy()[loop]
            table[status + suffix] = np.bincount(gene[placed & has_status], minlength=len(genes))
    if "change" in loops:
        changes = loops["change"].where(loops["status"].isin([LOST, GAINED]), 0).to_numpy()[loop]
        table["change"] = np.bincount(gene[~inside], changes[~inside], len(genes)).astype(np.float32)
    table = table.iloc[np.unique(gene)]
    at_start, around = (table[LOST + suffix] + table[GAINED + suffix] for suffix in ("", "_around"))
    return table.iloc[np.lexsort((-around, -at_start))].reset_index(drop=True)
