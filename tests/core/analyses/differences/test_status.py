import numpy as np
import pandas as pd
import pytest

from loopscope.core.analyses.differences.status import predicted_status, scored_in_format_1
from loopscope.core.analyses.prediction.calls import CallRule

HALF = CallRule.asked(None, 0.5)


@pytest.mark.parametrize(
    ("before", "after", "flags", "status"),
    [
        (0.9, 0.8, {}, ["kept"]),
        (0.52, 0.48, {}, ["kept"]),
        (0.6, 0.3, {}, ["lost"]),
        (0.3, 0.6, {}, ["gained"]),
        (0.6, 0.3, {"firm": False}, ["unclear"]),
        (0.9, 0.8, {"seen_b": False}, ["unclear"]),
        (0.9, 0.1, {"seen_b": False}, ["lost"]),
        (0.9, 0.1, {"seen_a": False}, []),
        (0.4, 0.01, {}, []),
    ],
)
def test_only_a_firm_fall_below_the_threshold_loses_a_loop(before, after, flags, status):
    scores = {"score_a": before, "precision_a": before, "score_b": after, "precision_b": after}
    row = {"chrom": "chr1", "left": 1, "right": 2, "reason": "Why", "seen_a": True, "seen_b": True, "firm": True}
    assert predicted_status(pd.DataFrame([row | scores | flags]), HALF)["status"].tolist() == status


def test_a_result_of_the_first_release_lists_each_loop_once(hg19):
    lefts, own, other = [10_000, 50_000, 10_020, 90_000], [0.9, 0.8, 0.7, 0.6], [0.7, np.nan, 0.9, 0.1]
    pairs = pd.DataFrame({"chrom": "chr1", "left": lefts, "right": 300_000, "cell": list("AABB"), "reason": "Why"})
    pairs = pairs.assign(score=own, precision=own, other_score=other, other_precision=other)
    loops = predicted_status(scored_in_format_1(pairs, "A", hg19), HALF)
    expected = [[0.9, 0.7, "kept"], [0.8, 0, "lost"], [0.1, 0.6, "gained"]]
    assert loops[["score_a", "score_b", "status"]].values.tolist() == expected
