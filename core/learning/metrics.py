"""Metrics of held-out scores. A table of scores has the columns chrom, fold, label and score.

scikit-learn has the same metrics, and the tests compare with them. Pages and `loopscope metrics` need these, though,
and importing it takes longer than they may.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..genome.arrays import Array

METRICS = ("accuracy", "precision", "recall", "f1", "auroc", "auprc")
CURVE_POINTS = 150
_RESAMPLES = 2000
_MAX_BLOCKS = 200


def ranked_counts(labels: Array, scores: Array) -> tuple[Array, Array, Array]:
    """At each distinct score from the top: the score, and the loops and non-loops at or above it."""
    order = np.argsort(-scores, kind="stable")
    last = np.r_[np.flatnonzero(np.diff(scores[order])), len(order) - 1]
    hits = np.cumsum(labels[order])[last]
    return scores[order][last], hits, last + 1 - hits


def average_precision(labels: Array, scores: Array) -> float:
    if not labels.any():
        return np.nan
    _, hits, false = ranked_counts(labels, scores)
    return float(np.diff(hits, prepend=0) @ (hits / (hits + false)) / hits[-1])


def auroc(labels: Array, scores: Array) -> float:
    if labels.all() or not labels.any():
        return np.nan
    _, hits, false = ranked_counts(labels, scores)
    return float(np.trapezoid(np.r_[0, hits], np.r_[0, false]) / hits[-1] / false[-1])


def confusion(labels: Array, scores: Array) -> Array:
    """Counts as [observed][called], non-loops first."""
    return np.bincount(2 * labels.astype(int) + (scores > 0.5), minlength=4).reshape(2, 2)


def metrics(labels: Array, scores: Array) -> dict[str, float]:
    """Precision, recall and F1 are those of the loop class; `macro_` ones are means over both classes."""
    counts = confusion(labels, scores)
    right, called, observed = np.diag(counts), counts.sum(axis=0), counts.sum(axis=1)
    by_class = {
        "precision": right / np.maximum(called, 1),
        "recall": right / np.maximum(observed, 1),
        "f1": 2 * right / np.maximum(called + observed, 1),
    }
    return {
        "accuracy": float(right.sum() / len(labels)),
        **{name: float(values[1]) for name, values in by_class.items()},
        "auroc": auroc(labels, scores),
        "auprc": average_precision(labels, scores),
        **{f"macro_{name}": float(values.mean()) for name, values in by_class.items()},
    }


def metrics_by(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    return pd.DataFrame(
        {column: key, "pairs": len(rows), **metrics(rows["label"].to_numpy(), rows["score"].to_numpy())}
        for key, rows in scores.groupby(column, observed=True)
    )


def curves(labels: Array, scores: Array) -> pd.DataFrame:
    """Points of the ROC and the precision-recall curve, thinned evenly along their way."""
    threshold, hits, false = ranked_counts(labels, scores)
    recall, false_rate = hits / max(hits[-1], 1), false / max(false[-1], 1)
    way = recall + false_rate
    kept = np.unique(np.searchsorted(way, np.linspace(0, way[-1], CURVE_POINTS)).clip(max=len(way) - 1))
    points = {
        "threshold": threshold,
        "recall": recall,
        "false_rate": false_rate,
        "precision": hits / (hits + false),
    }
    origin = pd.DataFrame({"threshold": [np.nan], "recall": 0.0, "false_rate": 0.0, "precision": np.nan})
    return pd.concat([origin, pd.DataFrame(points).iloc[kept]], ignore_index=True)


def chromosome_resamples(chroms: Any) -> tuple[Array, Array]:
    """Each row's block, and (resamples, blocks): how often each block is drawn.

    A block is a chromosome; an assembly of very many scaffolds has several in each.
    """
    block = pd.factorize(pd.Series(chroms).astype(str), sort=True)[0] % _MAX_BLOCKS
    count = int(block.max()) + 1
    return block, np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES).astype(float)


def interval(resampled: Array) -> tuple[float, float]:
    """The central 95%; NaN where nothing could be resampled, as with a single chromosome."""
    finite = resampled[np.isfinite(resampled)]
    low, high = np.quantile(finite, [0.025, 0.975]) if len(finite) else (np.nan, np.nan)
    return float(low), float(high)


def bootstrap(scores: pd.DataFrame) -> dict[str, Array]:
    """Accuracy and AUROC over resampled chromosomes. Equal rows get equal draws, so results pair up."""
    block, draws = chromosome_resamples(scores["chrom"])
    count = draws.shape[1]
    if count < 2:
        return dict.fromkeys(("accuracy", "auroc"), np.full(_RESAMPLES, np.nan))
    label, score, fold = (scores[name].to_numpy() for name in ("label", "score", "fold"))
    accuracy = draws @ np.bincount(block, (score > 0.5) == label, count) / (draws @ np.bincount(block, minlength=count))
    # AUROC is the share of (loop, non-loop) couples in the right order. Count those once per two blocks.
    wins, couples = np.zeros((2, count, count))
    for (other_fold, other_block), rows in scores[~label].groupby([fold[~label], block[~label]])["score"]:
        ordered, own = np.sort(rows.to_numpy()), label & (fold == other_fold)
        below = (np.searchsorted(ordered, score[own], "left") + np.searchsorted(ordered, score[own], "right")) / 2
        wins[:, other_block] += np.bincount(block[own], below, count)
        couples[:, other_block] += np.bincount(block[own], minlength=count) * len(ordered)
    with np.errstate(invalid="ignore"):
        return {
            "accuracy": accuracy,
            "auroc": ((draws @ wins) * draws).sum(1) / ((draws @ couples) * draws).sum(1),
        }


def summarise(scores: pd.DataFrame) -> list[tuple[str, Any]]:
    """Parts `scores`, `folds`, `resamples` and `summary` (means over folds, with `_sd`, `_low` and `_high`)."""
    folds, resamples = metrics_by(scores, "fold"), bootstrap(scores)
    summary = folds.drop(columns=["fold", "pairs"]).mean().to_dict() | {"pairs": len(scores)}
    summary |= folds[list(METRICS)].std().add_suffix("_sd").to_dict()
    for name, values in resamples.items():
        summary[f"{name}_low"], summary[f"{name}_high"] = interval(values)
    resampled = pd.DataFrame(resamples).astype(np.float32)
    return [("scores", scores), ("folds", folds), ("resamples", resampled), ("summary", summary)]


def by_length(scores: pd.DataFrame, groups: int = 5) -> pd.DataFrame:
    """Metrics in equally filled classes of span."""
    classes = scores.assign(length=pd.qcut(scores["span"], groups, labels=False, duplicates="drop").fillna(0))
    spans = classes.groupby("length")["span"].agg(shortest="min", longest="max").reset_index()
    return spans.merge(metrics_by(classes, "length")).drop(columns="length")
