"""The intervals against brute force, and how often they reject a true null, by seeded simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn import metrics as reference

from loopscope.core.genome.assembly import Assembly
from loopscope.core.learning.algorithms.base import Estimator
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.metrics import accuracy, auroc, pearson
from loopscope.core.learning.splits import chromosome_splits
from loopscope.core.learning.uncertainty import Difference, Estimate, leave_out

COUNTS = [2, 3, 5, 10, 23]
HUMAN_MB = [249, 243, 198, 191, 181, 171, 159, 146, 141, 136, 135, 134, 115, 107, 103, 90, 81, 78, 59, 63, 48, 51, 155]
LEVEL = 0.05


def chromosomes(count, sizes, rows):
    """Each row's chromosome. With `lopsided` sizes the first holds 70% of the rows."""
    if sizes == "human":
        shares = np.array(HUMAN_MB)[np.linspace(0, 22, count).astype(int)]
    else:
        shares = np.r_[0.7, np.full(count - 1, 0.3 / (count - 1))]
    return np.repeat(np.arange(count), np.round(rows * shares / shares.sum()).astype(int))


def accuracy_without_each(right, rows):
    """From the right calls on each chromosome, which is far quicker than from rows."""
    return Estimate(right.sum() / rows.sum(), (right.sum() - right) / (rows.sum() - rows), rows)


def accuracy_rate(count, sizes, spread, repeats, gain=0):
    """How often two models differ beyond noise. Each is better or worse on a chromosome by about `spread`."""
    rng, rows, found = np.random.default_rng(count), np.bincount(chromosomes(count, sizes, 4000)), []
    for _ in range(repeats):
        right = (rng.binomial(rows, rng.normal(mean, spread, count).clip(0, 1)) for mean in (0.75 + gain, 0.75))
        found.append(Difference.paired(*(accuracy_without_each(calls, rows) for calls in right)).beyond_noise)
    return np.mean(found)


def rank_auroc(labels, scores):
    """For scores without ties. scikit-learn's checks of its input would take most of a simulation's time."""
    loops = labels.sum()
    return (np.flatnonzero(labels[np.argsort(scores)]).sum() - loops * (loops - 1) / 2) / loops / (len(labels) - loops)


def estimate(statistic, chrom, truth, predicted):
    rows = np.bincount(chrom)
    left_out = [statistic(truth[chrom != left], predicted[chrom != left]) for left in range(len(rows))]
    return Estimate(statistic(truth, predicted), np.array(left_out), rows)


def score_rate(statistic, count, sizes, spread, repeats, gain=0):
    """As `accuracy_rate`, for a statistic of continuous predictions."""
    rng, chrom, found = np.random.default_rng(count), chromosomes(count, sizes, 600), []
    for _ in range(repeats):
        truth = rng.normal(size=len(chrom)) if statistic is pearson else rng.random(len(chrom)) < 0.5
        slopes = (rng.normal(mean, spread, count)[chrom] for mean in (1 + gain, 1))
        both = [estimate(statistic, chrom, truth, slope * truth + rng.normal(size=len(chrom))) for slope in slopes]
        found.append(Difference.paired(*both).beyond_noise)
    return np.mean(found)


class NearestMean(Estimator):
    """A classifier quick enough to be cross-validated thousands of times."""

    def fit(self, data, rows):
        values, labels = data.values[rows], data.targets[rows]
        return self.load({"direction": values[labels].mean(axis=0) - values[~labels].mean(axis=0)})

    def predict(self, values):
        return 1 / (1 + np.exp(-values @ self.direction))

    def save(self):
        return {"direction": self.direction}

    def load(self, state):
        self.direction = state["direction"]
        return self


