import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

from loopscope.core.learning.algorithms.elastic_net import ElasticNet, tuning_rows
from loopscope.core.learning.dataset import Dataset

ROWS = np.arange(400)


def counts(mean):
    rng = np.random.default_rng(0)
    values = rng.poisson(mean, (400, 30)).astype(np.float32)
    return Dataset(
        values, scale(values.astype(float))[:, :3] @ [2, -2, 1] + rng.logistic(size=400) > 0.5, chroms=ROWS // 100
    )


@pytest.mark.parametrize("mean", [0.1, 5], ids=["sparse", "dense"])
def test_it_finds_scikit_learns_solution(mean):
    data = counts(mean)
    scaled = scale(data.values.astype(float))
    theirs = LogisticRegression(
        C=1 / (0.02 * 400), l1_ratio=0.5, solver="saga", tol=1e-9, max_iter=10_000, random_state=0
    )
    theirs.fit(scaled, data.targets)
    ours = ElasticNet({"penalty": 0.02, "l1_ratio": 0.5}).fit(data, ROWS)
    np.testing.assert_allclose(ours.weights(), theirs.coef_[0], atol=0.01)
    np.testing.assert_allclose(ours.predict(data.values), theirs.predict_proba(scaled)[:, 1], atol=0.01)


def test_the_tuned_penalty_beats_its_neighbours_on_the_chromosome_held_out():
    data = counts(5)

    def held_out_loss(penalty):
        fitted = ElasticNet({"penalty": penalty}).fit(data, ROWS[100:])
        return log_loss(data.targets[:100], fitted.predict(data.values[:100]))

    tuned = ElasticNet().fit(data, ROWS)
    penalty = tuned.save()["penalty"]
    assert held_out_loss(penalty) < min(held_out_loss(penalty * factor) for factor in (0.36, 0.6, 1 / 0.6, 1 / 0.36))
    assert set(np.argsort(tuned.importance())[-3:]) == {0, 1, 2}


def test_other_rows_do_not_touch_the_fit_and_it_survives_saving():
    data, changed = counts(5), counts(5)
    changed.values[300:], changed.targets[300:] = 99, True
    loaded = ElasticNet().load(ElasticNet().fit(changed, ROWS[:300]).save())
    np.testing.assert_array_equal(loaded.predict(data.values), ElasticNet().fit(data, ROWS[:300]).predict(data.values))


@pytest.mark.parametrize(
    ("chroms", "expected"),
    [
        (ROWS // 50, ROWS < 100),
        (ROWS // 250, ROWS >= 250),
        (ROWS // 400, ROWS >= 300),
        (ROWS // 395, ROWS >= 300),
        (None, ROWS >= 300),
    ],
    ids=["many", "two", "one", "one and a scrap", "unknown"],
)
def test_tuning_holds_out_whole_chromosomes_where_it_can(chroms, expected):
    np.testing.assert_array_equal(tuning_rows(Dataset(ROWS, ROWS % 2 == 0, chroms=chroms), ROWS), expected)


def test_one_row_of_each_class_gives_no_opinion():
    data = Dataset(np.eye(2, dtype=np.float32), np.array([True, False]))
    np.testing.assert_allclose(ElasticNet().fit(data, ROWS[:2]).predict(data.values), 0.5)
