import numpy as np
import pandas as pd
import pytest
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.differences.reasons import REASONS, anchor_signals, with_reasons
from loopscope.core.analyses.differences.tasks import Differences, loops_at
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.loops import Loops
from loopscope.core.pairs.sites import Sites

HEIGHTS = {100_000: 10, 150_000: 10, 200_000: 10} | {10**6 + 5000 * place: 10 for place in range(200)}


def sites_of(heights):
    places = sorted(place for place, height in heights.items() if height)
    return pd.DataFrame({"chrom": "chr1", "position": places, "strength": [heights[place] for place in places]})


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, "Sites about as good"),
        ({100_000: 6}, "Sites about as good"),
        ({100_000: 3, 200_000: 40}, "Sites about as good"),
        ({100_000: 0, 102_000: 10}, "Sites about as good"),
        ({100_000: 0, 102_001: 10}, "No site at the left anchor"),
        ({200_000: 0}, "No site at the right anchor"),
        ({100_000: 0, 200_000: 0}, "No site at either anchor"),
        ({100_000: 4}, "A weaker left anchor"),
        ({100_000: 7, 200_000: 5}, "A weaker right anchor"),
        ({150_000: 200}, "More blocking between"),
    ],
)
@pytest.mark.parametrize("depth", [1, 50])
def test_a_planted_change_is_named_at_any_depth(hg19, changes, reason, depth):
    loop = pd.DataFrame({"chrom": ["chr1"], "left": 100_000, "right": 200_000, "left_site": 0, "right_site": 2})
    others = sites_of(HEIGHTS | changes).eval("strength = strength * @depth")
    assert with_reasons(loop, sites_of(HEIGHTS), others, hg19)["reason"].item() == reason


def test_real_observed_differences_match_a_search_of_the_other_file(encode):
    task = Differences.between(encode, "K562", "GM12878", predicted=False)
    pairs = encode.run(task)["pairs"]
    for cell, other in (task.cells, task.cells[::-1]):
        own = pairs[pairs["cell"] == cell]
        assert len(own) == encode.run(Candidates(cell))["pairs"]["label"].sum()
        theirs = encode.run(Loops(other))["called"].query("chrom == 'chr8'")
        on_chr8 = own[own["chrom"] == "chr8"]
        near = [
            (on_chr8[[side]].to_numpy() >= theirs[f"start{n}"].to_numpy() - 2001)
            & (on_chr8[[side]].to_numpy() <= theirs[f"end{n}"].to_numpy() + 2000)
            for n, side in ((1, "left"), (2, "right"))
        ]
        assert on_chr8["shared"].tolist() == (near[0] & near[1]).any(axis=1).tolist()
    explained = (pairs["reason"] != REASONS[-1]).groupby(pairs["shared"]).mean()
    assert explained[False] > 2 * explained[True]


def test_a_copy_at_another_depth_differs_nowhere(tmp_path):
    study = api.Study(write_planted(tmp_path, A={}, B={"seed": 0, "depth": 8}))
    for predicted in (False, True):
        loops = loops_at(study.run(Differences(("A", "B"), predicted))["pairs"], 0.1)
        assert len(loops) > 50 and loops["shared"].all() and set(loops["reason"]) == {REASONS[-1]}
    signal = anchor_signals(study, loop := loops.iloc[7], "B", ["RAD21"], study.run)
    sites = study.run(Sites("A"))["sites"]
    ranks = 100 * sites["strength"].rank(pct=True)[sites["chrom"] == loop["chrom"]]
    expected = [ranks[sites["position"] == loop[side]].item() for side in ("left", "left", "right", "right")]
    np.testing.assert_allclose(signal.loc["RAD21"], expected, atol=1)


def test_a_line_without_loops_has_only_predicted_differences(tmp_path):
    edit(write_planted(tmp_path, A={}, B={}), 'loops = "B.bedpe"\n', "")
    with pytest.raises(api.InputError, match="B has no observed loops"):
        api.Study(tmp_path).run(Differences(("A", "B"), False))
