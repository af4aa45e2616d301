import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from motif_study import LENGTH, MOTIF, WEAK_MOTIF, planted_sites, write_motif_study
from sequences import best_by_hand

from loopscope.core import api
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants import what_if as what_if_module
from loopscope.core.analyses.variants.edits import Edit, Motif
from loopscope.core.analyses.variants.trials import Trial
from loopscope.core.analyses.variants.what_if import WhatIf
from loopscope.core.features.motifs import ctcf_matrix
from loopscope.core.genome.locus import Locus
from loopscope.core.pairs.candidates import Candidates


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


START, END, NEW_BASES = 420_000, 640_000, 120_000
WHOLE = Locus("chr1", 0, LENGTH)
SITES = planted_sites().assign(origin=lambda sites: sites["at"])
INSIDE = SITES["at"].between(START, END - 1)
# Signals are ranked over all sites, so chr2 gives up the copies of a duplication and takes in what is deleted.
SPARE = SITES[INSIDE].assign(chrom="chr2")


@pytest.fixture(scope="module")
def what_if(tmp_path_factory):
    study = write_motif_study(tmp_path_factory.mktemp("study"), pd.concat([SITES, SPARE]))
    return WhatIf(study, default_prediction(study, "A"))


def moved(sites, by):
    return sites.assign(at=sites["at"] + by)


def rebuilt_scores(folder, sites):
    """From peak files and a genome that are written anew, by the sites' places in the reference."""
    study = write_motif_study(folder, sites)
    pairs = study.run(Candidates("A")).pairs.assign(score=study.run(default_prediction(study, "A")).scores["score"])
    pairs, origin = pairs[pairs["chrom"] == "chr1"], sites[sites["chrom"] == "chr1"].set_index("at")["origin"]
    left, right = np.sort([origin[pairs["left"]], origin[pairs["right"]]], axis=0)
    return pairs.assign(left=left, right=right).query("left != right").groupby(["left", "right"])["score"].max()


BEFORE, REGION, BEYOND = SITES[SITES["at"] < START], SITES[INSIDE], SITES[SITES["at"] >= END]
REARRANGED = {
    "cut": [moved(BEYOND, START - END), SPARE, moved(SPARE, END - START)],
    "invert": [REGION.assign(at=START + END - 1 - REGION["at"], forward=~REGION["forward"]), BEYOND, SPARE],
    "duplicate": [REGION, moved(REGION, END - START), moved(BEYOND, END - START)],
    "insert": [REGION, moved(BEYOND, NEW_BASES), SPARE],
}


@pytest.mark.parametrize("action", REARRANGED)
def test_a_rearrangement_scores_as_a_study_of_the_rearranged_files(what_if, action, tmp_path):
    expected = rebuilt_scores(tmp_path, pd.concat([BEFORE, *REARRANGED[action]]))
    found = what_if.compare([Edit(action, "chr1", START, END, bases=NEW_BASES)], WHOLE).set_index(["left", "right"])
    assert found["change"].abs().max() > 1e-3  # or the comparison below would show nothing
    assert found["after"][found["after"] > 0].to_dict() == pytest.approx(expected.to_dict(), abs=1e-5)


@pytest.mark.parametrize("factor", [0.3, 3])
def test_changed_binding_scores_nearly_as_a_study_with_that_peak(what_if, factor, tmp_path):
    """Only nearly, since the other sites keep their ranks and the mean height stays."""
    site = SITES[SITES["motif"] != WEAK_MOTIF].sort_values("RAD21").iloc[22]
    changed = SITES.copy()
    changed.loc[site.name, ["RAD21", "CTCF"]] *= factor
    expected = rebuilt_scores(tmp_path, pd.concat([changed, SPARE]))
    found = what_if.compare([Edit("scale", "chr1", site["at"], site["at"] + 1, factor)], WHOLE)
    found["rebuilt"] = expected.to_numpy() - found["before"]
    own = found[(found["left"] == site["at"]) | (found["right"] == site["at"])]
    assert np.sign(own["change"].sum()) == np.sign(np.log(factor))
    assert own["change"].sum() == pytest.approx(own["rebuilt"].sum(), rel=0.25)


@settings(max_examples=10)
@given(st.integers(0, LENGTH), st.integers(1, LENGTH))
def test_an_inversion_twice_changes_nothing(what_if, start, width):
    inversion = Edit("invert", "chr1", start, start + width)
    assert what_if.compare([inversion, inversion], WHOLE)["change"].abs().max() < 1e-6


def test_edits_of_a_site_that_cancel_change_nothing(what_if):
    place = "chr1", int(SITES["at"][21]), int(SITES["at"][21]) + 1
    turned = Edit("scale", *place, 1, Motif(20, not SITES["forward"][21]))
    for edits in ([Edit("weaken", *place), Edit("scale", *place, 4)], [Edit("scale", *place, 1 + 1e-12)]):
        assert what_if.compare(edits, WHOLE)["change"].abs().max() < 1e-6
    assert what_if.compare([turned], WHOLE)["change"].abs().max() > 0.05


def test_an_edit_gives_a_motif_on_the_scale_of_the_landscape(what_if):
    site = SITES[SITES["motif"] == MOTIF].nlargest(1, "RAD21").iloc[0]
    bits = best_by_hand(MOTIF, ctcf_matrix())[0]
    same = Edit("scale", "chr1", site["at"], site["at"] + 1, 1, Motif(bits, site["forward"]))
    assert what_if.compare([same], WHOLE)["change"].abs().max() < 1e-6


def test_many_trials_give_the_numbers_of_one_after_another(what_if, monkeypatch):
    monkeypatch.setattr(what_if_module, "_SITES_A_BATCH", 120)
    actions = ["delete", "duplicate", "scale", "invert", "insert", "cut", "flip"]
    trials = [
        Trial([Edit(action, chrom, at, at + 30_000, 2.0, bases=9000)], Locus(chrom, at - 20_000, at + 40_000))
        for action, at in zip(actions, SITES["at"][::-7].tolist(), strict=False)
        for chrom in ("chr1", "chr2", "chr3")
    ]
    tables = list(what_if.compare_each(trials))
    assert len(tables) > 3
    together = pd.concat(tables)
    for number, trial in enumerate(trials):
        alone = what_if.compare(*trial)
        own = together[together["trial"] == number][alone.columns].reset_index(drop=True)
        pd.testing.assert_frame_equal(own, alone, atol=1e-9, rtol=0)
