import numpy as np
import pandas as pd
import pytest
from planted import write_planted
from sklearn import metrics as reference

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.features.subsets import STANDARD
from loopscope.core.learning.evaluation import difference, summary_of


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return api.Study(write_planted(tmp_path_factory.mktemp("planted")))


def test_differences_are_paired(study):
    whole, without = study.run(Fit("A")), study.run(Fit("A", STANDARD["architectural"]))
    assert difference(whole, without, "accuracy").low > 0.15
    same = difference(whole, whole, "auroc")
    assert (same.low, same.high, same.beyond_noise) == (0, 0, False)


def test_with_one_small_fold_the_estimate_is_that_of_all_rows_and_lies_in_its_interval():
    rng = np.random.default_rng(0)
    fold = np.repeat(np.arange(5), [500, 500, 500, 500, 6])
    label = np.arange(len(fold)) % 2 == 0
    right = (rng.random(len(fold)) < 0.8) & (fold != 4)
    score = np.where(label == right, 0.75, 0.25) + rng.uniform(-0.2, 0.2, len(fold))
    summary = summary_of(pd.DataFrame({"chrom": fold.astype(str), "fold": fold, "label": label, "score": score}))
    assert summary["accuracy"] == pytest.approx(reference.accuracy_score(label, score > 0.5))
    assert summary["f1"] == pytest.approx(reference.f1_score(label, score > 0.5))
    assert summary["auroc"] == pytest.approx(reference.roc_auc_score(label, score))
    for metric in ("accuracy", "auroc"):
        assert summary[f"{metric}_low"] < summary[metric] < summary[f"{metric}_high"]
    assert pd.Series(right).groupby(fold).mean().mean() < summary["accuracy_low"]  # the mean over folds
