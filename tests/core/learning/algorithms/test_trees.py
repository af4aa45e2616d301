import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from loopscope.core.learning.algorithms.trees import DecisionTree, RandomForest
from loopscope.core.learning.dataset import Dataset


@pytest.mark.parametrize(
    ("ours", "stock", "settings"),
    [
        (DecisionTree, DecisionTreeClassifier, DecisionTree.defaults),
        (RandomForest, RandomForestClassifier, {**RandomForest.defaults, "n_estimators": 15}),
        (RandomForest, RandomForestClassifier, {"n_estimators": 15, "min_samples_leaf": 5}),
    ],
)
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_of_nodes_predict_as_scikit_learn_does(ours, stock, settings, order):
    rng = np.random.default_rng(0)
    values = np.asarray(rng.exponential(size=(1500, 6)).round(1), np.float32, order)
    labels = values[:, 0] + rng.normal(0, 0.5, 1500) > 1
    fitted = ours(settings, seed=3).fit(Dataset(values, labels), np.arange(400))
    expected = stock(random_state=3, **settings).fit(values[:400], labels[:400])
    np.testing.assert_allclose(fitted.predict(values), expected.predict_proba(values)[:, 1])
    np.testing.assert_allclose(fitted.importance() / fitted.importance().sum(), expected.feature_importances_)
