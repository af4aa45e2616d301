"""A study of one chromosome with no loops and no sites: a factor whose peaks hold a planted word."""

import numpy as np
import pandas as pd
from planted import write_peaks
from sequences import other_strand

from loopscope.core import api

LENGTH = 600_000
WORD = "TTGACGGCTAGC"
PEAKS = 200
GENES = pd.DataFrame({"start": np.arange(5000, LENGTH - 10_000, 12_000)}).assign(
    end=lambda genes: genes["start"] + 4000, strand=lambda genes: np.where(genes.index % 3, "+", "-")
)


def write_bacterium(folder, genes=True, top=""):
    """The track GcrA has the word at its summits, and Rare has five peaks. GC content varies along the chromosome."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    is_strong = rng.random(LENGTH) < np.repeat(rng.uniform(0.35, 0.65, LENGTH // 1000), 1000)
    bases = bytearray(np.frombuffer(b"ATCG", np.uint8)[2 * is_strong + rng.integers(0, 2, LENGTH)])
    at = 1500 + 1000 * np.sort(rng.choice(LENGTH // 1000 - 3, PEAKS, replace=False)) + rng.integers(-200, 200, PEAKS)
    for summit in at:
        start = summit + rng.integers(-30, 30)
        bases[start : start + len(WORD)] = (WORD if rng.random() < 0.5 else other_strand(WORD)).encode()
    (folder / "bug.fa").write_text(f">NC_1\n{bases.decode()}\n")
    (folder / "bug.chrom.sizes").write_text(f"NC_1\t{LENGTH}\n")
    peaks = pd.DataFrame({"chrom": "NC_1", "at": at})
    write_peaks(folder / "GcrA.narrowPeak", peaks, rng.uniform(5, 50, PEAKS))
    write_peaks(folder / "Rare.narrowPeak", peaks[:: PEAKS // 5], 1.0)
    rows = [f"NC_1\t{gene.start}\t{gene.end}\tg{gene.Index}\t0\t{gene.strand}\n" for gene in GENES.itertuples()]
    (folder / "genes.bed").write_text("".join(rows))
    (folder / "study.toml").write_text(
        f'assembly = "bug.chrom.sizes"\ngenome = "bug.fa"\n{top}\n'
        + ('genes = "genes.bed"\n' if genes else "")
        + '[cell_lines.Wild.tracks]\nGcrA = "GcrA.narrowPeak"\nRare = "Rare.narrowPeak"\n'
    )
    return api.Study(folder, threads=1)
