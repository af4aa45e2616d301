import numpy as np
from sklearn.svm import SVC

from loopscope.core.learning.algorithms.svm import SupportVectors
from loopscope.core.learning.dataset import Dataset


def test_svm_equals_the_stock_one():
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(1400, 6)).astype(np.float32)
    labels = values[:, 0] + rng.normal(0, 0.5, 1400) > 1
    logs = np.log1p(values)
    scaled = (logs - logs[:1200].mean(0)) / logs[:1200].std(0)
    margins = SVC(C=100).fit(scaled[:1200], labels[:1200]).decision_function(scaled[1200:])
    ours = SupportVectors({"C": 100}, threads=2).fit(Dataset(values, labels), np.arange(1200)).predict(values[1200:])
    np.testing.assert_allclose(ours, 1 / (1 + np.exp(-margins)), atol=0.01)
