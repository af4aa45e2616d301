import numpy as np
import pytest

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.importance import Importance
from loopscope.core.analyses.balanced.profiles import Profile
from loopscope.core.analyses.balanced.protocols import evaluate
from loopscope.core.learning.algorithms.registry import TREES
from loopscope.core.learning.splits import chromosome_splits
from loopscope.core.pairs.sample import Sample
from loopscope.core.study.examples.simulated import PLANTED


@pytest.mark.parametrize("algorithm", TREES)
def test_simulated_factor_comes_out_at_its_anchor(simulated, algorithm):
    for cell, (factor, side) in PLANTED.items():
        shares = api.importance(simulated, cell, algorithm=algorithm)
        assert shares.to_numpy().sum() == pytest.approx(1)
        track, best = shares.loc[["REST", "YY1"]].stack().idxmax()
        assert track == factor
        assert abs(best - {"left": 499.5, "right": 999.5}[side]) < 2


def test_real_shuffled_labels_give_chance_and_no_anchor_peak(encode):
    fit, pairs = Fit("K562"), encode.run(Sample("K562")).pairs
    shuffled = pairs.assign(label=np.random.default_rng(0).permutation(pairs["label"]))
    parts = evaluate(
        fit.estimator(encode),
        fit.matrix(encode).load(encode),
        shuffled,
        chromosome_splits(pairs["chrom"], encode.assembly),
    )
    assert dict(parts)["summary"]["accuracy"] == pytest.approx(0.5, abs=0.02)
    null = Importance("K562", shuffled=True)
    assert Profile.of(encode, "K562", null.subset, encode.run(null)).by_zone()["At the anchors"] < 0.25
