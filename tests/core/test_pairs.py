"""Sites, snapping, candidates and the balanced sample."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.baselines import Baseline
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.transfer.fits import routes
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io import limits
from loopscope.core.pairs.agreement import Agreement
from loopscope.core.pairs.candidates import Candidates, all_pairs
from loopscope.core.pairs.loops import Loops
from loopscope.core.pairs.matching import matching
from loopscope.core.pairs.sample import Sample
from loopscope.core.pairs.sites import Sites, thin
from loopscope.core.pairs.snapping import snap

TOY = Assembly("toy", {"chr1": 10**6, "chr2": 10**6})
SUMMITS = st.lists(
    st.tuples(st.sampled_from(list(TOY.sizes)), st.integers(0, 60).map(lambda n: n * 500)), min_size=1, max_size=30
)


@given(SUMMITS, st.randoms())
def test_sites_and_candidates_equal_brute_force(summits, random):
    heights = random.sample(range(1, 100), len(summits))
    kept = []
    for _, (chrom, at) in sorted(zip(heights, summits, strict=True), reverse=True):
        kept += [(chrom, at)] * all(c != chrom or abs(a - at) > 2000 for c, a in kept)
    blacklist = pd.DataFrame({"chrom": ["chr1"], "start": [5000], "end": [9000]})
    sites = thin(pd.DataFrame(summits, columns=["chrom", "summit"]).assign(value=heights), TOY, blacklist)
    assert list(map(tuple, sites[["chrom", "position"]].to_numpy())) == sorted(kept)
    usable = [(c, at) for c, at in sorted(kept) if not (c == "chr1" and 5000 <= at < 9000)]
    expected = [[c, a, b] for (c, a), (d, b) in combinations(usable, 2) if c == d and 5000 <= b - a <= 12_000]
    assert all_pairs(sites, TOY, 5000, 12_000)[["chrom", "left", "right"]].to_numpy().tolist() == expected


def test_snapping_takes_the_strongest_site_within_2_kb():
    axis, strength = np.array([7999, 8000, 10_500, 12_999, 13_000]), np.array([99, 5, 1, 6, 99])
    assert snap(np.array([10_000, 50_000]), np.array([11_000, 51_000]), axis, strength).tolist() == [3, -1]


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


def test_replicates_and_their_agreement(planted):
    lines = (planted / "A.bedpe").read_text().splitlines(keepends=True)
    (planted / "one.bedpe").write_text("".join(lines[:120]))
    (planted / "two.bedpe").write_text("".join(lines[80:180]))
    edit(planted, '"A.bedpe"', '["one.bedpe", "two.bedpe"]')
    study = api.Study(planted)
    assert len(study.run(Loops("A"))["loops"]) == 40
    assert study.run(Agreement("A"))["pairs"].iloc[0, 2:].tolist() == [120, 100, 40, 40 / 180, 300]
    assert study.run(Candidates("A"))["pairs"]["near_call"].sum() == 180  # unconfirmed calls are no negatives either
    edit(planted, '"two.bedpe"]', '"two.bedpe"]\ncombine = "union"')
    assert len(study.current().run(Loops("A"))["loops"]) == 180


def test_sample_is_balanced_matched_and_capped(planted):
    edit(planted, "[algorithms.rf]", "[settings]\nmax_loops = 200\n[algorithms.rf]")
    study = api.Study(planted)
    pairs = study.run(Sample("A"))["pairs"]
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
        study.run(Baseline("A", "strength", negatives=kind))["summary"]["auroc"] for kind in ("distance", "strength")
    )
    assert easy > 0.85
    assert hard < 0.6


def test_rewiring_removes_a_planted_anchor_effect(tmp_path):
    def sparse(sites, left, right, rng):
        return sites["marked"].to_numpy()[left] & (rng.random(len(left)) < 0.25)

    study = api.Study(write_planted(tmp_path, A={"rule": sparse, "sites_a_chromosome": 100}))
    pairs = study.run(Sample("A", "rewired"))["pairs"]
    loops = study.run(Candidates("A"))["pairs"].query("label")
    assert pairs["left_site"].isin(loops["left_site"]).all() and pairs["right_site"].isin(loops["right_site"]).all()
    assert study.run(Fit("A"))["summary"]["auroc"] > 0.85
    assert study.run(Fit("A", negatives="rewired"))["summary"]["auroc"] < 0.6


def test_without_peaks_the_sites_are_the_anchors_and_say_so(planted):
    edit(planted, 'RAD21 = "A_RAD21.narrowPeak"\n', "")
    study = api.Study(planted)
    assert study.run(Sites("A"))["sites"]["strength"].nunique() == 1
    api.build(study, api.Plan(subsets=["all"], algorithms=["dt"], importance=False))
    table = api.metrics(study)
    assert "dt" in set(table["algorithm"])
    assert "strength" not in set(table["algorithm"])
    assert set(table["task"]) == {"re-pairing known anchors"}
    assert routes(study) == []
    with pytest.raises(api.InputError, match="give the labels away"):
        api.predict(study, "A")


def test_shifted_loops_fail_the_assembly_check_unless_overridden(planted):
    loops = pd.read_csv(planted / "A.bedpe", sep="\t", header=None)
    loops[[1, 2, 4, 5]] += np.random.default_rng(0).integers(20_000, 90_000, (len(loops), 1)) * (
        loops.index.to_numpy()[:, None] > 5
    )
    loops.to_csv(planted / "A.bedpe", sep="\t", header=False, index=False)
    with pytest.raises(api.InputError, match=r"does not fit assembly.*moved by 1 Mb.*liftover"):
        api.build(planted, api.Plan(subsets=["all"], algorithms=["dt"], importance=False))
    assert not list(planted.glob("*.loopscope/results/Fit"))
    edit(planted, "[algorithms.rf]", "[settings]\ncheck_assembly = false\n[algorithms.rf]")
    assert api.Study(planted).run(Candidates("A"))["pairs"]["label"].any()


def test_too_many_candidates_are_refused(planted, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CANDIDATES", 100)
    with pytest.raises(api.InputError, match="the limit is 100"):
        api.Study(planted).run(Candidates("A"))


def test_real_loops_pass_the_assembly_check_and_hg38_ones_fail(real, tmp_path):
    for path in sorted((real / "loops").glob("*/*")):
        cell = path.parent.name
        (tmp_path / "study.toml").write_text(
            f'assembly = "hg19"\n[cell_lines.C]\nloops = "{path}"\n'
            f'tracks.RAD21 = "{real}/peaks/{cell}/RAD21.narrowPeak.gz"\n'
        )
        errors = [finding.error for finding in api.check(tmp_path) if finding.error]
        assert ["does not fit assembly hg19" in error for error in errors] == [True] * ("hg38" in path.name), path.name
