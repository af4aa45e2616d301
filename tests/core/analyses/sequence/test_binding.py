import numpy as np
import pytest
from bacterium import WORD, write_bacterium
from planted import edit
from sequences import other_strand
from sklearn.metrics import roc_auc_score

from loopscope.core import api
from loopscope.core.analyses.sequence.binding import BindingFit, MotifBaseline
from loopscope.core.analyses.sequence.windows import Windows


@pytest.mark.parametrize("model", ["glmnet", "rf"])
def test_a_planted_word_is_recovered(tmp_path, model):
    result = write_bacterium(tmp_path).run(BindingFit("Wild", "GcrA", "genomic", model, "6-mers"))
    (row,) = result.summary.itertuples()
    assert 0.95 < row.auroc_low <= row.auroc <= row.auroc_high <= 1
    assert row.auroc == pytest.approx(roc_auc_score(result.scores["label"], result.scores["score"]))
    assert all(kmer in WORD or kmer in other_strand(WORD) for kmer in result.kmers["kmer"][:5])


def test_matching_leaves_nothing_to_learn_from_single_bases(tmp_path):
    summary = write_bacterium(tmp_path).run(BindingFit("Wild", "GcrA", "genomic", "glmnet", "1-mers")).summary
    assert summary["auroc"].item() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("model", ["glmnet", "rf"])
def test_shuffled_labels_give_chance(tmp_path, monkeypatch, model):
    study, task = write_bacterium(tmp_path), BindingFit("Wild", "GcrA", "genomic", model, "4-mers")
    rows = study.run(task.windows).rows
    swapped = np.tile(np.random.default_rng(0).random(len(rows) // 2) < 0.5, 2)  # a peak with its own negative
    monkeypatch.setattr(Windows, "rows", rows.assign(label=rows["label"] ^ swapped))
    (row,) = study.run(task).summary.itertuples()
    assert row.auroc_low <= 0.5 <= row.auroc_high and abs(row.auroc - 0.5) < 0.08


def test_the_baseline_uses_and_names_the_matrix_of_the_study(tmp_path):
    task = MotifBaseline("Wild", "GcrA")
    (by_ctcf,) = write_bacterium(tmp_path).run(task).summary.itertuples()
    assert "CTCF" in by_ctcf.features and by_ctcf.auroc < 0.65
    counts = [f"{base} [ {' '.join('97' if letter == base else '1' for letter in WORD)} ]\n" for base in "ACGT"]
    (tmp_path / "own.jaspar").write_text(">X1 GcrA\n" + "".join(counts))
    edit(tmp_path, "genome =", 'motif_matrix = "own.jaspar"\ngenome =')
    (by_own,) = api.Study(tmp_path).run(task).summary.itertuples()
    assert "GcrA" in by_own.features and by_own.auroc > 0.99
