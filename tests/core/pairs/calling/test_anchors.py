from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control
from simulated_pairs import simulated_pairs

from loopscope.core.errors import InputError
from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.calling import call_loops
from loopscope.core.pairs.calling.anchors import MAX_SPAN, Anchors, peak_enrichment
from loopscope.core.pairs.calling.clusters import FEWEST_PAIRS, MODEL_ERROR, TILE
from loopscope.core.pairs.calling.collisions import Collisions
from loopscope.core.pairs.calling.contacts import Contacts, ReadPairs
from loopscope.core.pairs.calling.density_peaks import Tiles

SIZES = {"chr1": 4_000_000}
MIN_SPAN = 1000


def simulate(seed, pairs, **settings):
    simulated = simulated_pairs(np.random.default_rng(seed), pairs, sizes=SIZES, **settings)
    return simulated, ReadPairs({"chr1": Contacts(*simulated.ends("chr1"))}, MIN_SPAN)


def called(pairs, peaks, max_fdr=0.05):
    return call_loops(pairs, Assembly("simulated", SIZES), peaks, max_fdr)


def peaks_at(*summits, chrom="chr1"):
    summit = np.array(summits)
    return pd.DataFrame({"chrom": chrom, "start": summit - 100, "end": summit + 100, "summit": summit})


def test_anchors_reach_from_the_summit_hold_the_peak_and_merge():
    peaks = peaks_at(1000, 50_000, 54_000, 90_000)
    peaks.loc[3, "end"] = 99_000
    edges = np.column_stack(Anchors.around(peaks)) * TILE
    assert edges.tolist() == [[0, 3500], [47_500, 56_500], [87_500, 99_000]]


def test_counts_p_values_and_fdr_equal_brute_force():
    simulated, pairs = simulate(0, 8000, loops=8)
    left, right = pairs.chromosomes["chr1"]
    loops = called(pairs, simulated.peaks, max_fdr=1).set_index(["start1", "start2"])
    chance = Collisions.fit(Tiles.of(left, right, TILE))

    def inside(places, anchor):
        return (places >= anchor[0]) & (places < anchor[1])

    def tiles(anchor):
        return np.arange(anchor[0] // TILE, min(anchor[1] // TILE, len(chance.coverage)))

    anchors = [tuple(edges) for edges in np.column_stack(Anchors.around(simulated.peaks)) * TILE]
    ends = {anchor: int(inside(np.r_[left, right], anchor).sum()) for anchor in anchors}
    p_values, excess = {}, []
    for first, second in combinations([anchor for anchor in anchors if ends[anchor]], 2):
        if not MIN_SPAN <= second[0] - first[1] <= MAX_SPAN:
            continue
        key, count = (first[0], second[0]), int((inside(left, first) & inside(right, second)).sum())
        p_values[key] = 1
        assert (key in loops.index) == (count >= FEWEST_PAIRS)
        if count >= FEWEST_PAIRS:
            loop, rows, columns = loops.loc[key], tiles(first)[:, None], tiles(second)
            assert loop["strength"] == count
            model = (chance.coverage[rows] * chance.coverage[columns] * chance.decay[columns - rows]).sum()
            excess.append(loop["expected"] / model)
            a, b = ends[first], ends[second]
            total = max(round(a * b / (MODEL_ERROR * loop["expected"])), a + b - count)
            ways = sum(comb(a, shared) * comb(total - a, b - shared) for shared in range(count, min(a, b) + 1))
            p_values[key] = float(Fraction(ways, comb(total, b)))
    assert len(excess) == len(loops) > 30
    # The surroundings never lower the model's expectation, and leave it alone where they are not fuller.
    assert min(excess) == pytest.approx(1) and np.median(excess) < 1.3
    p_values = pd.Series(p_values)
    rates = pd.Series(false_discovery_control(p_values), p_values.index)
    assert loops["p"].to_numpy() == pytest.approx(p_values[loops.index].to_numpy(), rel=1e-6, abs=0)
    assert loops["fdr"].to_numpy() == pytest.approx(rates[loops.index].to_numpy(), rel=1e-6, abs=0)
    strict = called(pairs, simulated.peaks).set_index(["start1", "start2"])
    pd.testing.assert_frame_equal(strict, loops[loops["fdr"] <= 0.05])


@pytest.mark.parametrize(
    ("pairs", "runs", "settings"),
    [
        (1000, 20, {}),
        (10_000, 8, {"share_in_peaks": 0.9}),
        (10_000, 8, {"decay": 1.5, "peaks_a_megabase": 60}),
        (10_000, 8, {"decay": 0.6}),
        (200_000, 2, {"share_in_peaks": 0.7}),
    ],
    ids=["shallow", "sharp peaks", "steep and crowded", "flat", "deep"],
)
def test_without_loops_calls_stay_within_the_fdr(pairs, runs, settings):
    """Every call is false here, so the FDR is the share of runs with any call."""
    simulations = (simulate(seed, pairs, **settings) for seed in range(runs))
    assert np.mean([len(called(read, simulated.peaks)) > 0 for simulated, read in simulations]) <= 0.05


@pytest.mark.parametrize("domain_contrast", [1, 3])
def test_planted_loops_are_found(domain_contrast):
    simulated, pairs = simulate(1, 20_000, loops=40, pairs_a_loop=25, domain_contrast=domain_contrast)
    loops = called(pairs, simulated.peaks)
    overlaps = simulated.overlaps(loops)
    assert overlaps.any(axis=0).mean() >= 0.8
    assert overlaps.any(axis=1).mean() >= 0.95
    assert loops["p"].is_monotonic_increasing


def test_peaks_that_leave_nothing_to_test_get_a_message():
    _, pairs = simulate(0, 2000)
    for peaks in (peaks_at(10**6), peaks_at(10**5, 39 * 10**5), peaks_at(10**6, 2 * 10**6, chrom="chr2")):
        with pytest.raises(InputError, match="nothing to test"):
            called(pairs, peaks)


def test_peaks_of_another_assembly_are_not_enriched():
    simulated, pairs = simulate(0, 5000)
    moved = peaks_at(*(simulated.peaks["summit"] + 300_000))
    assert peak_enrichment(pairs, moved) < 1.5 < 3 < peak_enrichment(pairs, simulated.peaks)
