from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from loopscope.core.pairs.calling.hypergeometric import chance_of_sharing


def test_it_equals_counting_every_draw():
    cases, counted = [], []
    for total in range(1, 9):
        for first in range(1, total + 1):
            for second in range(1, total + 1):
                shared = np.array([sum(item < first for item in draw) for draw in combinations(range(total), second)])
                for least in range(min(first, second) + 1):
                    cases.append((least, total, first, second))
                    counted.append((shared >= least).mean())
    assert chance_of_sharing(*np.array(cases).T) == pytest.approx(counted, abs=1e-12)


def test_it_equals_scipy_at_the_sizes_of_real_libraries():
    rng = np.random.default_rng(0)
    first, second = rng.integers(50, 20_000, (2, 200))
    total = (10 ** rng.uniform(5, 8, 200)).astype(int)
    shared = np.minimum(
        3 + rng.poisson(first * second / total * rng.uniform(0.7, 2, 200)), 50 + first * second // total
    )
    expected = hypergeom.sf(shared - 1, total, first, second)
    assert chance_of_sharing(shared, total, first, second) == pytest.approx(expected, rel=1e-5, abs=0)
