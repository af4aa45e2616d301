import numpy as np
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.learning.splits import Holdout, chromosome_splits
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


def test_chromosomes_are_held_out_whole_where_there_are_enough():
    holdout = Holdout.of({"chr20": 63, "chr21": 48, "chrX": 155})
    assert holdout.groups(["chr21", "chrX", "chr1", "chr21"], [0, 154, 5, 48]).tolist() == ["chr21", "chrX", "", ""]
    assert sorted(holdout.folds(["chr20", "chr21", "chrX", "chr1"], [1, 1, 1, 1])) == [-1, 0, 1, 2]


def test_a_chromosome_with_plasmids_is_held_out_in_blocks():
    holdout = Holdout.of({"main": 1000, "p1": 20, "p2": 10})
    folds = holdout.folds(["main"] * 1000, np.arange(1000))
    assert np.bincount(folds).tolist() == [200] * 5 and np.count_nonzero(np.diff(folds)) == 9
    assert holdout.within_one(["main", "main", "p1"], [0, 1, 0], [100, 101, 20]).tolist() == [True, False, True]
