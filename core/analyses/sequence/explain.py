"""Which bases a network's prediction rests on, and what a variant does to it.

Every effect is a change in log2 odds: −1 halves the odds of binding. Each comes from the fold that held the place out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.dna import UNKNOWN, Genome, encode
from ...study.inputs.genome import genome_of
from ...study.study import Study
from ..variants.binding import Allele
from .network import NetworkScores
from .windows import NO_GENOME, READ_WIDTH

BITS = 1 / np.log(2)  # from the networks' natural log odds to log2 odds
_HALF = READ_WIDTH // 2


@dataclass(frozen=True)
class Explanation:
    """One window on the forward strand. `saliency` and `mutagenesis` are (width, 4), for A, C, G and T."""

    start: int  # of the first base, from 0
    bases: Array  # codes
    prediction: float  # from 0 to 1
    saliency: Array  # the gradient of the log2 odds, less its mean over the four bases
    mutagenesis: Array  # the change in log2 odds with that base put there; 0 for the window's own

    @property
    def own_saliency(self) -> Array:
        """(width, 4): the saliency of the window's own bases and 0 for the others, as a logo shows it."""
        return np.where(self.bases[:, None] == np.arange(UNKNOWN), self.saliency, 0)


def mutagenesis(log_odds: Callable[[Array], Array], bases: Array) -> Array:
    """(width, 4) changes in log2 odds. `log_odds` takes (windows, width) codes and gives a natural log odds each."""
    places, letters = np.nonzero(bases[:, None] != np.arange(UNKNOWN))
    windows = np.tile(bases, (1 + len(places), 1))
    windows[1 + np.arange(len(places)), places] = letters
    scores, changes = log_odds(windows), np.zeros((len(bases), UNKNOWN))
    changes[places, letters] = BITS * (scores[1:] - scores[0])
    return changes


def saliency(gradient: Array) -> Array:
    """From a (…, 4) gradient of natural log odds. What the four bases share is no preference, so it is taken out."""
    return np.asarray(BITS * (gradient - gradient.mean(axis=-1, keepdims=True)))


def _genome(study: Study) -> Genome:
    genome = genome_of(study)
    if genome is None:
        raise InputError(NO_GENOME)
    return genome


def explain_site(study: Study, result: NetworkScores, track: str, chrom: str, position: int) -> Explanation:
    """The window with this position, from 0, in its middle. The network expects a summit there."""
    output, start = result.output(track), int(position) - _HALF
    bases = _genome(study).fetch(chrom, start, start + READ_WIDTH)
    if UNKNOWN in bases:
        raise InputError(f"The genome lacks some or all of the {READ_WIDTH} bases around {chrom}:{position + 1:,}.")
    network = result.network(int(result.folds([chrom], [position])[0]))
    return Explanation(
        start=start,
        bases=bases,
        prediction=float(network.predict(bases[None])[0, output]),
        saliency=saliency(network.gradients(bases[None], output)[0]),
        mutagenesis=mutagenesis(lambda windows: network.log_odds(windows)[:, output], bases),
    )


def _allele_windows(genome: Genome, allele: Allele) -> Array:
    """(2, width): the reference and the alternative around the summit, or all unknown for a wrong `ref`."""
    ref, alt = encode(allele.ref), encode(allele.alt)
    room = READ_WIDTH + len(ref)  # for the bases that a deletion draws in
    first = min(allele.summit, allele.position) - room
    reference = genome.fetch(allele.chrom, first, max(allele.summit, allele.position) + room)
    at, summit = allele.position - first, allele.summit - first
    if ((ref != reference[at : at + len(ref)]) & (ref != UNKNOWN)).any() or UNKNOWN in alt:
        return np.full((2, READ_WIDTH), UNKNOWN, dtype=np.uint8)
    alternative = np.concatenate([reference[:at], alt, reference[at + len(ref) :]])
    # The summit follows its base. If that is deleted, it moves to the junction.
    moved = summit + len(alt) - len(ref) if summit >= at + len(ref) else min(summit, at + len(alt))
    return np.stack([reference[summit - _HALF :][:READ_WIDTH], alternative[moved - _HALF :][:READ_WIDTH]])


def allele_scores(study: Study, result: NetworkScores, track: str, alleles: Sequence[Allele]) -> Array:
    """For each SNP or indel, the change in log2 odds of binding at its `summit`: alt less ref.

    It is 0 beyond the window that the network reads, and NaN for a wrong `ref` or where a base is unknown.
    """
    output, genome, scores = result.output(track), _genome(study), np.full(len(alleles), np.nan)
    windows = np.array([_allele_windows(genome, allele) for allele in alleles], np.uint8).reshape(-1, 2, READ_WIDTH)
    known = (windows != UNKNOWN).all(axis=(1, 2))
    folds = result.folds([allele.chrom for allele in alleles], [allele.summit for allele in alleles])
    for fold in np.unique(folds[known]):
        network, rows = result.network(int(fold)), known & (folds == fold)
        ref, alt = (network.log_odds(windows[rows, side])[:, output] for side in range(2))
        scores[rows] = BITS * (alt - ref)
    return scores
