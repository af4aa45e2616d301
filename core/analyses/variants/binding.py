"""How a SNP or an indel changes a site's binding, from what it does to the site's best motif match.

A match's score is its binding energy, so occupancy rises with it and then saturates. The law's constants come from
CTCF's peaks in GM12878 and K562 on chr20 and chr21, and from no variant.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...features.motifs import LEAST_BITS, MotifMatrix, best_matches, has_sequence, match_scores, scan_window
from ...genome.arrays import Array
from ...genome.dna import UNKNOWN, Genome, decode, encode, reverse_complement

_DOUBLINGS_PER_BIT = 0.8  # of the mean CTCF signal over all matches in the sequence: 0.84 and 0.81 in the two lines
_HALF_BOUND_BITS = 14.0  # the median bound site is taken to be half occupied: 14.1 and 13.4 bits
_UNSPECIFIC = 0.02  # binding without a motif: somewhat below the weakest peaks, which have 5% of the strongest's height


def predicted_binding(bits: float) -> float:
    """The share of full occupancy at a site whose best match has this score. All that is no motif binds alike."""
    specific = 1 / (1 + 2 ** (_DOUBLINGS_PER_BIT * (_HALF_BOUND_BITS - max(bits, LEAST_BITS))))
    return _UNSPECIFIC + (1 - _UNSPECIFIC) * specific


class Allele(NamedTuple):
    """`alt` takes the place of `ref`, which begins at `position` (from 0), near a summit. Either may be empty."""

    chrom: str
    position: int
    ref: str
    alt: str
    summit: int


@dataclass(frozen=True)
class AlleleEffect:
    """The site's best match on either allele. Scores are in bits, and strands are +1 or -1.

    `ref_bases` and `alt_bases` are base codes as long as the matrix, in the motif's direction: the better of the two
    matches, and what the other allele has in its place. That need not be the other allele's own best match.
    """

    has_sequence: bool  # at the site and at the variant
    reference_matches: bool
    genome_bases: str  # what the genome has in the place of `ref`
    binding_change: float  # log2 of alt over ref; NaN without sequence, for a wrong `ref`, or for an `alt` with an N
    ref_score: float
    alt_score: float
    ref_strand: int
    alt_strand: int
    ref_bases: Array
    alt_bases: Array


class _Stretch(NamedTuple):
    """One allele with its surroundings, and the part of that in which the site's motif may lie."""

    bases: Array
    start: int
    end: int


class _Match(NamedTuple):
    score: float
    offset: int  # in its stretch's bases
    strand: int


def _shared_start(first: Array, second: Array) -> int:
    length = min(len(first), len(second))
    differing = np.flatnonzero(first[:length] != second[:length])
    return int(differing[0]) if len(differing) else length


def _alt_stretch(reference: _Stretch, at: int, ref: Array, alt: Array, motif_length: int) -> _Stretch:
    """The scanned part follows its bases. Where an indel removes its edge, it reaches across the new junction."""
    bases = np.concatenate([reference.bases[:at], alt, reference.bases[at + len(ref) :]])
    start, end, growth = reference.start, reference.end, len(alt) - len(ref)
    before = _shared_start(ref, alt)
    first, stop = at + before, at + len(ref) - _shared_start(ref[before:][::-1], alt[before:][::-1])
    if growth == 0 or first >= end:
        return _Stretch(bases, start, end)
    if stop <= start:
        return _Stretch(bases, start + growth, end + growth)
    if first < start:
        start = first - (motif_length - 1)
    if stop > end:
        end = stop + (motif_length - 1)
    return _Stretch(bases, start, end + growth)


def _stretches(genome: Genome, matrix: MotifMatrix, allele: Allele) -> tuple[_Stretch, _Stretch, Array]:
    """The reference, the alternative, and the genome's bases in the place of `ref`."""
    (start,), width = scan_window(np.array([allele.summit]), matrix)
    first = min(start, allele.position) - len(matrix)
    bases = genome.fetch(allele.chrom, first, max(start + width, allele.position + len(allele.ref)) + len(matrix))
    reference, at = _Stretch(bases, start - first, start - first + width), allele.position - first
    found = bases[at : at + len(allele.ref)]
    return reference, _alt_stretch(reference, at, found, encode(allele.alt), len(matrix)), found


