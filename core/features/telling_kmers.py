"""The k-mers that the fitted models of a cross-validation lean on most."""

import numpy as np
import pandas as pd

from ..genome.arrays import Array
from ..genome.dna import decode, encode, reverse_complement
from ..learning.cross_validation import CrossValidation, E
from ..learning.dataset import Dataset
from .kmers import kmer_names

TELLING = 20


def telling_kmers(fitted: CrossValidation[E], data: Dataset, k: int, count: int = TELLING) -> pd.DataFrame:
    """At most `count` k-mers, the most telling first, for models that were fitted on `kmer_counts(…, k)`.

    Columns: `kmer`; its `reverse_complement`; `importance`, the mean of the folds; `direction`, "bound" or
    "unbound", the windows that hold it more often; `log2_ratio`, of its count in a bound window over that in an
    unbound one; `folds_agreeing`, those that have it among their own first `count`, in that direction; and `folds`.
    """
    labels = data.targets.astype(bool)

    def log2_ratio(rows: Array) -> Array:
        bound, unbound = (data.values[rows[labels[rows] == label]] for label in (True, False))
        unseen = 1 / len(rows)  # keeps the ratio finite for a k-mer that one class lacks
        return np.asarray(np.log2((bound.mean(axis=0) + unseen) / (unbound.mean(axis=0) + unseen)))

    importances = np.array([fold.model.importance() for fold in fitted.folds])
    ranks = np.argsort(np.argsort(-importances, axis=1, kind="stable"), axis=1)
    ratio = log2_ratio(np.arange(len(labels)))
    same_way = np.array([(log2_ratio(fold.split.train) > 0) == (ratio > 0) for fold in fitted.folds])
    table = pd.DataFrame(
        {
            "kmer": kmer_names(k),
            "reverse_complement": [decode(reverse_complement(encode(kmer))) for kmer in kmer_names(k)],
            "importance": importances.mean(axis=0),
            "direction": np.where(ratio > 0, "bound", "unbound"),
            "log2_ratio": ratio,
            "folds_agreeing": ((ranks < count) & (importances > 0) & same_way).sum(axis=0),
            "folds": len(fitted.folds),
        }
    )
    return table[table["importance"] > 0].nlargest(count, "importance").reset_index(drop=True)
