"""DNA for tests, and the plainest possible scan."""

import numpy as np

CONSENSUS = "TGGCCACCAGGGGGCGCTA"  # of MA0139.1


def other_strand(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def random_bases(seed, length):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length))


def best_by_hand(text, matrix):
    """The score, offset and strand of the best match."""
    best, length = (-np.inf, 0, 1), len(matrix.log_odds)
    for offset in range(len(text) - length + 1):
        word = text[offset : offset + length]
        for strand, read in ((1, word), (-1, other_strand(word))):
            if "N" not in read:
                score = sum(matrix.log_odds[place, "ACGT".index(base)] for place, base in enumerate(read))
                if score > best[0] + 1e-9:
                    best = score, offset, strand
    return best
