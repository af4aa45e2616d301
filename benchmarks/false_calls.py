"""Do the loop callers keep to their FDR? `python benchmarks/false_calls.py` prints a table from simulated pairs."""

import sys
from pathlib import Path

import numpy as np

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.calling.clusters import cluster_loops
from loopscope.core.pairs.calling.contacts import Contacts, ReadPairs

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulated_pairs import SHORTEST, SIZES, simulated_pairs

LOOPS = 200
# Random pairs on 20 Mb, pairs in each planted loop, and libraries. A million is like 150 million on a human genome.
DEPTHS = [(1_000, 8, 20), (10_000, 10, 20), (100_000, 15, 20), (1_000_000, 40, 5)]
BACKGROUNDS = {
    "peaks": {},
    "strong peaks, steep decay": {"share_in_peaks": 0.8, "decay": 1.5},
    "peaks and domains": {"domain_contrast": 3},
}


def overlaps(seed: int, pairs: int, **options: float) -> np.ndarray:
    """One library's calls at an FDR of 5%, by its planted loops."""
    simulated = simulated_pairs(np.random.default_rng(seed), pairs, **options)
    contacts = ReadPairs({chrom: Contacts(*simulated.ends(chrom)) for chrom in SIZES}, SHORTEST)
    return simulated.overlaps(cluster_loops(contacts, Assembly("simulated", SIZES), 0.05))


if __name__ == "__main__":
    print("| Background | Pairs | Libraries without loops that gave a call | Planted loops found | False calls |")
    print("|---|---|---|---|---|")
    for name, options in BACKGROUNDS.items():
        for pairs, pairs_a_loop, libraries in DEPTHS:
            seeds = range(100, 100 + libraries)
            with_calls = sum(len(overlaps(seed, pairs, **options)) > 0 for seed in seeds)
            planted = [overlaps(seed, pairs, loops=LOOPS, pairs_a_loop=pairs_a_loop, **options) for seed in seeds]
            found = np.concatenate([each.any(axis=0) for each in planted]).mean()
            false = np.concatenate([~each.any(axis=1) for each in planted]).mean()
            print(f"| {name} | {pairs:,} | {with_calls} of {libraries} | {found:.0%} | {false:.1%} |", flush=True)
