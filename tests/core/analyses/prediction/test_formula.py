import numpy as np
import pytest

from loopscope.core.analyses.prediction.formula import xi_beer
from loopscope.core.analyses.prediction.tasks import default_prediction


@pytest.fixture(scope="module")
def task(simulated):
    return default_prediction(simulated, "SimA")


def test_formula_equals_its_definition(simulated, task):
    sites = simulated.run(task.landscape).sites
    p = sites["strength"] / sites["strength"].mean()
    p, o = p / (p + 8.5), np.sign(sites["motif_forward"] - sites["motif_reverse"])
    left, right = np.array([3, 10, 40]), np.array([4, 16, 49])
    expected = [
        p[a] * p[b] * 3 ** ((o[a] - o[b] - 2) / 2) * np.prod(1 - p[a + 1 : b]) for a, b in zip(left, right, strict=True)
    ]
    np.testing.assert_allclose(xi_beer(sites, left, right), expected)
