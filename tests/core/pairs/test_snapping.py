import numpy as np

from loopscope.core.pairs.snapping import snap


def test_snapping_takes_the_strongest_site_within_2_kb():
    axis, strength = np.array([7999, 8000, 10_500, 12_999, 13_000]), np.array([99, 5, 1, 6, 99])
    assert snap(np.array([10_000, 50_000]), np.array([11_000, 51_000]), axis, strength).tolist() == [3, -1]