def cross_validated_rate(count, sizes, signal, repeats):
    """Two models, each on three columns of its own that say as much about the label."""
    rng, chrom, found = np.random.default_rng(count), chromosomes(count, sizes, 600), []
    assembly = Assembly("toy", {str(name): int(size) for name, size in enumerate(np.bincount(chrom))})
    splits = chromosome_splits(pd.Series(chrom).astype(str), assembly)
    for _ in range(repeats):
        labels, both = rng.random(len(chrom)) < 0.5, []
        for values in rng.normal(size=(2, len(chrom), 3)) + signal * (labels[:, None] - 0.5):
            scores = cross_validate(Dataset(values, labels), NearestMean(), splits).predictions
            both.append(accuracy_without_each(np.bincount(chrom, (scores > 0.5) == labels), np.bincount(chrom)))
        found.append(Difference.paired(*both).beyond_noise)
    return np.mean(found)


def test_the_jackknife_and_the_simulations_shortcuts_equal_brute_force():
    rng = np.random.default_rng(0)
    chrom, labels, scores = rng.integers(0, 5, 200), rng.random(200) < 0.5, rng.random(200)
    table = leave_out(pd.Series(chrom), labels, scores, accuracy=accuracy, auroc=auroc, pearson=pearson)
    for left, row in table.iterrows():
        truth, predicted = labels[chrom != left], scores[chrom != left]
        assert (row["chrom"], row["rows"]) == (str(left), 200 - len(truth))
        assert row["accuracy"] == pytest.approx(reference.accuracy_score(truth, predicted > 0.5))
        assert row["auroc"] == pytest.approx(reference.roc_auc_score(truth, predicted))
        assert row["pearson"] == pytest.approx(np.corrcoef(truth, predicted)[0, 1])
    counted = accuracy_without_each(np.bincount(chrom, (scores > 0.5) == labels), np.bincount(chrom))
    np.testing.assert_allclose(counted.left_out, table["accuracy"])
    np.testing.assert_allclose(estimate(rank_auroc, chrom, labels, scores).left_out, table["auroc"])


@pytest.mark.parametrize("spread", [0, 0.05])
@pytest.mark.parametrize("sizes", ["human", "lopsided"])
@pytest.mark.parametrize("count", COUNTS)
def test_equal_accuracies_rarely_differ_beyond_noise(count, sizes, spread):
    assert accuracy_rate(count, sizes, spread, repeats=2000) <= LEVEL


@pytest.mark.parametrize(("sizes", "spread"), [("human", 0), ("lopsided", 0.3)])
@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("statistic", [rank_auroc, pearson])
def test_equal_aurocs_and_correlations_rarely_differ_beyond_noise(statistic, count, sizes, spread):
    assert score_rate(statistic, count, sizes, spread, repeats=200) <= LEVEL


@pytest.mark.parametrize("signal", [0, 0.7])
def test_equally_informed_cross_validated_models_rarely_differ_beyond_noise(signal):
    """Without signal the rate is just under 5%, so a single count gets the sampling error of its repeats."""
    repeats = 200
    rates = [cross_validated_rate(count, "human", signal, repeats) for count in COUNTS]
    assert np.mean(rates) <= LEVEL
    assert max(rates) <= binom.ppf(0.99, repeats, LEVEL) / repeats


@pytest.mark.parametrize(("count", "gain"), [(3, 0.15), (5, 0.08), (10, 0.06), (23, 0.05)])
def test_a_real_gain_in_accuracy_is_found(count, gain):
    assert accuracy_rate(count, "human", 0, repeats=200, gain=gain) > 0.9


@pytest.mark.parametrize("statistic", [rank_auroc, pearson])
def test_a_real_gain_in_auroc_or_correlation_is_found(statistic):
    assert score_rate(statistic, 10, "human", 0, repeats=50, gain=1) > 0.9


def test_one_chromosome_gives_no_verdict():
    alone = Estimate(0.9, np.array([np.nan]), np.array([500]))
    found = Difference.paired(alone, Estimate(0.5, alone.left_out, alone.rows))
    assert (found.beyond_noise, found.verdict) == (False, "not testable on so few chromosomes")
