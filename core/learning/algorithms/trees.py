"""The decision tree and the random forests. scikit-learn grows them; they are kept as plain arrays of nodes."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ...genome.arrays import Array
from ..dataset import Dataset
from .base import Algorithm, Settings, State

_COPIED_ROWS = 256
_WALKED_ROWS = 512


def _by_column(values: Array, rows: Array) -> Array:
    """Trees read one column at a time, which is several times quicker when its values lie together."""
    if values.flags.f_contiguous and len(rows) == len(values):
        return values
    copy = np.empty((len(rows), values.shape[1]), dtype=np.float32, order="F")
    for first in range(0, len(rows), _COPIED_ROWS):
        copy[first : first + _COPIED_ROWS] = values[rows[first : first + _COPIED_ROWS]]
    return copy


def _nodes(trees: Sequence[Any]) -> State:
    """The nodes of all trees in one numbering. A leaf is its own child, so a walk that reaches it stays there."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])

    def children(side: str) -> Array:
        numbers = [np.where(tree.feature < 0, np.arange(tree.node_count), getattr(tree, side)) for tree in trees]
        return np.concatenate([root + own for root, own in zip(roots, numbers, strict=True)])

    return {
        "roots": roots,
        "depth": max(int(tree.max_depth) for tree in trees),
        "left": children("children_left"),
        "right": children("children_right"),
        "column": np.concatenate([tree.feature for tree in trees]).clip(min=0),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "score": np.concatenate([tree.value[:, 0, -1] for tree in trees]),
    }


def _decrease(tree: Any) -> float:
    """The impurity of all rows at the root, less what is left in the leaves."""
    impurity = tree.impurity * tree.weighted_n_node_samples
    return float(impurity[0] - impurity[tree.feature < 0].sum())


class _Trees(Algorithm):
    tunable = frozenset({"min_samples_leaf", "min_samples_split", "max_features"})
    has_importance = True
    reads_by_column = True
    bytes_a_cell = 5

    def _grow(self, classifier: Any, data: Dataset, rows: Array) -> None:
        classifier.fit(_by_column(data.values, rows), data.targets[rows])
        trees = [grown.tree_ for grown in getattr(classifier, "estimators_", [classifier])]
        self._importance: Array = classifier.feature_importances_ * np.mean([_decrease(tree) for tree in trees])
        self._nodes = _nodes(trees)

    def _walk(self, values: Array) -> Array:
        nodes, first_cell = self._nodes, values.shape[1] * np.arange(len(values))[:, None]
        cells, reached = values.astype(np.float32, copy=False).ravel(), np.tile(nodes["roots"], (len(values), 1))
        for _ in range(nodes["depth"]):
            goes_left = cells[first_cell + nodes["column"][reached]] <= nodes["threshold"][reached]
            reached = np.where(goes_left, nodes["left"][reached], nodes["right"][reached])
        return np.asarray(nodes["score"][reached].mean(axis=1))

    def predict(self, values: Array) -> Array:
        return np.concatenate([self._walk(block) for block in np.array_split(values, 1 + len(values) // _WALKED_ROWS)])

    def importance(self) -> Array:
        """The decrease in impurity, summed over rows. scikit-learn gives only shares, which hide a fit on noise."""
        return self._importance

    def save(self) -> State:
        return self._nodes

    def load(self, state: State) -> Self:
        self._nodes = state
        return self


class DecisionTree(_Trees):
    """One tree."""

    name = "dt"
    label = "Decision tree"
    defaults: ClassVar[Settings] = {"max_depth": 10, "criterion": "entropy"}
    seconds_a_million_cells = 0.12

    def _learn(self, data: Dataset, rows: Array) -> None:
        from sklearn.tree import DecisionTreeClassifier

        self._grow(DecisionTreeClassifier(random_state=self.seed, **self.settings), data, rows)


class RandomForest(_Trees):
    """The mean of many trees, each on resampled rows."""

    name = "rf"
    label = "Random forest"
    defaults: ClassVar[Settings] = {"n_estimators": 250, "max_depth": 8, "criterion": "entropy"}
    threaded = True

    def _learn(self, data: Dataset, rows: Array) -> None:
        from sklearn.ensemble import RandomForestClassifier

        self._grow(RandomForestClassifier(random_state=self.seed, n_jobs=self.threads, **self.settings), data, rows)


def _stops(nodes: State, is_small: Array) -> Array:
    """For each node, where a walk towards it ends if small nodes are not split."""
    stops = np.arange(len(is_small))
    parents = np.flatnonzero(is_small & (nodes["left"] != stops))
    stops[nodes["left"][parents]] = stops[nodes["right"][parents]] = parents
    for _ in range(nodes["depth"].bit_length()):  # each pass doubles the levels climbed
        stops = stops[stops]
    return stops


class TunedForest(_Trees):
    """A forest that chooses the least size of a node worth splitting, on the rows that each tree did not see.

    The trees are grown once and cut back, so trying a size costs no further fit.
    """

    name = "rf"
    label = "Random forest"
    defaults: ClassVar[Settings] = {
        "n_estimators": 100,
        "max_samples": 0.4,  # the share of the rows that a tree sees
        "min_samples_leaf": 5,
        "node_sizes": (10, 20, 40, 80, 160, 320),
    }
    seconds_a_million_cells = 0.1

    def _learn(self, data: Dataset, rows: Array) -> None:
        from sklearn.metrics import roc_auc_score
        from sklearn.tree import DecisionTreeClassifier

        settings, rng = {**self.defaults, **self.settings}, np.random.default_rng(self.seed)
        values = np.asarray(_by_column(data.values, rows), dtype=np.float32)
        labels = data.targets[rows].astype(bool)
        is_seen = rng.random((settings["n_estimators"], len(rows))) < settings["max_samples"]
        is_seen[np.arange(len(is_seen)), rng.integers(len(rows), size=len(is_seen))] = True  # no tree is empty
        grower = DecisionTreeClassifier(
            max_features="sqrt",
            min_samples_leaf=settings["min_samples_leaf"],
            random_state=np.random.RandomState(self.seed),
        )
        trees = [grower.fit(values, labels, seen.astype(float), check_input=False).tree_ for seen in is_seen]
        nodes, sizes = _nodes(trees), np.concatenate([tree.n_node_samples for tree in trees])
        leaves = nodes["roots"][:, None] + np.array([tree.apply(values) for tree in trees])

        def unseen_auroc(least: int) -> float:
            scores = nodes["score"][_stops(nodes, sizes < least)][leaves]
            return float(roc_auc_score(labels, scores.sum(axis=0, where=~is_seen) / (~is_seen).sum(axis=0).clip(min=1)))

        least = max(settings["node_sizes"], key=unseen_auroc)
        left, right = (np.where(sizes < least, np.arange(len(sizes)), nodes[side]) for side in ("left", "right"))
        self._nodes = {**nodes, "left": left, "right": right, "node_size": least}
        impurity = sizes * np.concatenate([tree.impurity for tree in trees])
        decrease = np.where(left == right, 0, impurity - impurity[left] - impurity[right])
        self._importance = np.bincount(nodes["column"], decrease, values.shape[1]) / len(trees)
