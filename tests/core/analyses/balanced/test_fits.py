import pandas as pd
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.features.subsets import custom_subset
from loopscope.core.learning.algorithms.registry import ALGORITHMS


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def auroc(study, task):
    return study.run(task).summary["auroc"]


@pytest.mark.parametrize("protocol", ["strict", "paper"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_finds_the_factor_and_nothing_without_it(study, algorithm, protocol):
    near = [(498, 502)]
    assert auroc(study, Fit("A", custom_subset("with", ["REST"], near), algorithm, protocol)) > 0.7
    assert auroc(study, Fit("A", custom_subset("without", ["YY1"], near), algorithm)) < 0.65


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_same_seed_same_numbers_at_any_thread_count(tmp_path, algorithm):
    runs = [
        api.Study(write_planted(tmp_path / str(n)), threads=n).run(Fit("A", algorithm=algorithm)).scores for n in (1, 2)
    ]
    pd.testing.assert_frame_equal(*runs, check_exact=True)


@pytest.mark.parametrize(("cell", "floor"), [("GM12878", 0.77), ("K562", 0.74)])
def test_real_accuracy(encode, cell, floor):
    assert floor <= encode.run(Fit(cell)).summary["accuracy"] < 0.9
