import numpy as np
import pytest
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.differences.reasons import REASONS, anchor_signals
from loopscope.core.analyses.differences.tasks import Differences
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.loops import Loops
from loopscope.core.pairs.sites import Sites


def test_real_observed_differences_match_a_search_of_the_other_file(encode):
    task = Differences.between(encode, "K562", "GM12878", predicted=False)
    pairs = encode.run(task).pairs
    for cell, other in (task.cells, task.cells[::-1]):
        own = pairs[pairs["cell"] == cell]
        assert len(own) == encode.run(Candidates(cell)).pairs["label"].sum()
        theirs = encode.run(Loops(other)).called.query("chrom == 'chr8'")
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
    loops = study.run(Differences(("A", "B"), predicted=False)).pairs
    assert len(loops) > 50 and loops["shared"].all() and set(loops["reason"]) == {REASONS[-1]}
    signal = anchor_signals(study, loop := loops.iloc[7], ["A", "B"], ["RAD21"], study.run)
    sites = study.run(Sites("A")).sites
    ranks = 100 * sites["strength"].rank(pct=True)[sites["chrom"] == loop["chrom"]]
    expected = [ranks[sites["position"] == loop[side]].item() for side in ("left", "left", "right", "right")]
    np.testing.assert_allclose(signal.loc["RAD21"], expected, atol=1)


def test_a_line_without_loops_has_only_predicted_differences(tmp_path):
    edit(write_planted(tmp_path, A={}, B={}), 'loops = "B.bedpe"\n', "")
    with pytest.raises(api.InputError, match="B has no observed loops"):
        api.Study(tmp_path).run(Differences(("A", "B"), False))
