import numpy as np
import pytest

from loopscope.core import api
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants.edits import Edit
from loopscope.core.analyses.variants.what_if import WhatIf
from loopscope.core.genome.locus import Locus


@pytest.fixture(scope="module")
def task(simulated):
    return default_prediction(simulated, "SimA")


@pytest.fixture(scope="module")
def scored(simulated):
    return api.predict(simulated, "SimA")


def test_deleting_an_anchor_removes_its_loop_and_strengthens_those_passing_over(simulated, task, scored):
    what_if, gains = WhatIf(simulated, task), []
    for chrom, left, right, score in (
        scored.query("label").nlargest(20, "score")[["chrom", "left", "right", "score"]].to_numpy()
    ):
        changes = what_if.compare([Edit("delete", chrom, right, right + 1)], Locus(chrom, left, right + 1))
        own = changes.query("left == @left and right == @right").iloc[0]
        assert (own["before"], own["after"]) == (pytest.approx(score, abs=1e-4), 0)
        gains.append(changes.query("left == @left and right > @right")["change"].sum())
    assert np.mean(np.array(gains) > 0) >= 0.7
    assert np.mean(gains) > 0.03


def test_flipping_weakening_and_cutting(simulated, task, scored):
    what_if = WhatIf(simulated, task)
    chrom, left, right = (
        scored.query("label and right - left > 60000").nlargest(1, "score")[["chrom", "left", "right"]].iloc[0]
    )
    locus, flip = Locus(chrom, left, right), Edit("flip", chrom, right, right + 1)
    for edit_ in (flip, Edit("weaken", chrom, right, right + 1)):
        assert what_if.compare([edit_], locus).query("left == @left and right == @right")["change"].item() < -0.05
    assert what_if.compare([flip, flip], locus)["change"].abs().max() < 1e-4
    cut = what_if.compare([Edit("cut", chrom, left + 1, right + 1)], locus)
    assert not cut.query("@left < right <= @right")["after"].any()
    assert cut.query("before == 0")["after"].any()  # pairs that were too far apart come within reach
