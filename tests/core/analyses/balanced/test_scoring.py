import numpy as np
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.scoring import CandidateScores, explain
from loopscope.core.pairs.candidates import Candidates


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def test_candidate_scores_and_shap_agree_with_the_held_out_scores(study):
    fit, scores = study.run(Fit("A")), study.run(CandidateScores("A")).scores["score"]
    np.testing.assert_allclose(scores[fit.scores["candidate"]], fit.scores["score"], atol=1e-6)
    why = explain(study, "A", study.run(Candidates("A")).pairs.iloc[[77]], study.run)
    assert why.score == pytest.approx(scores[77], abs=1e-5)
    for parts in (why.by_bin(), why.by_region()):
        assert why.start + parts.sum() == pytest.approx(why.log_odds, abs=1e-5)
