"""Held-out expression predictions, summarised."""

import numpy as np
import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part
from ...genome.arrays import Array
from ...learning.evaluation import HeldOut
from ...learning.metrics import auroc, pearson
from ...learning.uncertainty import Estimate, leave_out
from .levels import is_on

_SMALLEST_CLASS = 30  # genes


def gene_metrics(genes: pd.DataFrame) -> dict[str, float]:
    """Of a table with measured, predicted and perhaps chance_on."""
    measured, predicted = genes["measured"].to_numpy(), genes["predicted"].to_numpy()
    return {
        "pearson": pearson(measured, predicted),
        "rmse": float(np.sqrt(np.mean((predicted - measured) ** 2))),
        "on_off_auroc": auroc(is_on(measured), genes["chance_on"].to_numpy()) if "chance_on" in genes else np.nan,
        "genes": len(genes),
    }


def _leave_out(genes: pd.DataFrame) -> pd.DataFrame:
    return leave_out(genes["chrom"], genes["measured"].to_numpy(), genes["predicted"].to_numpy(), pearson=pearson)


class GenePredictions(HeldOut):
    """Its `summary` has the `gene_metrics`. Only the two-step model has `tracks` and `correlations`."""

    genes = Part[pd.DataFrame]()  # name, chrom, start, end, class, measured, predicted and perhaps chance_on
    tracks = OptionalPart[pd.DataFrame]()  # each one's best bin, pseudocount and importance in both steps
    correlations = OptionalPart[Array]()  # (tracks, 81)

    def leaving_out(self) -> pd.DataFrame:
        return _leave_out(self.genes)

    def overall(self, metric: str) -> float:
        return self.summary[metric]


def summarise_genes(genes: pd.DataFrame) -> Entries:
    """The parts of `GenePredictions` that follow from its `genes`."""
    summary, left_out = gene_metrics(genes), _leave_out(genes)
    low, high = Estimate.of(summary["pearson"], left_out, "pearson").interval(-1, 1)
    yield GenePredictions.genes(genes)
    yield GenePredictions.left_out(left_out)
    yield GenePredictions.summary(summary | {"pearson_low": low, "pearson_high": high})


def by_class(genes: pd.DataFrame) -> pd.DataFrame:
    """`gene_metrics` for each class of gene, with the small classes pooled."""
    sizes = genes["class"].map(genes["class"].value_counts())
    classes = genes["class"].where(sizes >= _SMALLEST_CLASS, "smaller classes, pooled").replace("", "no class")
    rows = [{"class": name, **gene_metrics(members)} for name, members in genes.groupby(classes)]
    return pd.DataFrame(rows).sort_values("genes", ascending=False, ignore_index=True)
