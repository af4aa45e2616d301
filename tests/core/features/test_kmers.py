from collections import Counter

import numpy as np
import pytest
from made_up_shapes import other_strand

from loopscope.core.features.kmers import kmer_counts, kmer_names
from loopscope.core.genome.dna import decode, encode, reverse_complement


@pytest.mark.parametrize(("k", "columns"), [(1, 2), (2, 10), (4, 136), (6, 2080)])
@pytest.mark.parametrize("width", [3, 6, 50])
def test_counts_equal_counting_words_one_by_one(k, columns, width):
    bases = np.random.default_rng(k).choice(5, (140, width), p=[0.24] * 4 + [0.04]).astype(np.uint8)
    counts, names = kmer_counts(bases, k), kmer_names(k)
    assert counts.shape == (140, columns)
    for text, row in zip(map(decode, bases), counts, strict=True):
        words = [text[start : start + k] for start in range(width - k + 1)]
        expected = Counter(min(word, other_strand(word)) for word in words if "N" not in word)
        assert {names[column]: row[column] for column in np.flatnonzero(row)} == expected
    np.testing.assert_array_equal(kmer_counts(reverse_complement(bases), k), counts)


def test_a_long_run_is_counted_in_full():
    assert kmer_counts(encode("T" * 70_000)[None], 6)[0, kmer_names(6).index("AAAAAA")] == 69_995


def test_no_rows_give_no_counts():
    assert kmer_counts(np.empty((0, 201), np.uint8), 4).shape == (0, 136)
