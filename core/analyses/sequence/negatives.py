"""Sequences to tell a track's peaks from: matched windows of the genome, or the peak's own trimers redrawn."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.dna import UNKNOWN, Genome, encode
from ...genome.intervals import covered

WIDTH = 261  # of a stored window, which has its summit in the middle
READ_WIDTH = 201  # of the middle that models read; a network may shift it within the rest
REACH = WIDTH // 2
MARGIN = (WIDTH - READ_WIDTH) // 2

GENOMIC, SHUFFLED = "genomic", "shuffled"
NEGATIVES = (GENOMIC, SHUFFLED)

CONTEXTS = ("intergenic", "downstream", "upstream", "inside")  # where several apply, the last one counts
GENE_FLANK = 2000  # the length of upstream and of downstream
GC_TOLERANCE = 4  # bases of the 201 that are read, or two percentage points
_TRIMER = 3
_STRONG_BASES = encode("CG")
# How hard a match is sought. GC-rich windows outside peaks are rare, and reading a whole genome for them is slow.
_TILES_A_PEAK = 1000
_FIRST_READS_A_PEAK = 10
_READS_AN_UNMATCHED_PEAK = 100
_FURTHER_ROUNDS = 3


def middle(bases: Array) -> Array:
    """The `READ_WIDTH` bases that models read, of windows shaped (…, `WIDTH`)."""
    return bases[..., MARGIN : MARGIN + READ_WIDTH]


def gc_counts(bases: Array) -> Array:
    """The number of G and C in each window's middle."""
    cytosine, guanine = _STRONG_BASES
    return np.asarray(((middle(bases) == cytosine) | (middle(bases) == guanine)).sum(axis=1))


def is_complete(bases: Array) -> Array:
    """Whether every base of each window is known."""
    return np.asarray((bases != UNKNOWN).all(axis=1))


def redrawn_from_trimers(bases: Array, rng: np.random.Generator) -> Array:
    """For each window, trimers drawn with replacement from its middle and joined until they are as long as it."""
    starts = rng.integers(0, READ_WIDTH - _TRIMER + 1, (len(bases), WIDTH // _TRIMER, 1))
    places = (starts + np.arange(_TRIMER)).reshape(len(bases), WIDTH)
    return np.take_along_axis(middle(bases), places, axis=1)


def gene_contexts(positions: Array, genes: pd.DataFrame | None) -> Array:
    """Each position's place in `CONTEXTS`, among the genes of its chromosome. One without a strand runs forward."""
    contexts = np.zeros(len(positions), dtype=np.int8)
    if genes is None:
        return contexts
    starts, ends = genes["start"].to_numpy(), genes["end"].to_numpy()
    reverse = (genes["strand"] == "-").to_numpy()
    upstream, downstream = np.where(reverse, ends, starts - GENE_FLANK), np.where(reverse, starts - GENE_FLANK, ends)
    contexts[covered(positions, downstream, downstream + GENE_FLANK)] = CONTEXTS.index("downstream")
    contexts[covered(positions, upstream, upstream + GENE_FLANK)] = CONTEXTS.index("upstream")
    contexts[covered(positions, starts, ends)] = CONTEXTS.index("inside")
    return contexts


@dataclass(frozen=True)
class Background:
    """The stretch of one chromosome that negatives come from, with that chromosome's genes and regions to avoid."""

    genome: Genome
    chrom: str
    start: int
    end: int
    avoided: pd.DataFrame
    genes: pd.DataFrame | None

    def matches(self, positions: Array, gc: Array, rng: np.random.Generator) -> Array:
        """For each peak, the middle of a window of its gene context and GC content, or -1. No two windows overlap."""
        tiles = self._free_tiles(_TILES_A_PEAK * len(positions), rng)
        contexts, tile_contexts = gene_contexts(positions, self.genes), gene_contexts(tiles, self.genes)
        found = np.full(len(positions), -1)
        for context in np.unique(contexts):
            peaks = rng.permutation(np.flatnonzero(contexts == context))
            found[peaks] = self._match_gc(gc[peaks], tiles[tile_contexts == context], rng)
        return found

    def _free_tiles(self, most: int, rng: np.random.Generator) -> Array:
        """The middles of windows laid end to end that touch nothing avoided, in random order."""
        count = (self.end - self.start) // WIDTH
        tiles = self.start + REACH + WIDTH * np.sort(rng.choice(count, min(most, count), replace=False))
        touching = covered(tiles, self.avoided["start"].to_numpy() - REACH, self.avoided["end"].to_numpy() + REACH)
        return rng.permutation(tiles[~touching])

    def _match_gc(self, wanted: Array, tiles: Array, rng: np.random.Generator) -> Array:
        """Tiles are read in rounds while peaks lack an exact match. Those that are left take the nearest."""
        found = np.full(len(wanted), -1)
        unused: dict[int, list[int]] = defaultdict(list)  # by GC count

        def take(difference: int) -> None:
            for peak in np.flatnonzero(found < 0).tolist():
                below, above = unused[wanted[peak] - difference], unused[wanted[peak] + difference]
                # Always trying one side first would leave the negatives poorer, or richer, in GC.
                if below and (not above or rng.random() < 0.5):
                    found[peak] = below.pop()
                elif above:
                    found[peak] = above.pop()

        count = _FIRST_READS_A_PEAK * len(wanted)
        for _ in range(1 + _FURTHER_ROUNDS):
            batch, tiles = tiles[:count], tiles[count:]
            bases = self.genome.windows([self.chrom] * len(batch), batch - REACH, WIDTH)
            complete = is_complete(bases)
            for tile, gc in zip(batch[complete].tolist(), gc_counts(bases)[complete].tolist(), strict=True):
                unused[gc].append(tile)
            take(0)
            count = _READS_AN_UNMATCHED_PEAK * int((found < 0).sum())
        for difference in range(1, GC_TOLERANCE + 1):
            take(difference)
        return found
