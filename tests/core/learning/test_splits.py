import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.learning.splits import chromosome_splits
from loopscope.core.pairs.sample import Sample


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def test_folds_are_whole_chromosomes_and_test_every_pair_once(study):
    pairs, scores = study.run(Sample("A")).pairs, study.run(Fit("A")).scores
    assert scores["candidate"].tolist() == pairs["candidate"].tolist()
    assert scores["fold"].nunique() == 5
    for split in chromosome_splits(pairs["chrom"], study.assembly):
        assert not set(pairs["chrom"][split.train]) & set(pairs["chrom"][split.test])
