import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.permutation import Permutation
from loopscope.core.features.subsets import STANDARD


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


@pytest.mark.parametrize("algorithm", ["xgboost", "svm"])
def test_permutation_finds_the_planted_block(study, algorithm):
    blocks = study.run(Permutation(Fit("A", STANDARD["tf"], algorithm))).blocks.sort_values("drop", ascending=False)
    assert blocks.iloc[0, :2].tolist() == ["REST", "Left anchor"]
    assert blocks["drop"].iloc[0] > 3 * blocks["drop"].iloc[1]
