"""The 81 bins of a gene, from its 5' side: 40 of 100 bp around the start, the body, 40 around the end."""

import numpy as np
import pandas as pd

from ...genome.arrays import Array

GENE_BINS = 81
_BODY = GENE_BINS // 2
_BIN_BASES = 100
_FLANK = np.arange(-2000, 2001, _BIN_BASES)


def gene_edges(genes: pd.DataFrame) -> Array:
    """(genes, 82), ascending along the genome whatever the strand."""
    return np.hstack([np.add.outer(genes[end].to_numpy(), _FLANK) for end in ("start", "end")])


def from_five_prime(bins: Array, genes: pd.DataFrame) -> Array:
    """The bins with those of genes on the minus strand reversed."""
    return np.where((genes["strand"] == "-").to_numpy()[:, None], bins[:, ::-1], bins)


def bin_label(index: int) -> str:
    """A bin's place in words."""
    if index == _BODY:
        return "gene body"
    place, offset = ("start", _FLANK[index]) if index < _BODY else ("end", _FLANK[index - _BODY - 1])
    return f"{offset:+} to {offset + _BIN_BASES:+} bp from the {place}"
