"""Fits, metrics, importance and transfer on planted signals."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import edit, write_planted
from sklearn import metrics as reference
from sklearn.svm import SVC

from loopscope.core import api
from loopscope.core.analyses.balanced.diagnostics import Unsnapped, random_split_fit, shared_anchors
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.importance import Importance
from loopscope.core.analyses.balanced.permutation import Permutation
from loopscope.core.analyses.balanced.profiles import Profile
from loopscope.core.analyses.balanced.scoring import CandidateScores, explain
from loopscope.core.analyses.balanced.selection import Selection
from loopscope.core.analyses.transfer.fits import Transfer, routes
from loopscope.core.features.matrix import Matrix
from loopscope.core.features.subsets import STANDARD, custom_subset
from loopscope.core.learning.algorithms.base import Training
from loopscope.core.learning.algorithms.registry import ALGORITHMS, TREES, train
from loopscope.core.learning.algorithms.scaled import fit_svm
from loopscope.core.learning.evaluation import difference
from loopscope.core.learning.metrics import bootstrap, chromosome_resamples, metrics
from loopscope.core.learning.splits import chromosome_splits
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.sample import Sample
from loopscope.core.study.examples.simulated import PLANTED


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    lines = {"A": {}, "Deep": {"depth": 40.0}, "Other": {"factor": "YY1"}}
    return api.Study(write_planted(tmp_path_factory.mktemp("planted"), **lines))


def auroc(study, task):
    return study.run(task)["summary"]["auroc"]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8)), max_size=30))
def test_metrics_equal_scikit_learns(rows):
    labels, scores = map(np.array, zip(*[(True, 7), (False, 2), *rows], strict=True))
    found, called = metrics(labels, scores / 8), scores > 4
    expected = {"accuracy": reference.accuracy_score(labels, called), "auroc": reference.roc_auc_score(labels, scores)}
    expected["auprc"] = reference.average_precision_score(labels, scores)
    for prefix, average in (("", "binary"), ("macro_", "macro")):
        values = reference.precision_recall_fscore_support(labels, called, average=average)
        expected |= {prefix + name: value for name, value in zip(("precision", "recall", "f1"), values, strict=False)}
    assert found == pytest.approx(expected)


def test_bootstrap_equals_repeating_whole_chromosomes():
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(
        {
            "chrom": rng.choice(list("abcde"), 200),
            "fold": 0,
            "label": rng.random(200) < 0.5,
            "score": rng.random(200).round(1),
        }
    )
    (block, draws), found = chromosome_resamples(scores["chrom"]), bootstrap(scores)
    for draw in range(5):
        repeated = scores.loc[scores.index.repeat(draws[draw][block].astype(int))]
        expected = metrics(repeated["label"].to_numpy(), repeated["score"].to_numpy())
        assert [found[name][draw] for name in found] == pytest.approx([expected[name] for name in found])


def test_svm_equals_the_stock_one():
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(1400, 6)).astype(np.float32)
    labels = values[:, 0] + rng.normal(0, 0.5, 1400) > 1
    logs = np.log1p(values)
    scaled = (logs - logs[:1200].mean(0)) / logs[:1200].std(0)
    margins = SVC(C=100).fit(scaled[:1200], labels[:1200]).decision_function(scaled[1200:])
    ours = fit_svm(Training(values, labels, np.arange(1200), 0, 2), {"C": 100}).score(values[1200:])
    np.testing.assert_allclose(ours, 1 / (1 + np.exp(-margins)), atol=0.01)


@pytest.mark.parametrize("protocol", ["strict", "paper"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_finds_the_factor_and_nothing_without_it(study, algorithm, protocol):
    near = [(498, 502)]
    assert auroc(study, Fit("A", custom_subset("with", ["REST"], near), algorithm, protocol)) > 0.7
    assert auroc(study, Fit("A", custom_subset("without", ["YY1"], near), algorithm)) < 0.65


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_same_seed_same_numbers_at_any_thread_count(tmp_path, algorithm):
    runs = [
        api.Study(write_planted(tmp_path / str(n)), threads=n).run(Fit("A", algorithm=algorithm))["scores"]
        for n in (1, 2)
    ]
    pd.testing.assert_frame_equal(*runs, check_exact=True)


def test_folds_are_whole_chromosomes_and_test_every_pair_once(study):
    pairs, scores = study.run(Sample("A"))["pairs"], study.run(Fit("A"))["scores"]
    assert scores["candidate"].tolist() == pairs["candidate"].tolist()
    assert scores["fold"].nunique() == 5
    for split in chromosome_splits(pairs["chrom"], study.assembly):
        assert not set(pairs["chrom"][split.train]) & set(pairs["chrom"][split.test])


def test_graded_columns_are_means_of_the_bins_and_stop_at_the_ranges(study):
    ranges = STANDARD["tf-anchors"].ranges
    graded = Matrix(Sample("A"), ("REST",), "graded", ranges)
    assert sum(graded.columns()["stop"] - graded.columns()["first"]) == 200
    pairs, bins = study.run(Sample("A"))["pairs"], Matrix(Sample("A"), ("REST",), "uniform").load(study)
    widths = np.diff(np.outer(pairs["right"] - pairs["left"], np.arange(1501)) * 3 // 1500)
    expected = [np.average(bins[:, a:b], 1, widths[:, a:b]) for a, b in graded.columns()[["first", "stop"]].to_numpy()]
    np.testing.assert_allclose(graded.load(study), np.transpose(expected), rtol=1e-4, atol=1e-6)
    assert Matrix(Sample("A"), ("REST",), "targetfinder").load(study).shape == (len(pairs), 3)


@pytest.mark.parametrize("algorithm", TREES)
def test_simulated_factor_comes_out_at_its_anchor(simulated, algorithm):
    for cell, (factor, side) in PLANTED.items():
        shares = api.importance(simulated, cell, algorithm=algorithm)
        assert shares.to_numpy().sum() == pytest.approx(1)
        track, best = shares.loc[["REST", "YY1"]].stack().idxmax()
        assert track == factor
        assert abs(best - {"left": 499.5, "right": 999.5}[side]) < 2


@pytest.mark.parametrize("algorithm", ["xgboost", "svm"])
def test_permutation_finds_the_planted_block(study, algorithm):
    blocks = study.run(Permutation(Fit("A", STANDARD["tf"], algorithm)))["blocks"].sort_values("drop", ascending=False)
    assert blocks.iloc[0, :2].tolist() == ["REST", "Left anchor"]
    assert blocks["drop"].iloc[0] > 3 * blocks["drop"].iloc[1]


def test_selection_picks_the_planted_track_first(study):
    first = study.run(Selection("A"))["steps"].iloc[0]
    assert (first["track"], first["folds_agreeing"]) == ("REST", 5)


def test_differences_are_paired(study):
    whole, without = study.run(Fit("A")), study.run(Fit("A", STANDARD["architectural"]))
    assert difference(whole, without, "accuracy").low > 0.15
    same = difference(whole, whole, "auroc")
    assert (same.low, same.high, same.beyond_noise) == (0, 0, False)


def test_transfer_follows_the_shared_rule_and_ignores_depth(study):
    assert auroc(study, Transfer(("A",), Fit("Deep"))) > 0.85
    assert auroc(study, Transfer(("A",), Fit("Deep"), scaled=False)) < 0.75
    assert auroc(study, Transfer(("A",), Fit("Other"))) < 0.62
    assert (("A", "Other"), "Deep") in routes(study)
    assert auroc(study, Transfer(("A", "Other"), Fit("Deep"))) > 0.7


def test_transfer_uses_the_protocol_negatives_and_layout_of_its_fit(study):
    everything = study.run(Transfer(("A",), Fit("Deep", protocol="paper")))
    assert everything["summary"]["pairs"] == len(study.run(Sample("Deep"))["pairs"])
    assert len(everything["importance"]) == 3 * 1500 and everything["summary"]["auroc"] > 0.8
    varied = study.run(Transfer(("A",), Fit("Deep", negatives="rewired", layout="targetfinder")))
    assert varied["scores"]["candidate"].tolist() == study.run(Sample("Deep", "rewired"))["pairs"]["candidate"].tolist()
    assert len(varied["importance"]) == 3 * 3


def test_a_planted_leak_passes_the_random_split_and_fails_held_out_chromosomes(tmp_path):
    """Some sites loop for no reason that any track shows, so a model can only learn them by heart."""

    def by_heart(sites, left, right, rng):
        return (rng.random(len(sites)) < 0.03)[left]

    line = {"rule": by_heart, "seed": 5, "sites_a_chromosome": 160}
    study = api.Study(write_planted(tmp_path, A=line, Twin=line))
    assert auroc(study, random_split_fit("A")) > 0.8
    assert auroc(study, Fit("A")) < 0.62
    assert auroc(study, Transfer(("Twin",), Fit("A"))) < 0.62  # the twin's copy of the chromosome is held out too
    shared = shared_anchors(study, study.run(Sample("A"))["pairs"])
    assert (shared["strict"], shared["paper"] > 0.9) == (0, True)


def test_unsnapped_anchors_score_high_for_no_reason(tmp_path):
    study = api.Study(write_planted(tmp_path, A={"rule": lambda sites, left, right, rng: rng.random(len(left)) < 0.15}))
    assert auroc(study, random_split_fit("A")) < 0.62
    assert auroc(study, Unsnapped("A", "outer")) > 0.95


def test_candidate_scores_and_shap_agree_with_the_held_out_scores(study):
    fit, scores = study.run(Fit("A")), study.run(CandidateScores("A"))["scores"]["score"]
    np.testing.assert_allclose(scores[fit["scores"]["candidate"]], fit["scores"]["score"], atol=1e-6)
    why = explain(study, "A", fit, study.run(Candidates("A"))["pairs"].iloc[[77]])
    assert why.score == pytest.approx(scores[77], abs=1e-5)
    for parts in (why.by_bin(), why.by_region()):
        assert why.start + parts.sum() == pytest.approx(why.log_odds, abs=1e-5)


def test_faulty_algorithm_settings_name_the_key(planted):
    edit(planted, "n_estimators = 20", "n_estimators = -3")
    with pytest.raises(api.InputError, match=r"algorithms\.rf.*n_estimators"):
        api.Study(planted).run(Fit("A", algorithm="rf"))


@pytest.mark.parametrize(("cell", "floor"), [("GM12878", 0.77), ("K562", 0.74)])
def test_real_accuracy(encode, cell, floor):
    assert floor <= encode.run(Fit(cell))["summary"]["accuracy"] < 0.9


def test_real_shuffled_labels_give_chance_and_no_anchor_peak(encode):
    fit, pairs = Fit("K562"), encode.run(Sample("K562"))["pairs"]
    shuffled = pairs.assign(label=np.random.default_rng(0).permutation(pairs["label"]))
    parts = fit.learner(encode).evaluate(
        fit.matrix(encode).load(encode), shuffled, chromosome_splits(pairs["chrom"], encode.assembly)
    )
    assert dict(parts)["summary"]["accuracy"] == pytest.approx(0.5, abs=0.02)
    null = Importance("K562", shuffled=True)
    assert Profile.of(null.matrix(encode), encode.run(null)).by_zone()["At the anchors"] < 0.25


def test_xgboost_lets_go_of_the_matrix_without_the_cycle_collector():
    values = np.random.default_rng(0).random((300, 20), dtype=np.float32)
    held = weakref.ref(values)
    gc.disable()
    try:
        train("xgboost", Training(values, values[:, 0] > 0.5, np.arange(300), 0, 1), ALGORITHMS["xgboost"].defaults)
        del values
        assert held() is None
    finally:
        gc.enable()
