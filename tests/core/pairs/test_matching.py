import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.matching import matching

TOY = Assembly("toy", {"chr1": 10**6, "chr2": 10**6})


@given(st.lists(st.tuples(*[st.integers(0, 12).map(lambda n: n * 1000)] * 2), min_size=2, max_size=12))
def test_matching_allows_a_gap_of_2_kb_at_both_anchors(starts):
    loops = pd.DataFrame(
        [("chr1", a, a + 1000, b + 50_000, b + 51_000) for a, b in starts],
        columns=["chrom", "start1", "end1", "start2", "end2"],
    )
    expected = {
        (i, j)
        for i, p in enumerate(starts)
        for j, q in enumerate(starts)
        if max(abs(p[0] - q[0]), abs(p[1] - q[1])) <= 3000
    }
    assert set(zip(*matching(loops, loops, TOY), strict=True)) == expected
