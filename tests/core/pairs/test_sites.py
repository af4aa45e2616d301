from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.transfer.fits import sources_for
from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.candidates import all_pairs
from loopscope.core.pairs.sites import Sites, thin

TOY = Assembly("toy", {"chr1": 10**6, "chr2": 10**6})


SUMMITS = st.lists(
    st.tuples(st.sampled_from(list(TOY.sizes)), st.integers(0, 60).map(lambda n: n * 500)), min_size=1, max_size=30
)


@given(SUMMITS, st.randoms())
def test_sites_and_candidates_equal_brute_force(summits, random):
    heights = random.sample(range(1, 100), len(summits))
    kept = []
    for _, (chrom, at) in sorted(zip(heights, summits, strict=True), reverse=True):
        if all(c != chrom or abs(a - at) > 2000 for c, a in kept):
            kept.append((chrom, at))
    blacklist = pd.DataFrame({"chrom": ["chr1"], "start": [5000], "end": [9000]})
    sites = thin(pd.DataFrame(summits, columns=["chrom", "summit"]).assign(value=heights), TOY, blacklist)
    assert list(map(tuple, sites[["chrom", "position"]].to_numpy())) == sorted(kept)
    usable = [(c, at) for c, at in sorted(kept) if not (c == "chr1" and 5000 <= at < 9000)]
    expected = [[c, a, b] for (c, a), (d, b) in combinations(usable, 2) if c == d and 5000 <= b - a <= 12_000]
    assert all_pairs(sites, TOY, 5000, 12_000)[["chrom", "left", "right"]].to_numpy().tolist() == expected


def test_without_peaks_the_sites_are_the_anchors_and_say_so(planted):
    edit(planted, 'RAD21 = "A_RAD21.narrowPeak"\n', "")
    study = api.Study(planted)
    assert study.run(Sites("A")).sites["strength"].nunique() == 1
    api.build(study, api.Plan(subsets=["all"], algorithms=["dt"], importance=False))
    table = api.metrics(study)
    assert "dt" in set(table["algorithm"])
    assert "strength" not in set(table["algorithm"])
    assert set(table["task"]) == {"re-pairing known anchors"}
    assert sources_for(study, "A") == []
    with pytest.raises(api.InputError, match="give the labels away"):
        api.predict(study, "A")
