import numpy as np
import pandas as pd
import pytest
from planted import cli, edit

from loopscope.core import api
from loopscope.core.analyses.prediction import model, training
from loopscope.core.analyses.prediction.features import PairFeatures
from loopscope.core.analyses.prediction.formula import xi_beer
from loopscope.core.analyses.prediction.quality import Quality
from loopscope.core.analyses.prediction.site_tasks import Landscape
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants.edits import Edit
from loopscope.core.analyses.variants.what_if import WhatIf
from loopscope.core.genome.locus import Locus
from loopscope.core.learning.metrics import average_precision
from loopscope.core.pairs.candidates import Candidates


@pytest.fixture(scope="module")
def task(simulated):
    return default_prediction(simulated, "SimA")


@pytest.fixture(scope="module")
def scored(simulated):
    return api.predict(simulated, "SimA")


def test_formula_equals_its_definition(simulated, task):
    sites = simulated.run(task.landscape)["sites"]
    p = sites["strength"] / sites["strength"].mean()
    p, o = p / (p + 8.5), np.sign(sites["motif_forward"] - sites["motif_reverse"])
    left, right = np.array([3, 10, 40]), np.array([4, 16, 49])
    expected = [
        p[a] * p[b] * 3 ** ((o[a] - o[b] - 2) / 2) * np.prod(1 - p[a + 1 : b]) for a, b in zip(left, right, strict=True)
    ]
    np.testing.assert_allclose(xi_beer(sites, left, right), expected)


def test_features_are_the_same_in_a_mirrored_genome(simulated, task):
    sites = simulated.run(task.landscape)["sites"].query("chrom == 'chr1'")
    swapped = {
        f"{kind}_{a}": f"{kind}_{b}"
        for kind in ("motif", "nearby")
        for a, b in (("forward", "reverse"), ("reverse", "forward"))
    }
    mirror = (
        sites[::-1]
        .rename(columns=swapped)
        .assign(position=lambda s: 10**8 - s["position"], lean=lambda s: 1 - s["lean"])
    )
    pairs = simulated.run(Candidates("SimA"))["pairs"].query("chrom == 'chr1'")
    left, right, last, rows = (
        pairs["left_site"].to_numpy(),
        pairs["right_site"].to_numpy(),
        len(sites) - 1,
        np.arange(len(pairs)),
    )
    forward = PairFeatures(sites, left, right, task.model.tracks).matrix(rows)
    np.testing.assert_allclose(
        PairFeatures(mirror, last - right, last - left, task.model.tracks).matrix(rows), forward, rtol=1e-4, atol=1e-6
    )


def test_features_do_not_depend_on_depth(planted):
    before = api.Study(planted).run(Landscape("A", ("RAD21", "REST")))["sites"]
    for path in planted.glob("*.narrowPeak"):
        peaks = pd.read_csv(path, sep="\t", header=None)
        peaks[6] *= 64
        peaks.to_csv(path, sep="\t", header=False, index=False)
    after = api.Study(planted).run(Landscape("A", ("RAD21", "REST")))["sites"]
    pd.testing.assert_frame_equal(after.drop(columns="strength"), before.drop(columns="strength"))


def test_scores_are_calibrated_and_calls_reach_their_precision(simulated, task, scored):
    assert scored["score"].mean() == pytest.approx(scored["label"].mean(), rel=0.15)
    for precision in (0.4, 0.6):
        calls = api.predict(simulated, "SimA", precision=precision).query("called")
        assert calls["label"].mean() == pytest.approx(precision, abs=0.07)
    ours, formula, distance = simulated.run(Quality(task))["summary"]["average_precision"]
    assert ours > formula > distance


