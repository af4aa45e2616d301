import numpy as np
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.features.matrix import Matrix
from loopscope.core.features.subsets import STANDARD
from loopscope.core.pairs.sample import Sample


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def test_graded_columns_are_means_of_the_bins_and_stop_at_the_ranges(study):
    ranges = STANDARD["tf-anchors"].ranges
    graded = Matrix(Sample("A"), ("REST",), "graded", ranges)
    assert sum(graded.columns()["stop"] - graded.columns()["first"]) == 200
    pairs, bins = study.run(Sample("A")).pairs, Matrix(Sample("A"), ("REST",), "uniform").load(study)
    widths = np.diff(np.outer(pairs["right"] - pairs["left"], np.arange(1501)) * 3 // 1500)
    expected = [np.average(bins[:, a:b], 1, widths[:, a:b]) for a, b in graded.columns()[["first", "stop"]].to_numpy()]
    np.testing.assert_allclose(graded.load(study), np.transpose(expected), rtol=1e-4, atol=1e-6)
    assert Matrix(Sample("A"), ("REST",), "targetfinder").load(study).shape == (len(pairs), 3)
