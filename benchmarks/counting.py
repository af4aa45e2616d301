"""k-mer counting against scikit-learn's CountVectorizer."""

from itertools import product

import numpy as np
from harness import Rows
from scanning import best_run
from sklearn.feature_extraction.text import CountVectorizer

from loopscope.core.features.kmers import kmer_counts, kmer_names
from loopscope.core.genome.dna import decode, encode, reverse_complement

WINDOWS, WIDTH = 10_000, 201


def _compared(texts: list[str], k: int) -> str:
    """Both start from text. CountVectorizer is given its words, and joining its two strands is not timed."""
    words = ["".join(letters) for letters in product("ACGT", repeat=k)]
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(k, k), lowercase=False, vocabulary=words)
    seconds, cpu_seconds, ours = best_run(lambda: kmer_counts(encode("".join(texts)).reshape(-1, WIDTH), k))
    their_seconds, their_cpu_seconds, theirs = best_run(lambda: vectorizer.transform(texts))
    by_word = dict(zip(words, theirs.T.tocsr(), strict=True))
    for column, name in enumerate(kmer_names(k)):
        strands = {name, decode(reverse_complement(encode(name)))}
        np.testing.assert_array_equal(ours[:, column], sum(by_word[word].toarray()[0] for word in strands))
    ratios = f"{their_seconds / seconds:.0f}×, or {their_cpu_seconds / cpu_seconds:.0f}× by CPU time"
    return f"{1000 * seconds:.0f} ms; CountVectorizer {1000 * their_seconds:.0f} ms, with the same counts: {ratios}"


def kmers() -> Rows:
    """The counts of each length that the models use."""
    texts = [decode(row) for row in np.random.default_rng(0).integers(4, size=(WINDOWS, WIDTH))]
    for k in (1, 2, 4, 6):
        yield f"{k}-mers of {WINDOWS:,} simulated windows of {WIDTH} bp", _compared(texts, k)
