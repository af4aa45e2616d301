import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.calling.replicates import in_words, replicate_agreement

ASSEMBLY = Assembly("toy", {"chr1": 10**8})


def compare(first, second, fdr):
    def loops(numbers):
        start = np.array(numbers, dtype=int) * 20_000
        edges = {"start1": start, "end1": start + 500, "start2": start + 90_000, "end2": start + 90_500}
        return pd.DataFrame({"chrom": "chr1", **edges})

    return replicate_agreement(["a", "b"], [loops(first), loops(second)], ASSEMBLY, fdr)


def test_two_thousands_that_share_900_suggest_about_1100():
    row = compare(range(1000), range(100, 1100), fdr=0).iloc[0]
    totals = np.arange(1100, 1200)
    assert int(row["estimated_true_total"]) == totals[hypergeom.logpmf(900, totals, 1000, 1000).argmax()] == 1111
    assert row["jaccard"] == pytest.approx(900 / 1100)


@pytest.mark.parametrize(("fdr", "total"), [(0.05, 950 * 950 / 900), (0.2, 900)])
def test_false_calls_lower_the_total_down_to_the_shared_loops(fdr, total):
    row = compare(range(1000), range(100, 1100), fdr).iloc[0]
    assert (row["estimated_true_total"], row["estimated_total"]) == pytest.approx((total, 10**6 / 900))


@pytest.mark.parametrize("second", [range(5, 8), []], ids=["other loops", "no loops"])
def test_without_a_shared_loop_there_is_no_estimate(second):
    (line,) = in_words(compare(range(5), second, 0.05))
    assert f"give 5 and {len(second)} loops, and share 0" in line and "cannot be estimated" in line
