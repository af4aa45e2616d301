import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from loopscope.core.learning.algorithms.registry import ALGORITHMS
from loopscope.core.learning.dataset import Dataset


@pytest.mark.parametrize("name", ["mlp", "ann"])
def test_arrays_of_weights_predict_as_scikit_learn_does(name):
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(1500, 6)).astype(np.float32)
    labels = values[:, 0] + rng.normal(0, 0.5, 1500) > 1
    settings = {**ALGORITHMS[name].defaults, "early_stopping": True, "batch_size": 50}
    fitted = ALGORITHMS[name](settings, seed=3).fit(Dataset(values, labels), np.arange(400))
    scaled = StandardScaler().fit(np.log1p(values[:400])).transform(np.log1p(values))
    expected = MLPClassifier(random_state=3, **settings).fit(scaled[:400], labels[:400])
    np.testing.assert_allclose(fitted.predict(values), expected.predict_proba(scaled)[:, 1], atol=1e-3)
