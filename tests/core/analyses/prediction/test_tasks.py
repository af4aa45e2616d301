import numpy as np
import pandas as pd
import pytest
from planted import cli, edit, write_planted
from sklearn.metrics import average_precision_score

from loopscope.core import api
from loopscope.core.analyses.prediction import model
from loopscope.core.analyses.prediction.model import PairTrees
from loopscope.core.analyses.prediction.quality import Quality
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.learning.metrics import average_precision
from loopscope.core.pairs.candidates import Candidates


@pytest.fixture(scope="module")
def task(simulated):
    return default_prediction(simulated, "SimA")


@pytest.fixture(scope="module")
def scored(simulated):
    return api.predict(simulated, "SimA")


def test_scores_are_calibrated_and_calls_reach_their_precision(simulated, task, scored):
    assert scored["score"].mean() == pytest.approx(scored["label"].mean(), rel=0.15)
    for precision in (0.4, 0.6):
        calls = api.predict(simulated, "SimA", precision=precision).query("called")
        assert calls["label"].mean() == pytest.approx(precision, abs=0.07)
    ours, formula, distance = simulated.run(Quality(task)).summary["average_precision"]
    assert ours > formula > distance


def test_a_chromosomes_labels_never_touch_its_own_scores_or_calls(planted, monkeypatch):
    monkeypatch.setitem(PairTrees.defaults, "n_estimators", 20)
    study = api.Study(planted)
    before = study.run(default_prediction(study, "A")).scores
    lines = (planted / "A.bedpe").read_text().splitlines(keepends=True)
    (planted / "A.bedpe").write_text(
        "".join(line for n, line in enumerate(lines) if n % 2 or not line.startswith("chr1\t"))
    )
    study = study.current()
    after, own = (
        study.run(default_prediction(study, "A")).scores,
        study.run(Candidates("A")).pairs["chrom"] == "chr1",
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
    columns = ["chrom", "left", "a", "b", "right", "c", "name", "score"]
    written = pd.read_csv(out, sep="\t", header=None, names=columns, usecols=range(len(columns)))
    assert set(written["a"] - written["left"]) == {1}
    assert set(written["name"]) == {"simulated", "simulated_low", "simulated_medium", "simulated_high"}
    truth = simulated.run(Candidates("SimB")).pairs.astype({"chrom": str}).merge(written, validate="1:1")
    assert len(truth) == len(written)
    assert average_precision(truth["label"].to_numpy(), truth["score"].to_numpy()) > 2 * truth["label"].mean()


def test_same_numbers_at_one_and_two_threads(tmp_path, monkeypatch):
    monkeypatch.setitem(PairTrees.defaults, "n_estimators", 20)
    studies = [api.Study(write_planted(tmp_path / str(threads)), threads=threads) for threads in (1, 2)]
    runs = [study.run(default_prediction(study, "A")).scores for study in studies]
    pd.testing.assert_frame_equal(*runs, check_exact=True)


def test_real_accuracy_of_one_fit(encode):
    """A whole model takes ten fits, and scores higher: see benchmarks/accuracy.py."""
    model = default_prediction(encode, "GM12878").model
    examples = model.examples(encode)
    data, held_out = examples.data, examples.chroms.isin(["chr2", "chr7", "chr12", "chr17"]).to_numpy()
    margins = model.estimator(encode).fit(data, np.flatnonzero(~held_out)).predict(data.values[held_out])
    found = average_precision_score(data.targets[held_out], margins, sample_weight=data.weights[held_out])
    assert found > 0.6
