"""Which bases of a loop's two anchors its score rests on."""

from functools import partial

import numpy as np

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.dna import UNKNOWN
from ...learning.deep.anchors import AnchorNetwork, anchor_values
from ...study.inputs.genome import genome_of
from ...study.study import Study
from .explain import Explanation, mutagenesis, saliency
from .loops import LoopScores
from .windows import NO_GENOME, READ_WIDTH


def _with_anchor(network: AnchorNetwork, bases: Array, anchor: int, windows: Array) -> Array:
    """The log odds of the pair with each of these windows in place of one anchor."""
    pairs = np.tile(bases, (len(windows), 1, 1))
    pairs[:, anchor] = windows
    return network.log_odds(anchor_values(pairs))


def explain_loop(study: Study, result: LoopScores, chrom: str, left: int, right: int) -> list[Explanation]:
    """The left and the right anchor, each on the forward strand, by the fold that held the loop out.

    `left` and `right` are summits, from 0. The result is that of a network on sequence alone, such as
    `TransferredLoopNet(cell)`. Both explanations have the pair's prediction, and effects are in log2 odds of a loop.
    """
    genome = genome_of(study)
    if genome is None or result.skipped:
        raise InputError(result.skipped or NO_GENOME)
    summits = sorted([int(left), int(right)])
    starts = [summit - READ_WIDTH // 2 for summit in summits]
    bases = genome.windows([chrom, chrom], starts, READ_WIDTH)
    for summit, window in zip(summits, bases, strict=True):
        if UNKNOWN in window:
            raise InputError(f"The genome lacks some or all of the {READ_WIDTH} bases around {chrom}:{summit + 1:,}.")
    folds = np.unique(result.folds([chrom, chrom], summits))
    if len(folds) > 1:
        raise InputError("The anchors lie in two held-out blocks, so every network was trained on one of them.")
    network = result.network(int(folds[0]))
    if network.reads_chromatin:
        raise InputError("A loop is explained by a network that reads sequence alone.")
    prediction, gradients = float(network.predict(anchor_values(bases[None]))[0]), network.gradients(bases)
    return [
        Explanation(
            start=starts[anchor],
            bases=bases[anchor],
            prediction=prediction,
            saliency=saliency(gradients[anchor]),
            mutagenesis=mutagenesis(partial(_with_anchor, network, bases, anchor), bases[anchor]),
        )
        for anchor in range(2)
    ]
