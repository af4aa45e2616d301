"""A study without loops in which each of two factors binds a planted word, on either strand."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import CONSENSUS, other_strand, random_bases

WORDS = {"CTCF": CONSENSUS, "JUND": "ATGACTCAT"}
CHROMS, LENGTH, _SPACING = ("chr1", "chr2", "chr3"), 500_000, 2000


def write_two_factors(folder):
    """Each word's middle is its summit. The track REST has too few peaks to learn from."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, sites, fasta = np.random.default_rng(0), [], ""
    for seed, chrom in enumerate(CHROMS):
        bases = list(random_bases(seed, LENGTH))
        for slot, at in enumerate(range(_SPACING, LENGTH - _SPACING, _SPACING)):
            track = list(WORDS)[slot % 2]
            word = WORDS[track] if rng.random() < 0.5 else other_strand(WORDS[track])
            bases[at - len(word) // 2 : at + len(word) // 2 + 1] = word
            sites.append((track, chrom, at))
        fasta += f">{chrom}\n{''.join(bases)}\n"
    sites += [("REST", chrom, 5000) for chrom in CHROMS]
    (folder / "toy.fa").write_text(fasta)
    (folder / "toy.chrom.sizes").write_text("".join(f"{chrom}\t{LENGTH}\n" for chrom in (*CHROMS, "chr4")))
    text = 'assembly = "toy.chrom.sizes"\ngenome = "toy.fa"\nsimulated = true\n\n[cell_lines.A.tracks]\n'
    for track, peaks in pd.DataFrame(sites, columns=["track", "chrom", "at"]).groupby("track"):
        write_peaks(folder / f"{track}.narrowPeak", peaks.drop(columns="track"), 10.0)
        text += f'{track} = "{track}.narrowPeak"\n'
    (folder / "study.toml").write_text(text)
    return folder
