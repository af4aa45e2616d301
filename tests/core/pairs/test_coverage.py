"""Loops that were called on some chromosomes only, through every analysis."""

import pytest
from dotted import add_map
from planted import SIZES, add_expression, edit, keep_loops, write_planted
from sklearn import metrics as reference

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.differences.tasks import Differences
from loopscope.core.analyses.expression.fits import ExpressionFit, LevelTrees
from loopscope.core.analyses.prediction.calls import per_chromosome, precision_and_recall
from loopscope.core.analyses.prediction.model import PairTrees
from loopscope.core.analyses.prediction.quality import Quality
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.registry import ANALYSES
from loopscope.core.learning.evaluation import difference
from loopscope.core.learning.splits import assign_folds
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.sample import Sample

ASSAYED = ["chr1", "chr3", "chr5"]


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    for trees in (PairTrees, LevelTrees):
        monkeypatch.setitem(trees.defaults, "n_estimators", 15)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """`A` is `Whole` with the loops of three chromosomes, and one stray loop on a fourth."""
    folder = write_planted(tmp_path_factory.mktemp("partial"), A={}, Whole={"seed": 0})
    stray = keep_loops(add_expression(folder, A=["H3K4me3"]), "A", ASSAYED)[0]
    with (folder / "A.bedpe").open("a") as loops:
        loops.write(stray)
    return api.Study(folder)


def test_the_report_names_the_chromosomes_and_counts_the_stray_loop(study):
    candidates = study.run(Candidates("A"))
    assert candidates.chromosomes() == ASSAYED
    assert candidates.report.dropped == {"on chromosomes with almost no other loop": 1}
    unknown = (~candidates.pairs["chrom"].isin(ASSAYED)).sum()
    assert f"called on chr1, chr3, chr5. The {unknown:,} pairs on chr2, chr4, chr6 are" in str(candidates.report)
    assert "Loops were called on" not in str(study.run(Candidates("Whole")).report)


@pytest.mark.parametrize("negatives", ["distance", "strength", "rewired"])
def test_the_sample_lies_where_loops_were_called(study, negatives):
    assert set(study.run(Sample("A", negatives)).pairs["chrom"]) == set(ASSAYED)


def test_three_chromosomes_score_as_six_do(study):
    part, whole = study.run(Fit("A")), study.run(Fit("Whole"))
    folds = part.scores[["chrom", "fold"]].drop_duplicates().to_numpy().tolist()
    assert folds == [["chr1", 0], ["chr3", 1], ["chr5", 2]]
    assert part.chromosomes == 3
    assert part.summary["f1"] == pytest.approx(whole.summary["f1"], abs=0.03)


def test_no_genome_wide_trees_train_on_an_unassayed_or_scored_chromosome(study, monkeypatch):
    task, trained_on, fit = default_prediction(study, "A").model, [], PairTrees.fit
    chroms = task.examples(study).chroms

    def watched(trees, data, rows):
        assert len(data.targets) == len(chroms)
        trained_on.append(set(chroms[rows]))
        return fit(trees, data, rows)

    with monkeypatch.context() as patch:
        patch.setattr(PairTrees, "fit", watched)
        parts = dict(task.compute(study))
    assert sorted(map(sorted, trained_on)) == [[chrom] for chrom in ASSAYED]
    assert parts["fold_of"] == {"chr1": 0, "chr3": 1, "chr5": 2}
    assert parts["folds"]["1"]["trees"] == ["trees0-1", "trees1-2"]


def test_quality_counts_only_assayed_chromosomes(study):
    task, pairs = default_prediction(study, "A"), study.run(Candidates("A")).pairs
    quality, known = study.run(Quality(task)), pairs["chrom"].isin(ASSAYED)
    expected = reference.average_precision_score(pairs["label"][known], study.run(task).scores["score"][known])
    assert quality.average_precisions()["score"] == pytest.approx(expected)
    assert quality.calibration["pairs"].sum() == known.sum()


