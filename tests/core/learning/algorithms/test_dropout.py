from itertools import pairwise

import numpy as np
import pytest

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.methods import methods_text
from loopscope.core.analyses.reachable import reachable_tasks
from loopscope.core.learning.algorithms.dropout import dropout_masks, gradients
from loopscope.core.learning.algorithms.networks import DropoutNetwork
from loopscope.core.learning.dataset import Dataset


def test_gradients_equal_finite_differences():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape) for shape in pairwise([3, 5, 4, 3, 1])]
    biases = [rng.normal(size=layer.shape[1]) for layer in weights]
    values, labels, masks = rng.normal(size=(20, 3)), rng.random(20) < 0.5, dropout_masks(20, [5, 4, 3], 0.2, rng)

    def loss():
        hidden = values
        for layer, mask in enumerate(masks):
            hidden = np.maximum(hidden @ weights[layer] + biases[layer], 0) * mask
        log_odds = (hidden @ weights[-1] + biases[-1])[:, 0]
        return np.logaddexp(0, np.where(labels, -log_odds, log_odds)).mean()

    for parameters, slopes in zip(weights + biases, gradients(weights, biases, values, labels, masks), strict=True):
        assert slopes.any()
        for place in np.ndindex(parameters.shape):
            before = loss()
            parameters[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slopes[place], abs=1e-4)
            parameters[place] -= 1e-7


def test_a_fifth_of_the_first_two_layers_is_dropped_and_the_mean_is_kept():
    masks = dropout_masks(2000, [120, 30, 10], 0.2, np.random.default_rng(0))
    assert [(mask == 0).mean() for mask in masks] == pytest.approx([0.2, 0.2, 0], abs=0.01)
    assert [mask.mean() for mask in masks] == pytest.approx([1, 1, 1], abs=0.01)


@pytest.mark.parametrize("faulty", [{"dropout": 1}, {"epochs": 0}, {"hidden_layer_sizes": []}])
def test_a_faulty_setting_is_named(faulty):
    with pytest.raises(api.InputError, match=rf"algorithms\.dropout: .*{next(iter(faulty))}"):
        DropoutNetwork({**DropoutNetwork.defaults, **faulty}).fit(Dataset(np.eye(4), np.arange(4) < 2), np.arange(4))


def test_it_is_built_and_described_only_when_asked_for(planted):
    study, fit = api.Study(planted), Fit("A", algorithm="dropout")
    assert fit not in api.Plan().tasks(study)
    assert fit in api.Plan(algorithms=["dropout"]).tasks(study)
    assert fit in reachable_tasks(study)  # so `clean` keeps it
    assert "dropout" not in methods_text(study, "strict")
    study.run(fit)
    assert "dropout 0.2" in methods_text(study, "strict")
