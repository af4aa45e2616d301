"""Held-out expression predictions summarised. Their table has chrom, measured, predicted and perhaps chance_on."""

from typing import Any

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...learning.metrics import auroc, chromosome_resamples, interval
from .two_step import correlations, is_on


def accuracy(genes: pd.DataFrame) -> dict[str, float]:
    measured, predicted = genes["measured"].to_numpy(), genes["predicted"].to_numpy()
    return {
        "pearson": float(correlations(predicted[:, None], measured)[0]),
        "rmse": float(np.sqrt(np.mean((predicted - measured) ** 2))),
        "on_off_auroc": auroc(is_on(measured), genes["chance_on"].to_numpy()) if "chance_on" in genes else np.nan,
        "genes": len(genes),
    }


def _resampled_pearson(genes: pd.DataFrame) -> Array:
    block, draws = chromosome_resamples(genes["chrom"])
    x, y = genes["measured"].to_numpy(float), genes["predicted"].to_numpy(float)
    n, sx, sy, sxx, syy, sxy = (
        draws @ np.bincount(block, term) for term in (np.ones(len(x)), x, y, x * x, y * y, x * y)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray((n * sxy - sx * sy) / np.sqrt((n * sxx - sx**2) * (n * syy - sy**2)))


def summarise_genes(genes: pd.DataFrame) -> list[tuple[str, Any]]:
    """Parts `genes`, `resamples` and `summary`, which `comparison.difference` can pair up."""
    resamples = _resampled_pearson(genes)
    summary = accuracy(genes) | dict(zip(("pearson_low", "pearson_high"), interval(resamples), strict=True))
    return [("genes", genes), ("resamples", pd.DataFrame({"pearson": resamples})), ("summary", summary)]


def by_class(genes: pd.DataFrame, smallest: int = 30) -> pd.DataFrame:
    """Classes of fewer than `smallest` genes are pooled."""
    sizes = genes["class"].map(genes["class"].value_counts())
    classes = genes["class"].where(sizes >= smallest, "smaller classes, pooled").replace("", "no class")
    rows = [{"class": name, **accuracy(own)} for name, own in genes.groupby(classes)]
    return pd.DataFrame(rows).sort_values("genes", ascending=False, ignore_index=True)