def test_a_chromosomes_labels_never_touch_its_own_scores_or_calls(planted, monkeypatch):
    monkeypatch.setattr(training, "TREES", 20)
    study = api.Study(planted)
    before = study.run(default_prediction(study, "A"))["scores"]
    lines = (planted / "A.bedpe").read_text().splitlines(keepends=True)
    (planted / "A.bedpe").write_text(
        "".join(line for n, line in enumerate(lines) if n % 2 or not line.startswith("chr1\t"))
    )
    study = study.current()
    after, own = (
        study.run(default_prediction(study, "A"))["scores"],
        study.run(Candidates("A"))["pairs"]["chrom"] == "chr1",
    )
    pd.testing.assert_frame_equal(after[own], before[own], check_exact=True)
    assert not after[~own].equals(before[~own])


def test_chunks_change_nothing(simulated, task, scored, monkeypatch):
    monkeypatch.setattr(model, "CHUNK_PAIRS", 500)
    np.testing.assert_allclose(dict(task.compute(simulated))["scores"]["score"], scored["score"], rtol=1e-6)


def test_a_cell_line_without_loops_learns_from_the_others(simulated_copy, simulated):
    edit(simulated_copy, 'loops = "SimB/loops.simulated.bedpe"\n', "")
    done = cli("predict", simulated_copy, "--cell-line", "SimB", "--all", "-o", out := simulated_copy / "out.bedpe")
    assert done.returncode == 0 and "chr10" in done.stderr, done.stderr
    written = pd.read_csv(out, sep="\t", header=None, names=["chrom", "left", "a", "b", "right", "c", "name", "score"])
    assert set(written["a"] - written["left"]) == {1} and set(written["name"]) == {"simulated"}
    truth = simulated.run(Candidates("SimB"))["pairs"].astype({"chrom": str}).merge(written, validate="1:1")
    assert len(truth) == len(written)
    assert average_precision(truth["label"].to_numpy(), truth["score"].to_numpy()) > 2 * truth["label"].mean()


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


def test_variants_rank_by_predicted_change(simulated, scored, tmp_path):
    totals = (
        scored.melt(["chrom", "score"], ["left", "right"]).groupby(["chrom", "value"], observed=True)["score"].sum()
    )
    (weak_chrom, weak), (chrom, strong) = totals.idxmin(), totals.idxmax()
    (tmp_path / "v.bed").write_text(
        f"{weak_chrom}\t{weak}\t{weak + 1}\tweak\nchr1\t5\t6\tnowhere\n{chrom}\t{strong + 5}\t{strong + 6}\tstrong\n"
    )
    assert api.rank_variants(simulated, "SimA", tmp_path / "v.bed")["name"].tolist() == ["strong", "weak"]


def test_the_shipped_model_says_what_it_lacks(planted):
    with pytest.raises(api.InputError, match="CTCF is missing"):
        api.predict_from_peaks("hg19", {"RAD21": planted / "A_RAD21.narrowPeak"})
    with pytest.raises(api.InputError, match="needs CTCF peaks"):
        api.predict_from_peaks("hg19", {"RAD21": planted / "A_RAD21.narrowPeak", "ctcf": "signal.bigWig"})


@pytest.mark.parametrize("with_motifs", [True, False])
def test_the_shipped_model_finds_hi_c_loops_that_it_never_saw(real, with_motifs):
    tracks = {name: real / f"peaks/K562/{name}.narrowPeak.gz" for name in ("RAD21", "CTCF")}
    motifs = real / "annotation/CTCF_motifs_JASPAR_MA0139.1.hg19.bed.gz" if with_motifs else None
    pairs = api.predict_from_peaks("hg19", tracks, motifs).astype({"chrom": str})
    assert len(pairs) == pytest.approx(578_855, abs=100)
    loops = api.read_loops(real / "loops/K562/HiCCUPS_Rao2014_with_motifs.txt.gz", "hg19").query("chrom == 'chr1'")
    near = (
        pairs.query("chrom == 'chr1' and called")
        .merge(loops)
        .query("start1 - 5000 <= left < end1 + 5000 and start2 - 5000 <= right < end2 + 5000")
    )
    # Calls are under 2% of the candidates, so chance would find a few percent.
    assert pairs["called"].mean() < 0.02
    assert len(near.drop_duplicates(["start1", "start2"])) > (0.25 if with_motifs else 0.15) * len(loops)
