import numpy as np
import pytest
from scipy.stats import false_discovery_control, poisson
from simulated_pairs import simulated_pairs

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.calling.clusters import cluster_loops, false_discovery_rates
from loopscope.core.pairs.calling.contacts import Contacts, ReadPairs

SIZES = {"chr1": 4_000_000, "chr2": 3_000_100}
ASSEMBLY = Assembly("simulated", SIZES)
COLUMNS = ["chrom", "start1", "end1", "start2", "end2", "strength", "expected", "p", "fdr"]


def called(ends, max_fdr=0.05):
    chromosomes = {chrom: Contacts(*np.array(sides, dtype=np.int32)) for chrom, sides in ends.items()}
    return cluster_loops(ReadPairs(chromosomes, 1000), ASSEMBLY, max_fdr)


def simulate(seed, pairs, **options):
    simulated = simulated_pairs(np.random.default_rng(seed), pairs, sizes=SIZES, **options)
    return simulated, {chrom: simulated.ends(chrom) for chrom in SIZES}


def with_pairs(ends, chrom, left, right):
    joined = np.hstack([ends[chrom], [left, right]])
    return ends | {chrom: joined[:, np.lexsort(joined[::-1])]}


@pytest.mark.parametrize(("pairs", "libraries"), [(2_000, 20), (200_000, 3)], ids=["shallow", "deep"])
def test_libraries_without_loops_give_calls_no_more_often_than_the_fdr(pairs, libraries):
    with_calls = sum(len(called(simulate(seed, pairs, share_in_peaks=0.7)[1])) > 0 for seed in range(libraries))
    assert with_calls <= 0.05 * libraries


def test_domains_are_not_loops():
    assert called(simulate(0, 200_000, domain_contrast=3)[1]).empty


def test_two_broad_regions_in_touch_are_not_loops():
    rng = np.random.default_rng(0)
    background, patch = np.sort(rng.integers(0, 1_000_000, (2, 200_000)), axis=0), rng.integers(0, 100_000, (2, 25_000))
    assert called(with_pairs({"chr1": background}, "chr1", patch[0] + 200_000, patch[1] + 600_000)).empty


@pytest.mark.parametrize(("pairs", "pairs_a_loop"), [(5_000, 12), (200_000, 60)], ids=["shallow", "deep"])
def test_most_planted_loops_are_found_once_and_within_the_fdr(pairs, pairs_a_loop):
    simulated, ends = simulate(1, pairs, loops=60, pairs_a_loop=pairs_a_loop)
    overlaps = simulated.overlaps(called(ends))
    assert overlaps.any(axis=0).mean() >= 0.7
    assert (~overlaps.any(axis=1)).mean() <= 0.05
    assert overlaps.sum(axis=0).max() == 1


def test_a_loop_away_from_any_peak_has_its_own_pairs_and_ends_with_the_chromosome():
    ends = with_pairs(simulate(2, 3_000)[1], "chr2", range(2_000_000, 2_001_000, 100), range(2_999_150, 3_000_100, 100))
    loops = called(ends)
    assert loops.columns.tolist() == COLUMNS
    assert loops[COLUMNS[:6]].to_numpy().tolist() == [["chr2", 2_000_000, 2_001_000, 2_999_000, 3_000_100, 10]]
    assert loops["p"][0] == pytest.approx(
        poisson.sf(8, 1.2 * loops["expected"][0]), rel=1e-6, abs=0
    )  # nine besides the centre


def test_a_pile_of_pairs_within_one_anchor_is_no_loop():
    _, ends = simulate(2, 3_000)
    assert called(with_pairs(ends, "chr1", range(5000, 5400), range(7000, 7400)), max_fdr=1).empty


@pytest.mark.parametrize("ends", [([100], [90_000]), ([0, 1, 2], [50_000, 50_001, 50_002])])
def test_a_handful_of_pairs_gives_an_empty_table(ends):
    loops = called({"chr1": ends})
    assert loops.empty
    assert loops.columns.tolist() == COLUMNS


def test_the_rates_count_every_pair_as_a_test():
    p = 10 ** np.random.default_rng(0).uniform(-8, -1, 50)
    assert false_discovery_rates(p, 1000) == pytest.approx(false_discovery_control(np.r_[p, np.ones(950)])[:50])