def _best(stretches: Sequence[_Stretch], matrix: MotifMatrix) -> list[_Match]:
    """Stretches of one width are scanned together."""
    by_width, matches = defaultdict(list), {}
    for number, stretch in enumerate(stretches):
        by_width[stretch.end - stretch.start].append(number)
    for numbers in by_width.values():
        alike = [stretches[number] for number in numbers]
        found = best_matches(np.array([bases[start:end] for bases, start, end in alike]), matrix)
        for number, stretch, score, offset, strand in zip(numbers, alike, *found, strict=True):
            matches[number] = _Match(float(score), stretch.start + int(offset), int(strand))
    return [matches[number] for number in range(len(stretches))]


def _read(bases: Array, offset: int, strand: int, length: int) -> Array:
    """A match's bases in the motif's direction, or unknown ones if it would not fit."""
    if not 0 <= offset <= len(bases) - length:
        return np.full(length, UNKNOWN, dtype=np.uint8)
    word = bases[offset : offset + length]
    return word if strand > 0 else reverse_complement(word)


def _aligned(match: _Match, bases: Array, other: Array, matrix: MotifMatrix) -> tuple[Array, Array]:
    """The match and its place on the other allele. After an indel either end may stay; the better one does."""
    word = _read(bases, match.offset, match.strand, len(matrix))
    left = _read(other, match.offset, match.strand, len(matrix))
    if len(other) == len(bases):
        return word, left
    right = _read(other, match.offset + len(other) - len(bases), match.strand, len(matrix))
    if np.array_equal(word, left) or np.array_equal(word, right):
        return word, word
    left_score, right_score = match_scores(np.array([left, right]), matrix)[:, 0, 0]
    return word, left if left_score >= right_score else right


def _effect(
    allele: Allele, stretches: tuple[_Stretch, _Stretch, Array], before: _Match, after: _Match, matrix: MotifMatrix
) -> AlleleEffect:
    reference, alternative, found = stretches
    ref = encode(allele.ref)
    known = bool(has_sequence(reference.bases[reference.start : reference.end])) and UNKNOWN not in found
    matches = known and bool(((ref == found) | (ref == UNKNOWN)).all())
    change = np.nan
    if matches and UNKNOWN not in encode(allele.alt):
        change = np.log2(predicted_binding(after.score) / predicted_binding(before.score))
    if before.score >= after.score:
        ref_bases, alt_bases = _aligned(before, reference.bases, alternative.bases, matrix)
    else:
        alt_bases, ref_bases = _aligned(after, alternative.bases, reference.bases, matrix)
    return AlleleEffect(
        has_sequence=known,
        reference_matches=matches,
        genome_bases=decode(found),
        binding_change=float(change),
        ref_score=before.score,
        alt_score=after.score,
        ref_strand=before.strand,
        alt_strand=after.strand,
        ref_bases=ref_bases,
        alt_bases=alt_bases,
    )


def allele_effects(
    genome: Genome, matrix: MotifMatrix, alleles: Iterable[tuple[str, int, str, str, int]]
) -> list[AlleleEffect]:
    """The effect of each `Allele`, or of each plain tuple in its order."""
    named = [Allele(*allele) for allele in alleles]
    stretches = [_stretches(genome, matrix, allele) for allele in named]
    before = _best([reference for reference, _, _ in stretches], matrix)
    after = _best([alternative for _, alternative, _ in stretches], matrix)
    return [_effect(*each, matrix) for each in zip(named, stretches, before, after, strict=True)]


def allele_effect(
    genome: Genome, matrix: MotifMatrix, chrom: str, position: int, ref: str, alt: str, summit: int
) -> AlleleEffect:
    """The effect of one `Allele` on the site at `summit`."""
    return allele_effects(genome, matrix, [(chrom, position, ref, alt, summit)])[0]
