"""Metrics of held-out scores, by scikit-learn. It is imported where it is used, since that takes a second."""

import numpy as np
import pandas as pd

from ..genome.arrays import Array

METRICS = ("accuracy", "precision", "recall", "f1", "auroc", "auprc")
THRESHOLD = 0.5  # a score above it calls a loop
_CLASSES = [False, True]
_CURVE_POINTS = 150


def accuracy(labels: Array, scores: Array) -> float:
    """The share of rows that are called rightly."""
    return float(np.mean((scores > THRESHOLD) == labels))


def average_precision(labels: Array, scores: Array) -> float:
    """NaN without a loop."""
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(labels, scores)) if labels.any() else np.nan


def auroc(labels: Array, scores: Array) -> float:
    """NaN unless there are both classes."""
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(labels, scores)) if labels.any() and not labels.all() else np.nan


def confusion(labels: Array, scores: Array) -> Array:
    """Counts as [observed][called], non-loops first."""
    from sklearn.metrics import confusion_matrix

    return np.asarray(confusion_matrix(labels, scores > THRESHOLD, labels=_CLASSES))


def metrics(labels: Array, scores: Array) -> dict[str, float]:
    """Precision, recall and F1 are those of the loop class; `macro_` ones are means over both classes."""
    from sklearn.metrics import precision_recall_fscore_support

    precision, recall, f1, _ = precision_recall_fscore_support(
        labels, scores > THRESHOLD, labels=_CLASSES, zero_division=0
    )
    by_class = {"precision": precision, "recall": recall, "f1": f1}
    return {
        "accuracy": accuracy(labels, scores),
        **{name: float(of_loops) for name, (_, of_loops) in by_class.items()},
        "auroc": auroc(labels, scores),
        "auprc": average_precision(labels, scores),
        **{f"macro_{name}": float(values.mean()) for name, values in by_class.items()},
    }


def metrics_by(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """`metrics` and the number of `pairs`, for each value of a column in a table with label and score."""
    return pd.DataFrame(
        {column: key, "pairs": len(rows), **metrics(rows["label"].to_numpy(), rows["score"].to_numpy())}
        for key, rows in scores.groupby(column, observed=True)
    )


def ranked_counts(labels: Array, scores: Array, weights: Array | None = None) -> tuple[Array, Array, Array]:
    """At each distinct score from the top: the score, and the loops and non-loops at or above it."""
    from sklearn.metrics import confusion_matrix_at_thresholds

    _, false_calls, _, hits, thresholds = confusion_matrix_at_thresholds(labels, scores, sample_weight=weights)
    return thresholds, hits, false_calls


def curves(labels: Array, scores: Array) -> pd.DataFrame:
    """Points of the ROC and the precision-recall curve, thinned evenly along their way."""
    threshold, hits, false_calls = ranked_counts(labels, scores)
    recall, false_rate = hits / max(hits[-1], 1), false_calls / max(false_calls[-1], 1)
    way = recall + false_rate
    kept = np.unique(np.searchsorted(way, np.linspace(0, way[-1], _CURVE_POINTS)).clip(max=len(way) - 1))
    precision = hits / (hits + false_calls)
    points = pd.DataFrame({"threshold": threshold, "recall": recall, "false_rate": false_rate, "precision": precision})
    origin = pd.DataFrame({"threshold": [np.nan], "recall": 0.0, "false_rate": 0.0, "precision": np.nan})
    return pd.concat([origin, points.iloc[kept]], ignore_index=True)


def correlations(columns: Array, target: Array) -> Array:
    """Pearson r of each column with the target; 0 for a constant column."""
    centred = columns - columns.mean(axis=0)
    centred_target = (target - target.mean()).astype(columns.dtype)
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) * (centred_target @ centred_target))
    varying = np.ptp(columns, axis=0) * scale > 0
    return np.asarray(np.divide(centred_target @ centred, scale, out=np.zeros(len(scale)), where=varying))


def pearson(measured: Array, predicted: Array) -> float:
    """0 for a constant prediction."""
    return float(correlations(predicted[:, None], measured)[0])
