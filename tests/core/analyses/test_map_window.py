import numpy as np
import pytest
from toy_maps import decaying_matrix, write_matrices

from loopscope.core.analyses.map_window import fitting_resolution, map_window
from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.locus import Locus
from loopscope.core.io.contacts import ContactMap

JUICER = [5000, 10_000, 25_000, 50_000, 100_000]


@pytest.mark.parametrize(
    ("stored", "finest", "chosen"),
    [
        (JUICER, 1, 5000),
        (JUICER, 10_000, 10_000),
        (JUICER, 10_001, 25_000),
        (JUICER, 300_000, 500_000),
        ([10_000], 10_001, 20_000),
        ([5000, 1_000_000], 40_000, 50_000),
    ],
)
def test_the_resolution_is_a_stored_one_if_one_is_near(stored, finest, chosen):
    assert fitting_resolution(stored, finest) == chosen


@pytest.mark.parametrize("locus", [Locus("c", 0, 60_000), Locus("c", 41_300, 99_700), Locus("c", 149_990, 150_000)])
def test_a_window_holds_every_contact_over_the_locus_and_its_ratio(tmp_path, locus):
    matrix, sizes = decaying_matrix(np.random.default_rng(0), 150, depth=40), {"c": 150_000}
    contacts = ContactMap(write_matrices(tmp_path / "x.cool", sizes, {"c": matrix}, [1000]), Assembly("toy", sizes))
    counts, ratios = (map_window(contacts, locus, False, over_expected) for over_expected in (False, True))
    middles, spans = np.meshgrid(np.linspace(locus.start, locus.end - 1, 30), np.linspace(0, counts.reach, 30))
    left, right = (middles - spans / 2).ravel(), (middles + spans / 2).ravel()
    inside = (left >= 0) & (right < 150_000)
    assert np.isnan(counts.at(left, right)[~inside]).all()
    rows, columns = ((end[inside] // 1000).astype(int) for end in (left, right))
    truth, means = matrix[rows, columns], [np.diag(matrix, away).mean() for away in columns - rows]
    np.testing.assert_array_equal(counts.at(left, right)[inside], truth)
    np.testing.assert_allclose(ratios.at(left, right)[inside], np.where(truth > 0, truth / means, np.nan))
