import numpy as np
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.pairs.candidates import Candidates


def test_a_sample_keeps_every_loop_and_its_weights_stand_for_all_candidates(tmp_path):
    study = api.Study(write_planted(tmp_path, A={"sites_a_chromosome": 200}))
    pairs, kept = study.run(Candidates("A")).pairs, default_prediction(study, "A").model.examples(study)
    labels, weights = kept.data.targets, kept.data.weights
    assert len(labels) < len(pairs) / 2
    assert labels.sum() == pairs["label"].sum()
    assert set(weights[labels]) == {1}
    assert weights.sum() == pytest.approx(len(pairs), rel=0.03)
    spans = kept.data.values[:, kept.features.index("span")]
    assert np.average(spans, weights=weights) == pytest.approx((pairs["right"] - pairs["left"]).mean(), rel=0.03)


def test_a_small_study_trains_on_all_candidates(planted):
    study = api.Study(planted)
    kept = default_prediction(study, "A").model.examples(study)
    assert kept.data.weights.tolist() == [1] * len(study.run(Candidates("A")).pairs)
