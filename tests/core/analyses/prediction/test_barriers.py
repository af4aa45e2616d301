import numpy as np

from loopscope.core.analyses.prediction.barriers import Barriers
from loopscope.core.genome.arrays import running_total

RNG = np.random.default_rng(0)
POSITION = np.cumsum(RNG.integers(2001, 20_000, 60))
WEIGHT, HOLDS_LEFT, HOLDS_RIGHT, BLOCKS = RNG.uniform(0.05, 0.5, (4, 60))
BARRIERS = Barriers(POSITION, WEIGHT, HOLDS_LEFT, HOLDS_RIGHT, running_total(BLOCKS))


def test_the_features_of_sites_equal_a_search():
    twins = {twin.name: twin for twin in BARRIERS.of_sites(np.zeros(60), np.zeros(60))}
    for site, offsets in enumerate(POSITION - POSITION[:, None]):
        neighbour = WEIGHT[(abs(offsets) <= 12_000) & (offsets != 0)].max(initial=0)
        found = twins["strongest neighbour within 12000"].as_left[site]
        np.testing.assert_allclose(found, neighbour / WEIGHT[site], rtol=1e-4)
        gaps = twins["to other way 0.4 inside"]
        assert gaps.as_left[site] == offsets[(offsets > 0) & (HOLDS_RIGHT > 0.4)].min(initial=400_000)
        assert gaps.as_right[site] == (-offsets)[(offsets < 0) & (HOLDS_LEFT > 0.4)].min(initial=400_000)


def test_the_features_of_pairs_equal_their_sums():
    left, right = np.triu_indices(60, 1)
    found = dict(BARRIERS.of_pairs(left, right))

    def sums(values, margin):
        within = (POSITION[left, None] + margin < POSITION) & (POSITION[right, None] - margin > POSITION)
        return within @ values

    np.testing.assert_allclose(found["strength between"], sums(WEIGHT, 0), atol=1e-9)
    np.testing.assert_allclose(found["blocking beyond 15000 of both"], sums(BLOCKS, 15_000), atol=1e-9)
