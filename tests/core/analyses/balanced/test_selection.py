import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.selection import Selection


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def test_selection_picks_the_planted_track_first(study):
    first = study.run(Selection("A")).steps.iloc[0]
    assert (first["track"], first["folds_agreeing"]) == ("REST", 5)
