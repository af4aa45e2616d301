"""Samples with CTCF peaks alone on one set of sites, whose heights a test chooses."""

import json

import numpy as np
import pandas as pd
from planted import write_peaks

_CHROMS, _SITES_A_CHROMOSOME, _SPACING = ("chr1", "chr2"), 400, 70_000
_rng = np.random.default_rng(0)
SITES = pd.DataFrame(
    [(chrom, _SPACING * (n + 1) + _rng.integers(40_000)) for chrom in _CHROMS for n in range(_SITES_A_CHROMOSOME)],
    columns=["chrom", "at"],
)
HEIGHTS = _rng.lognormal(4, 0.9, len(SITES))
_STRANDS = _rng.choice(["+", "-"], len(SITES))


def noisy(heights, spread, seed, count):
    rng = np.random.default_rng(seed)
    return [heights * rng.lognormal(rng.normal(), spread, len(heights)) for _ in range(count)]


def write_samples(folder, **samples):
    """Each keyword is a sample with its heights, or a list of its replicates'. A gene starts at every site."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "toy.chrom.sizes").write_text("".join(f"{chrom}\t30000000\n" for chrom in _CHROMS))
    rows = pd.DataFrame({"chrom": SITES["chrom"], "start": SITES["at"] - 9, "end": SITES["at"] + 10})
    rows = rows.assign(name=[f"G{n}" for n in range(len(rows))], score=15, strand=_STRANDS)
    for name in ("motifs", "genes"):
        rows.to_csv(folder / f"{name}.bed", sep="\t", header=False, index=False)
    text = 'assembly = "toy.chrom.sizes"\nsimulated = true\nmotifs = "motifs.bed"\ngenes = "genes.bed"\n'
    for cell, heights in samples.items():
        files = {f"{cell}_{n}.narrowPeak": each for n, each in enumerate(np.atleast_2d(heights))}
        for name, each in files.items():
            write_peaks(folder / name, SITES, each)
        text += f"\n[cell_lines.{cell}.tracks]\nCTCF = {{ file = {json.dumps(list(files))} }}\n"
    (folder / "study.toml").write_text(text)
    return folder


def touching(loops, sites):
    """Whether each loop has an anchor at one of these rows of `SITES`."""
    places = set(SITES[sites].itertuples(index=False, name=None))
    return np.array([bool({(row.chrom, row.left), (row.chrom, row.right)} & places) for row in loops.itertuples()])
