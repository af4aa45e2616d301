import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from loopscope.core.learning.algorithms.trees import TunedForest
from loopscope.core.learning.dataset import Dataset

ROWS = np.arange(900)
VALUES = np.random.default_rng(0).random((900, 2), dtype=np.float32)
CHEQUERED = (VALUES * 4).astype(int).sum(axis=1) % 2 == 0


def test_a_tree_cut_back_equals_one_grown_no_further():
    values, labels = VALUES[:, :1], VALUES[:, 0] > VALUES[:, 1]
    ours = TunedForest({"n_estimators": 1, "max_samples": 1, "node_sizes": [80]}).fit(Dataset(values, labels), ROWS)
    theirs = DecisionTreeClassifier(min_samples_leaf=5, min_samples_split=80).fit(values, labels)
    np.testing.assert_allclose(ours.predict(values), theirs.predict_proba(values)[:, 1])
    assert ours.importance() == pytest.approx(900 * theirs.tree_.compute_feature_importances(normalize=False))


def test_a_fine_pattern_gets_small_nodes_and_a_noisy_slope_large_ones():
    estimator, noisy = {"n_estimators": 40}, VALUES[:, 0] > np.random.default_rng(1).random(900)
    fine = TunedForest(estimator).fit(Dataset(VALUES, CHEQUERED), ROWS[:700])
    coarse = TunedForest(estimator).fit(Dataset(VALUES, noisy), ROWS[:700])
    assert fine.save()["node_size"] <= 20 < coarse.save()["node_size"]
    assert roc_auc_score(CHEQUERED[700:], fine.predict(VALUES[700:])) > 0.9


def test_only_the_seed_and_the_training_rows_decide_the_saved_forest():
    def scores(labels, seed):
        fitted = TunedForest({"n_estimators": 5}, seed).fit(Dataset(VALUES, labels), ROWS[:700])
        return TunedForest().load(fitted.save()).predict(VALUES).tolist()

    assert scores(CHEQUERED, 0) == scores(CHEQUERED | (ROWS >= 700), 0) != scores(CHEQUERED, 1)


def test_one_row_of_each_class_still_gives_scores():
    fitted = TunedForest().fit(Dataset(VALUES[:2], np.array([True, False])), ROWS[:2])
    assert fitted.predict(VALUES[:2]) == pytest.approx([0.5, 0.5], abs=0.15)
