import numpy as np
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.baselines import Baseline
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.sample import Sample


def test_sample_is_balanced_matched_and_capped(planted):
    edit(planted, "[algorithms.rf]", "[settings]\nmax_loops = 200\n[algorithms.rf]")
    study = api.Study(planted)
    pairs = study.run(Sample("A")).pairs
    assert pairs["label"].value_counts().tolist() == [200, 200]
    assert pairs["candidate"].is_unique
    spans = [np.sort(own["right"] - own["left"]) for _, own in pairs.groupby("label")]
    bounds = np.quantile(spans[1], np.linspace(0, 1, 41))
    assert np.histogram(spans[0], bounds)[0].tolist() == np.histogram(spans[1], bounds)[0].tolist()


def test_strength_matching_removes_a_planted_strength_effect(tmp_path):
    def strong(sites, left, right, rng):
        strength = sites["strength"].to_numpy()
        return (np.minimum(strength[left], strength[right]) > 30) & (rng.random(len(left)) < 0.2)

    study = api.Study(write_planted(tmp_path, A={"rule": strong, "sites_a_chromosome": 100}))
    easy, hard = (
        study.run(Baseline("A", "strength", negatives=kind)).summary["auroc"] for kind in ("distance", "strength")
    )
    assert easy > 0.85
    assert hard < 0.6


def test_rewiring_removes_a_planted_anchor_effect(tmp_path):
    def sparse(sites, left, right, rng):
        return sites["marked"].to_numpy()[left] & (rng.random(len(left)) < 0.25)

    study = api.Study(write_planted(tmp_path, A={"rule": sparse, "sites_a_chromosome": 100}))
    pairs = study.run(Sample("A", "rewired")).pairs
    loops = study.run(Candidates("A")).pairs.query("label")
    assert pairs["left_site"].isin(loops["left_site"]).all() and pairs["right_site"].isin(loops["right_site"]).all()
    assert study.run(Fit("A")).summary["auroc"] > 0.85
    assert study.run(Fit("A", negatives="rewired")).summary["auroc"] < 0.6
