"""How often each word of k bases occurs. Peaks have no strand, so a word and its reverse complement count as one."""

import functools
from collections.abc import Callable
from itertools import product

import numpy as np

from ..genome.arrays import Array
from ..genome.dna import UNKNOWN, decode, reverse_complement

_BLOCK_ROWS = 128  # so few that all that is made from them stays in the processor's cache


def word_numbers(bases: Array, k: int) -> Array:
    """The alphabetical rank of the word at each start, shaped (rows, starts). A word with an N gets 4**k."""
    starts = max(bases.shape[1] - k + 1, 0)
    numbers = np.zeros((len(bases), starts), np.min_scalar_type(4 ** (k + 1)))
    is_broken = np.zeros(numbers.shape, dtype=bool)
    for offset in range(k):
        letters = bases[:, offset : offset + starts].astype(np.uint8, copy=False)
        numbers *= 4
        numbers += letters
        is_broken |= letters == UNKNOWN
    numbers[is_broken] = 4**k
    return numbers


def count_in_rows(bases: Array, columns_of: Callable[[Array], Array], count: int) -> Array:
    """How often `columns_of` names each column for each row, shaped (rows, count). `count` itself is left out.

    The counts have the smallest unsigned type that holds them, since filling memory takes most of the time.
    """
    counts = np.zeros((len(bases), count + 1), np.min_scalar_type(bases.shape[1]))
    one = counts.dtype.type(1)  # any other type makes `add.at` many times slower
    for first in range(0, len(bases), _BLOCK_ROWS):
        block = slice(first, first + _BLOCK_ROWS)
        cells = columns_of(bases[block]) + (count + 1) * np.arange(len(bases[block]))[:, None]
        np.add.at(counts[block].ravel(), cells.ravel(), one)
    return counts[:, :count]


@functools.cache
def _vocabulary(k: int) -> tuple[tuple[str, ...], Array]:
    """The columns' names, and the column of each word number."""
    words = np.array(list(product(range(4), repeat=k)), np.uint8)
    earlier_strand = np.minimum(word_numbers(words, k), word_numbers(reverse_complement(words), k)).ravel()
    named, columns = np.unique(earlier_strand, return_inverse=True)
    return tuple(decode(words[number]) for number in named), np.append(columns, len(named)).astype(
        np.min_scalar_type(len(named))
    )


def kmer_names(k: int) -> list[str]:
    """The columns of `kmer_counts`. Of a word and its reverse complement, the first in the alphabet names both."""
    return list(_vocabulary(k)[0])


def kmer_counts(bases: Array, k: int) -> Array:
    """From (rows, width) codes to (rows, k-mers) counts. Words may overlap, and those with an N are not counted."""
    names, column_of = _vocabulary(k)
    return count_in_rows(bases, lambda block: column_of.take(word_numbers(block, k)), len(names))