def test_predictions_cover_all_chromosomes_and_are_judged_on_the_assayed(study):
    study.run(default_prediction(study, "A"))
    scored = api.predict(study, "A", precision=0.15, jobs=1)
    calls = scored["called"].to_numpy()
    table = per_chromosome(scored, calls).set_index("chrom")
    assert (table["calls"] > 0).all()
    assert table["observed"].drop(ASSAYED).tolist() == ["not called"] * 3
    assert table["observed"][ASSAYED].sum() == scored["label"].sum()
    known = scored[scored["chrom"].isin(ASSAYED)]
    expected = [score(known["label"], known["called"]) for score in (reference.precision_score, reference.recall_score)]
    assert precision_and_recall(scored, calls) == pytest.approx(expected)


def test_loops_where_the_other_line_was_not_assayed_are_no_differences(study):
    differences = study.run(Differences(("A", "Whole"), predicted=False))
    assert differences.uncompared == ["chr2", "chr4", "chr6"]
    assert set(differences.pairs["chrom"]) == set(ASSAYED)
    assert differences.pairs["shared"].all()


def test_only_the_expression_models_with_loops_keep_to_assayed_chromosomes(study):
    loops, control, plain = (study.run(ExpressionFit("A", model)) for model in ("loops", "loops-control", "xgboost"))
    assert set(loops.genes["chrom"]) == set(control.genes["chrom"]) == set(ASSAYED)
    assert set(plain.genes["chrom"]) == set(SIZES)
    assert difference(loops, control, "pearson").verdict == "within noise"


def two_lines(folder, chroms):
    add_expression(write_planted(folder, A={}, B={}), A=["H3K4me3"], B=["H3K4me3"])
    edit(folder, "[algorithms.rf]", "[algorithms.xgboost]\nn_estimators = 10\n[algorithms.rf]")
    for cell in "AB":
        keep_loops(folder, cell, chroms)
    return folder


def run_analysis(study, name):
    for task in api.Plan((), ["A"], ["all"], ["xgboost"], importance=False, extras=[name]).tasks(study):
        study.run(task)
    return ANALYSES[name].table(study)


@pytest.fixture(scope="module")
def one_fold(tmp_path_factory):
    """Four long scaffolds take a fold each, which leaves all else in the fifth fold of the whole assembly."""
    folder = two_lines(tmp_path_factory.mktemp("one_fold"), ASSAYED)
    with (folder / "toy.chrom.sizes").open("a") as sizes:
        sizes.writelines(f"chr{number}\t50000000\n" for number in range(7, 11))
    study = api.Study(add_map(folder, "A"), threads=1)
    assert len({assign_folds(study.assembly.chromosomes, study.assembly)[chrom] for chrom in ASSAYED}) == 1
    return study


@pytest.mark.parametrize("name", [name for name in ANALYSES if name != "sequence"])  # its folds follow the genome
def test_three_chromosomes_are_enough_for_every_analysis(one_fold, name):
    table = run_analysis(one_fold, name)
    assert len(table)
    assert table.filter(regex="_(low|high)$|^average_precision$|^drop$").notna().all(axis=None)


def test_two_chromosomes_give_a_result_or_say_what_is_needed(tmp_path):
    study = api.Study(two_lines(tmp_path, ["chr1", "chr2"]), threads=1)
    for name in ("selection", "transfer", "permutation", "differences"):
        assert len(run_analysis(study, name))
    assert study.run(ExpressionFit("A", "loops")).summary["genes"] == 140
    with pytest.raises(api.InputError, match="at least three chromosomes, and they lie on chr1, chr2"):
        study.run(default_prediction(study, "A"))


def test_one_chromosome_names_the_way_out(planted):
    keep_loops(planted, "A", ["chr2"])
    study = api.Study(planted)
    with pytest.raises(api.InputError, match=r"all of it lies on chr2.*--protocol paper"):
        study.run(Fit("A"))
    assert study.run(Fit("A", algorithm="dt", protocol="paper")).chromosomes == 1
