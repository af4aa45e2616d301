"""A small study of simulated read pairs with planted loops."""

from dataclasses import replace

import numpy as np
from planted import write_peaks
from simulated_pairs import simulated_pairs, write_pairs

SIZES = {"chr1": 3_000_000, "chr2": 2_000_000}


def write_read_pairs(folder):
    """Two replicates, the peaks and the chromosome sizes. Returns what was simulated."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    made = simulated_pairs(rng, 6000, sizes=SIZES, loops=30, pairs_a_loop=40, self_ligations=1500, trans=40)
    for number in (1, 2):
        half = made.pairs.iloc[number - 1 :: 2]
        write_pairs(folder / f"A_rep{number}.pairs", replace(made, pairs=half), "pairs")
    write_peaks(
        folder / "A_CTCF.narrowPeak", made.peaks[["chrom"]].assign(at=made.peaks["summit"]), made.peaks["height"]
    )
    (folder / "toy.chrom.sizes").write_text("".join(f"{name}\t{size}\n" for name, size in SIZES.items()))
    return made


def write_study(folder, lines='pairs = ["A_rep1.pairs", "A_rep2.pairs"]'):
    (folder / "study.toml").write_text(f'assembly = "toy.chrom.sizes"\nsimulated = true\n[cell_lines.A]\n{lines}\n')
    return folder


def add_to_planted(folder):
    """Adds the cell line `Paired`, which has only read pairs, to a study on the chromosomes of `planted`."""
    made = simulated_pairs(np.random.default_rng(0), 1500, sizes={"chr1": 1_500_000}, loops=8, pairs_a_loop=30)
    write_pairs(folder / "Paired.pairs", made, "hicpro")
    with (folder / "study.toml").open("a") as study:
        study.write('\n[cell_lines.Paired]\npairs = "Paired.pairs"\n')
    return folder
