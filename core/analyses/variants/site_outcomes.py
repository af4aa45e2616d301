"""What a variant does to a site beside it.

Both functions take hits: a variant's row with a site's `summit`. They give, under the variant's index, an `edit` or
None, whether the site's loss is merely `assumed`, and the `binding_change`.
"""

import numpy as np
import pandas as pd

from ...genome.dna import Genome
from ...io.alleles import Kind
from ...study.study import Study
from .edits import Edit


def _losses(hits: pd.DataFrame, assumed: bool) -> pd.DataFrame:
    edits = [
        Edit("delete", chrom, summit, summit + 1) for chrom, summit in zip(hits["chrom"], hits["summit"], strict=True)
    ]
    return pd.DataFrame({"edit": pd.Series(edits, hits.index, object), "assumed": assumed, "binding_change": np.nan})


def allele_outcomes(study: Study, genome: Genome | None, hits: pd.DataFrame) -> pd.DataFrame:
    """For SNPs and indels."""
    return _losses(hits, assumed=True)


def breakpoint_outcomes(study: Study, genome: Genome | None, hits: pd.DataFrame) -> pd.DataFrame:
    """For rearrangements: the sites that they may break, as opposed to those that they remove or move."""
    outside = (hits["summit"] < hits["start"]) | (hits["summit"] >= hits["end"])
    removes = hits["kind"].isin([Kind.DELETION, Kind.UNKNOWN])
    return _losses(hits[removes & outside | (hits["kind"] == Kind.INSERTION)], assumed=True)
