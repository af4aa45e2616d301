import numpy as np
import pytest

from loopscope.core.features.jaspar import LEAST_SIMILARITY, known_motifs, nearest_motif
from loopscope.core.features.motifs import ctcf_matrix

pytest.importorskip("pyjaspar")


def test_ctcfs_matrix_is_found_on_either_strand_and_not_with_its_positions_shuffled():
    known, matrix = known_motifs("hg19"), ctcf_matrix().probabilities
    for strand, probabilities in ((1, matrix), (-1, matrix[::-1, ::-1])):
        assert nearest_motif(probabilities, known) == ("MA0139.2", "CTCF", pytest.approx(0.98, abs=0.02), strand)
    assert nearest_motif(np.random.default_rng(0).permutation(matrix), known).similarity < LEAST_SIMILARITY
    assert nearest_motif(np.full((19, 4), 0.25), known).similarity == 0
