import numpy as np
import pytest

from loopscope.core.features.kmers import kmer_counts
from loopscope.core.features.telling_kmers import telling_kmers
from loopscope.core.genome.dna import encode
from loopscope.core.learning.algorithms.elastic_net import ElasticNet
from loopscope.core.learning.algorithms.trees import TunedForest
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.splits import Split

ROWS = np.arange(600)
CHROMS, IS_BOUND = ROWS // 200, ROWS % 2 == 0
SPLITS = [Split(held, ROWS[held != CHROMS], ROWS[held == CHROMS]) for held in range(3)]


@pytest.mark.parametrize("estimator", [ElasticNet(), TunedForest({"n_estimators": 40})], ids=["glmnet", "rf"])
def test_planted_words_come_first_with_their_direction(estimator):
    bases = np.random.default_rng(0).integers(4, size=(600, 40), dtype=np.uint8)
    bases[0::4, 5:9], bases[2::4, 5:9] = encode("CGGT"), encode("ACCG")
    bases[1::4, 20:24] = encode("TATC")
    data = Dataset(kmer_counts(bases, 4), IS_BOUND, chroms=CHROMS)
    table = telling_kmers(cross_validate(data, estimator, SPLITS), data, 4, count=6)
    shown = table[["kmer", "reverse_complement", "direction", "folds_agreeing", "folds"]].head(2)
    assert shown.to_numpy().tolist() == [["ACCG", "CGGT", "bound", 3, 3], ["GATA", "TATC", "unbound", 3, 3]]
    assert table["log2_ratio"][0] == pytest.approx(np.log2(1.26 / 0.28), abs=0.4)  # 0.28 a window by chance
    assert len(table) == 6
    assert table["folds_agreeing"].min() < 3


def test_models_that_use_no_word_name_none():
    data = Dataset(kmer_counts(np.zeros((600, 40), np.uint8), 2), IS_BOUND, chroms=CHROMS)
    assert telling_kmers(cross_validate(data, ElasticNet(), SPLITS), data, 2).empty
