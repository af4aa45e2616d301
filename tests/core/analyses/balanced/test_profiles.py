import numpy as np
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.importance import Importance
from loopscope.core.analyses.balanced.profiles import Profile
from loopscope.core.features.subsets import ALL
from loopscope.core.learning.algorithms.registry import TREES
from loopscope.core.learning.dataset import Dataset
from loopscope.core.pairs.sample import Sample


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def profile(study, algorithm, shuffled):
    return Profile.of(study, "A", ALL, study.run(Importance("A", ALL, algorithm, shuffled)))


@pytest.mark.parametrize("algorithm", TREES)
def test_only_the_planted_anchor_passes_the_noise_level(study, algorithm):
    real, null = profile(study, algorithm, False), profile(study, algorithm, True)
    tracks, bins = np.nonzero(real.shares > real.noise_level(null))
    assert {real.tracks[track] for track in tracks} == {"REST"}
    assert np.abs(bins - 499.5).min() < 1
    assert null.by_track().sum() == pytest.approx(1)
    assert real.by_track()["REST"] > null.by_track()["REST"]


@pytest.mark.parametrize("algorithm", TREES)
def test_another_shuffle_rarely_passes_the_noise_level(study, algorithm):
    matrix, labels = Importance("A").matrix(study), study.run(Sample("A")).pairs["label"].to_numpy()
    values, rng, nulls = matrix.load(study), np.random.default_rng(0), []
    for _ in range(6):
        shuffled = Dataset(values, rng.permutation(labels))
        gains = Fit("A", algorithm=algorithm).estimator(study).fit(shuffled, np.arange(len(labels))).importance()
        nulls.append(Profile(matrix.tracks, gains.reshape(len(matrix.tracks), -1) / gains.sum(), gains.sum()))
    passes = [one.shares.max() > one.noise_level(other) for one in nulls for other in nulls if one is not other]
    assert np.mean(passes) <= 0.05


@pytest.mark.parametrize("algorithm", TREES)
def test_noise_is_measured_against_what_the_real_fit_has_learnt(study, algorithm):
    real, null = profile(study, algorithm, False), profile(study, algorithm, True)
    assert null.shares.max() < real.noise_level(null) < 2 * null.shares.max()
