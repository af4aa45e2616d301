"""Do the loop callers keep to their FDR? `python benchmarks/false_calls.py` prints a table from simulated pairs."""

import sys
from pathlib import Path

import numpy as np

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.calling import call_loops
from loopscope.core.pairs.calling.contacts import Contacts, ReadPairs

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulated_pairs import SHORTEST, SIZES, simulated_pairs

LOOPS = 200
# Random pairs on 20 Mb, pairs in each planted loop, and libraries. A million is like 150 million on a human genome.
DEPTHS = [(10_000, 10, 20), (100_000, 15, 20), (1_000_000, 40, 5)]
BACKGROUNDS = {
    "peaks": {},
    "strong peaks, steep decay": {"share_in_peaks": 0.8, "decay": 1.5},
    "peaks and domains": {"domain_contrast": 3},
}


def overlaps(seed: int, pairs: int, **options: float) -> dict[str, np.ndarray]:
    """For each method, one library's calls at an FDR of 5% by its planted loops."""
    simulated = simulated_pairs(np.random.default_rng(seed), pairs, **options)
    contacts = ReadPairs({chrom: Contacts(*simulated.ends(chrom)) for chrom in SIZES}, SHORTEST)
    methods = {"with peaks": simulated.peaks, "without peaks": None}
    assembly = Assembly("simulated", SIZES)
    return {method: simulated.overlaps(call_loops(contacts, assembly, peaks)) for method, peaks in methods.items()}


if __name__ == "__main__":
    print("| Background | Pairs | Method | Loop-free libraries with a call | Planted loops found | False calls |")
    print("|---|---|---|---|---|---|")
    for name, options in BACKGROUNDS.items():
        for pairs, pairs_a_loop, libraries in DEPTHS:
            seeds = range(100, 100 + libraries)
            empty = [overlaps(seed, pairs, **options) for seed in seeds]
            planted = [overlaps(seed, pairs, loops=LOOPS, pairs_a_loop=pairs_a_loop, **options) for seed in seeds]
            for method in empty[0]:
                with_calls = sum(len(each[method]) > 0 for each in empty)
                found = np.concatenate([each[method].any(axis=0) for each in planted]).mean()
                false = np.concatenate([~each[method].any(axis=1) for each in planted]).mean()
                figures = f"{with_calls} of {libraries} | {found:.0%} | {false:.1%}"
                print(f"| {name} | {pairs:,} | {method} | {figures} |", flush=True)
