"""The sites that loops bring to each promoter, and unlooped sites to compare them with."""

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.intervals import points_within
from ...genome.promoters import PROMOTER_REACH


def promoter_partners(starts: Array, axis: Array, loops: Array) -> pd.DataFrame:
    """Distinct (gene, site): one end of a loop lies within 5 kb of the gene's start, and `site` is its other end.

    `starts` and `axis` are linear positions of genes and sites; `loops` is (loops, 2) rows of sites.
    """
    gene, end = points_within(starts - PROMOTER_REACH, starts + PROMOTER_REACH + 1, axis[loops.ravel()])
    partners = pd.DataFrame({"gene": gene, "site": loops[:, ::-1].ravel()[end]})
    distal = np.abs(axis[partners["site"]] - starts[gene]) > PROMOTER_REACH
    return partners[distal].drop_duplicates().sort_values(["gene", "site"], ignore_index=True)


def with_controls(partners: pd.DataFrame, starts: Array, axis: Array, usable: Array, reach: int) -> pd.DataFrame:
    """Adds `control`: for each partner a site of its own, not looped to that gene, at the nearest distance.

    A partner for which none is left is dropped, so that both sides always have the same number.
    """
    rows = []
    for gene, sites in partners.groupby("gene")["site"]:
        nearby = np.arange(*np.searchsorted(axis, [starts[gene] - reach, starts[gene] + reach + 1]))
        distance = np.abs(axis[nearby] - starts[gene])
        free = usable[nearby] & (distance > PROMOTER_REACH) & ~np.isin(nearby, sites)
        for site in sites.iloc[: free.sum()]:
            mismatch = np.abs(np.log(np.maximum(distance, 1) / abs(axis[site] - starts[gene])))
            taken = np.where(free, mismatch, np.inf).argmin()
            free[taken] = False
            rows.append((gene, site, nearby[taken]))
    return pd.DataFrame(rows, columns=["gene", "site", "control"], dtype=np.int64)


def brought_signal(genes: int, gene: Array, site: Array, signal: Array) -> Array:
    """(genes, 1 + tracks): the number of partner sites, and each track's signal summed over them."""
    totals = np.zeros((genes, 1 + signal.shape[1]), dtype=np.float32)
    np.add.at(totals, gene, np.c_[np.ones(len(site)), signal[site]])
    return totals
