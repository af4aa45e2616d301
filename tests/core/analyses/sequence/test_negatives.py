import numpy as np
import pandas as pd
from sequences import random_bases

from loopscope.core.analyses.sequence.negatives import CONTEXTS, WIDTH, gene_contexts, middle, redrawn_from_trimers
from loopscope.core.genome.dna import decode, encode


def test_a_shuffled_negative_is_joined_from_the_trimers_of_its_own_peak():
    bases = np.array([encode(text) for text in ("ACG" * 87, "T" * 30 + "AAC" * 67 + "T" * 30, random_bases(0, WIDTH))])
    redrawn = redrawn_from_trimers(bases, np.random.default_rng(0))
    assert redrawn.shape == bases.shape
    for peak, negative in zip(map(decode, middle(bases)), map(decode, redrawn), strict=True):
        assert all(negative[start : start + 3] in peak for start in range(0, WIDTH, 3))
        assert peak[:20] not in negative


def test_upstream_and_downstream_follow_the_strand():
    genes = pd.DataFrame({"start": [10_000, 50_000], "end": [20_000, 60_000], "strand": ["+", "-"]})
    expected = {
        7999: "intergenic", 8000: "upstream", 10_000: "inside", 19_999: "inside", 20_000: "downstream",
        22_000: "intergenic", 49_999: "downstream", 60_000: "upstream", 62_000: "intergenic",
    }  # fmt: skip
    assert [CONTEXTS[code] for code in gene_contexts(np.array(list(expected)), genes)] == list(expected.values())
