"""A site's mutagenesis, and whether the binding network's saliency lies on the motif."""

import os
import time

import numpy as np
from harness import Rows
from sequence import real_with_genome

from loopscope.core.analyses.sequence.explain import explain_site, saliency
from loopscope.core.analyses.sequence.network import BindingNet
from loopscope.core.analyses.sequence.windows import middle
from loopscope.core.api import Study
from loopscope.core.features.motifs import LEAST_BITS, best_matches, ctcf_matrix

SITES = 20
_NETWORK, _TRACK = BindingNet("GM12878"), "CTCF"


def mutagenesis() -> Rows:
    """From the store and the genome's file to a whole explanation, with PyTorch already loaded."""
    if "LOOPSCOPE_GENOME" not in os.environ:
        yield "the real study", "not run: LOOPSCOPE_GENOME must name the sequence of hg19, or a part of it"
        return
    yield from _figures(Study(real_with_genome("encode-mutagenesis")))


def _figures(study: Study) -> Rows:
    result, windows = study.run(_NETWORK), study.run(_NETWORK.windows(_TRACK))
    is_peak = windows.rows["label"].to_numpy()
    peaks, bases, seconds = windows.rows[is_peak], middle(windows.bases[is_peak]), []
    for peak in peaks.sample(SITES, random_state=0).itertuples():
        started = time.perf_counter()
        explain_site(study, result, _TRACK, peak.chrom, peak.position)
        seconds.append(time.perf_counter() - started)
    yield f"A site's saliency and 603 mutants, median of {SITES}", f"{1000 * np.median(seconds):.0f} ms"

    folds, most_salient = result.folds(peaks["chrom"], peaks["position"]), np.zeros(len(peaks), dtype=int)
    for fold in np.unique(folds):
        held_out = bases[folds == fold]
        values = saliency(result.network(fold).gradients(held_out, result.output(_TRACK)))
        most_salient[folds == fold] = np.take_along_axis(values, held_out[:, :, None], axis=2)[:, :, 0].argmax(axis=1)
    matches = best_matches(bases, ctcf_matrix())
    on_motif = (matches.offset <= most_salient) & (most_salient < matches.offset + len(ctcf_matrix()))
    on_motif = on_motif[matches.score >= LEAST_BITS]
    yield "CTCF peaks with a motif whose most salient base is in it", f"{on_motif.mean():.1%} of {len(on_motif):,}"
