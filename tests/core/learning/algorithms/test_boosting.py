import gc
import weakref

import numpy as np

from loopscope.core.learning.algorithms.boosting import Boosting
from loopscope.core.learning.dataset import Dataset


def test_xgboost_lets_go_of_the_matrix_without_the_cycle_collector():
    values = np.random.default_rng(0).random((300, 20), dtype=np.float32)
    held = weakref.ref(values)
    gc.disable()
    try:
        Boosting(Boosting.defaults).fit(Dataset(values, values[:, 0] > 0.5), np.arange(300))
        del values
        assert held() is None
    finally:
        gc.enable()
