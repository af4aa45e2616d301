import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.fold_models import FoldModels, held_out_score
from loopscope.core.analyses.reachable import reachable_tasks
from loopscope.core.learning.algorithms.registry import ALGORITHMS, DEFAULT_ALGORITHMS
from loopscope.core.pairs.candidates import Candidates


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("fold-models"), A={"sites_a_chromosome": 30}))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_sampled_pairs_of_every_fold_get_the_fits_own_score(study, algorithm):
    pairs = study.run(Candidates("A")).pairs
    tested = study.run(Fit("A", algorithm=algorithm)).scores.groupby(["fold", "label"]).head(1)
    scores = [held_out_score(study, "A", algorithm, pairs.iloc[[row]], study.run) for row in tested["candidate"]]
    assert scores == pytest.approx(tested["score"].tolist(), abs=1e-4)


def test_the_default_build_makes_them_and_clean_keeps_them(study):
    wanted = {FoldModels("A", name) for name in DEFAULT_ALGORITHMS if name != "xgboost"}
    assert {task for task in api.Plan().tasks(study) if isinstance(task, FoldModels)} == wanted
    assert wanted <= set(reachable_tasks(study))
