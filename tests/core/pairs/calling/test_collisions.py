import numpy as np
import pytest

from loopscope.core.pairs.calling.collisions import Collisions
from loopscope.core.pairs.calling.density_peaks import Tiles


def whole_map(coverage, decay):
    rows, columns = np.indices((len(coverage), len(coverage)))
    return np.triu(np.outer(coverage, coverage) * decay[np.abs(columns - rows)])


def test_the_expected_pairs_in_a_rectangle_are_the_sum_of_its_tiles():
    rng = np.random.default_rng(0)
    chance = Collisions(rng.random(30), rng.random(30))
    centres = Tiles.of(*np.triu_indices(30), 1)
    padded = np.pad(whole_map(chance.coverage, chance.decay), 10)
    sums = [
        padded[row + 7 : row + 12, column + 11 : column + 18].sum()
        for row, column in zip(centres.rows, centres.columns, strict=True)
    ]
    assert chance.pairs_around(centres, range(-3, 2), range(1, 8)) == pytest.approx(sums)


def test_the_fit_finds_the_coverage_and_decay_that_made_the_pairs():
    rng = np.random.default_rng(0)
    distance = np.arange(300)
    truth = whole_map(rng.lognormal(0, 1.2, 300), np.where(distance >= 3, 2000 / (distance + 1), 0))
    counts = rng.poisson(truth)
    left, right = (np.repeat(places.ravel(), counts.ravel()) for places in np.indices(counts.shape))
    chance = Collisions.fit(Tiles.of(left, right, 1))
    ratio = whole_map(chance.coverage, chance.decay)[truth > 0] / truth[truth > 0]
    assert np.quantile(ratio, [0.01, 0.99]) == pytest.approx(1, abs=0.12)
