"""Two cell lines in which two sites loop if, and only if, their planted motifs point at each other."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import CONSENSUS, other_strand, random_bases

CHROMS, _LENGTH, _SPACING = ("chr1", "chr2", "chr3"), 600_000, 3000
_MIN_SPAN, _MAX_SPAN = 10_000, 25_000
UNSEQUENCED = "chr4"


def write_convergent(folder, max_loops=240):
    """Every site has one motif, and peak heights are noise. B has only the sites of each chromosome's first half."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, chroms, places = np.random.default_rng(0), [*CHROMS, UNSEQUENCED], range(_SPACING, _LENGTH, _SPACING)
    sites = pd.DataFrame([(chrom, at) for chrom in chroms for at in places], columns=["chrom", "at"])
    sites["forward"] = rng.random(len(sites)) < 0.5
    with (folder / "toy.fa").open("w") as fasta:
        for seed, chrom in enumerate(CHROMS):
            bases, half = list(random_bases(seed, _LENGTH)), len(CONSENSUS) // 2
            for _, at, forward in sites[sites["chrom"] == chrom].itertuples(index=False):
                bases[at - half : at + half + 1] = CONSENSUS if forward else other_strand(CONSENSUS)
            fasta.write(f">{chrom}\n{''.join(bases)}\n")
    (folder / "toy.chrom.sizes").write_text("".join(f"{chrom}\t{_LENGTH}\n" for chrom in chroms))
    text = 'assembly = "toy.chrom.sizes"\ngenome = "toy.fa"\nsimulated = true\n\n'
    text += f"[settings]\nmin_span = {_MIN_SPAN}\nmax_span = {_MAX_SPAN}\nmax_loops = {max_loops}\n"
    for cell, own in {"A": sites, "B": sites[sites["at"] < _LENGTH // 2]}.items():
        write_peaks(folder / f"{cell}.narrowPeak", own[["chrom", "at"]], rng.uniform(5, 50, len(own)))
        pairs = own[own["forward"]].merge(own[~own["forward"]], on="chrom")
        pairs = pairs[(pairs["at_y"] - pairs["at_x"]).between(_MIN_SPAN, _MAX_SPAN)]
        ends = [column for at in ("at_x", "at_y") for column in (pairs["chrom"], pairs[at] - 200, pairs[at] + 200)]
        pd.concat(ends, axis=1).to_csv(folder / f"{cell}.bedpe", sep="\t", header=False, index=False)
        text += f'\n[cell_lines.{cell}]\nloops = "{cell}.bedpe"\ntracks = {{ RAD21 = "{cell}.narrowPeak" }}\n'
    (folder / "study.toml").write_text(text)
    return folder
