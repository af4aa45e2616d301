"""The simulated study's genome: random bases, with a CTCF motif planted at every site.

It is written as 2bit, which needs no copy in the user's cache and takes as much room with bases as with N.
"""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.dna import encode, reverse_complement
from ...io.files import replacing
from ...io.motif_matrix import ctcf_probabilities
from ...io.twobit import sequence_record, write_twobit

# As in a mammal, GC content differs from stretch to stretch around 42%, and CpG is rare.
_GC_CONTENTS = (0.38, 0.41, 0.44, 0.47, 0.5, 0.55, 0.63)  # before the loss of CpG takes about 0.03
_GC_CHANCES = (0.14, 0.22, 0.24, 0.19, 0.12, 0.07, 0.02)
_CPG_KEPT = 0.1  # within a word; between two words all stay
_WORD, _STRETCH = 4, 4000  # bases that are drawn at once, and that have one GC content
_TICKETS = 2**16  # in the lottery of words
_LEAST_PLANTED_BITS = 13  # so that chance hardly ever puts a better match beside it
_SPARE_DRAWS = 3  # motifs drawn for each that is needed, since about a quarter are too weak


def _lottery(gc_content: float) -> Array:
    """`_TICKETS` words, each as often as it is likely, with a word's four codes in one number."""
    words = np.indices([4] * _WORD, dtype=np.uint8).reshape(_WORD, -1).T.copy()
    c, g = encode("CG")
    cpgs = ((words[:, :-1] == c) & (words[:, 1:] == g)).sum(axis=1)
    chances = np.where((words == c) | (words == g), gc_content, 1 - gc_content).prod(axis=1) * _CPG_KEPT**cpgs
    winners = np.searchsorted(chances.cumsum() / chances.sum(), (np.arange(_TICKETS) + 0.5) / _TICKETS)
    return np.asarray(words.view(np.uint32).ravel()[winners])


def _random_bases(rng: np.random.Generator, length: int, lotteries: list[Array]) -> Array:
    kinds = rng.choice(len(lotteries), length // _STRETCH + 1, p=_GC_CHANCES)
    words = np.empty((len(kinds), _STRETCH // _WORD), dtype=np.uint32)
    for kind, lottery in enumerate(lotteries):
        stretches = np.flatnonzero(kinds == kind)
        words[stretches] = lottery.take(rng.integers(0, _TICKETS, (len(stretches), words.shape[1]), dtype=np.uint16))
    return words.view(np.uint8).ravel()[:length]


def _drawn_motifs(rng: np.random.Generator, count: int) -> Array:
    """(count, length): matches drawn from CTCF's matrix, from the weakest to the strongest."""
    matrix = ctcf_probabilities()
    drawn = np.column_stack([rng.choice(4, _SPARE_DRAWS * count, p=chances) for chances in matrix])
    bits = np.log2(4 * matrix)[np.arange(len(matrix)), drawn].sum(axis=1)
    strong = np.flatnonzero(bits >= _LEAST_PLANTED_BITS)[:count]
    return drawn[strong[np.argsort(bits[strong])]]


def write_genome(path: Path, sizes: Mapping[str, int], motifs: pd.DataFrame, rng: np.random.Generator) -> None:
    """Plants `motifs` (chrom, start, strand and score). The higher a score, the better is the planted match."""
    motifs = motifs.sort_values("score")
    planted = _drawn_motifs(rng, len(motifs))
    planted = np.where((motifs["strand"] == "+").to_numpy()[:, None], planted, reverse_complement(planted))
    places = motifs["start"].to_numpy()[:, None] + np.arange(planted.shape[1])
    lotteries = [_lottery(gc_content) for gc_content in _GC_CONTENTS]
    records, offsets = io.BytesIO(), {}
    for chrom, size in sizes.items():
        bases, here = _random_bases(rng, size, lotteries), (motifs["chrom"] == chrom).to_numpy()
        bases[places[here]] = planted[here]
        offsets[chrom] = records.tell()
        records.write(sequence_record(bases))
    with replacing(path) as out:
        write_twobit(out, offsets, records)
