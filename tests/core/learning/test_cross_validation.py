from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from loopscope.core import api
from loopscope.core.genome.assembly import Assembly
from loopscope.core.learning.algorithms.base import Estimator
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.splits import chromosome_splits


@dataclass
class MeanTarget(Estimator):
    """Adds the mean training target to each value."""

    def fit(self, data, rows):
        return self.load({"mean": data.targets[rows].mean()})

    def predict(self, values):
        return values + self.mean

    def save(self):
        return {"mean": self.mean}

    def load(self, state):
        self.mean = state["mean"]
        return self


CHROMS = pd.Series(list("abc") * 10)
SPLITS = chromosome_splits(CHROMS, Assembly("toy", {"a": 3, "b": 2, "c": 1}))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("shape", [(), (3,), (4, 7), (2, 3, 5)])
def test_rows_of_any_shape_come_back_in_order_from_the_model_that_held_them_out(shape, threads):
    rng = np.random.default_rng(0)
    data = Dataset(rng.random((30, *shape)), rng.random(30))
    tested = cross_validate(data, MeanTarget(threads=threads), SPLITS)
    expected = [data.values[row] + data.targets[CHROMS.ne(chrom)].mean() for row, chrom in enumerate(CHROMS)]
    np.testing.assert_allclose(tested.predictions, expected)
    assert tested.rows.tolist() == list(range(30))
    assert tested.fold_numbers.tolist() == [0, 1, 2] * 10


def test_a_fold_with_one_class_to_train_on_is_refused():
    with pytest.raises(api.InputError, match="all alike"):
        cross_validate(Dataset(np.zeros(30), CHROMS.eq("a").to_numpy()), MeanTarget(), SPLITS)
