import numpy as np
import pytest

from loopscope.core.pairs.calling.density_peaks import Tiles, centres, densities


def scattered_pairs(seed):
    rng = np.random.default_rng(seed)
    spots = rng.integers(0, 400, (2, 8))[:, rng.integers(0, 8, 200)] + rng.integers(0, 40, (2, 200))
    return np.sort(np.hstack([spots, rng.integers(0, 400, (2, 200))]), axis=0)


@pytest.mark.parametrize(("width", "reach"), [(1, 12), (5, 4), (10, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_densities_and_centres_equal_a_comparison_of_every_pair_with_every_other(seed, width, reach):
    left, right = scattered_pairs(seed)
    places = [(int(row), int(column)) for row, column in zip(left // width, right // width, strict=True)]

    def distance(first, second):
        return max(abs(first[0] - second[0]), abs(first[1] - second[1]))

    density = {place: sum(distance(place, other) <= reach for other in places) for place in sorted(set(places))}
    rank = {place: (-density[place], -places.count(place), place) for place in density}

    def centre(place):
        denser = [other for other in density if rank[other] < rank[place]]
        nearest = min(denser, key=lambda other: (distance(place, other), rank[other]), default=None)
        return place if nearest is None or distance(place, nearest) > reach else centre(nearest)

    tiles = Tiles.of(left, right, width)
    found = densities(tiles, reach)
    assert found.tolist() == list(density.values())
    assigned = tiles.subset(centres(tiles, found, reach))
    assert list(zip(assigned.rows, assigned.columns, strict=True)) == [centre(place) for place in density]


def test_pairs_in_a_rectangle_are_counted_up_to_the_edges_of_the_map():
    left, right = scattered_pairs(0)
    tiles = Tiles.of(left, right, 10)
    rows, columns = left // 10 - tiles.rows[:, None], right // 10 - tiles.columns[:, None]
    inside = (rows >= -3) & (rows < 2) & (columns >= -9) & (columns < -1)
    assert tiles.pairs_around(tiles, range(-3, 2), range(-9, -1)).tolist() == inside.sum(axis=1).tolist()
