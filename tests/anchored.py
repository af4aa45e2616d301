"""A study of CTCF peaks on random DNA, with the motif on every summit. Neighbours that face each other loop."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import CONSENSUS, other_strand, random_bases

from loopscope.core import api

CHROMS, LENGTH, _SPACING = ("chr1", "chr2", "chr3"), 600_000, 5000
SUMMITS = np.arange(2 * _SPACING, LENGTH - _SPACING, _SPACING)  # of each chromosome, and the middles of the motifs
HALF_MOTIF = len(CONSENSUS) // 2


def write_anchored(folder):
    """chr4 has no sequence."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, fasta, loops = np.random.default_rng(0), "", ""
    for seed, chrom in enumerate(CHROMS):
        bases, forward = list(random_bases(seed, LENGTH)), rng.random(len(SUMMITS)) < 0.5
        for at, is_forward in zip(SUMMITS, forward, strict=True):
            bases[at - HALF_MOTIF : at + HALF_MOTIF + 1] = CONSENSUS if is_forward else other_strand(CONSENSUS)
        fasta += f">{chrom}\n{''.join(bases)}\n"
        for left in SUMMITS[:-4][forward[:-4] & ~forward[4:]]:
            right = left + 4 * _SPACING
            loops += f"{chrom}\t{left - 300}\t{left + 300}\t{chrom}\t{right - 300}\t{right + 300}\n"
    (folder / "toy.fa").write_text(fasta)
    (folder / "loops.bedpe").write_text(loops)
    (folder / "toy.chrom.sizes").write_text("".join(f"{chrom}\t{LENGTH}\n" for chrom in (*CHROMS, "chr4")))
    sites = pd.DataFrame([(chrom, at) for chrom in CHROMS for at in SUMMITS], columns=["chrom", "at"])
    write_peaks(folder / "CTCF.narrowPeak", sites, rng.uniform(5, 50, len(sites)))
    (folder / "study.toml").write_text(
        'assembly = "toy.chrom.sizes"\ngenome = "toy.fa"\nsimulated = true\n[settings]\nmax_span = 50000\n'
        '[cell_lines.A]\nsites = "CTCF"\nloops = "loops.bedpe"\n[cell_lines.A.tracks]\nCTCF = "CTCF.narrowPeak"\n'
    )
    return api.Study(folder, threads=1)
