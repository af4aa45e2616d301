import numpy as np
import pytest

from loopscope.core.analyses.differences.heights import Heights, scaled

TRUE = np.random.default_rng(0).lognormal(4, 1, 4000)
CHANGED = np.arange(len(TRUE)) % 4 == 0


def replicates(heights, seed, count, spread):
    rng = np.random.default_rng(seed)
    return heights * rng.lognormal(rng.normal(size=(count, 1)), spread, (count, len(heights)))


@pytest.mark.parametrize(("depth", "power"), [(1, 1), (30, 1), (0.2, 0.5)])
def test_depth_and_efficiency_come_from_the_sites_that_did_not_change(depth, power):
    heights = Heights.of(TRUE[None], depth * np.where(CHANGED, TRUE / 10, TRUE)[None] ** power)
    np.testing.assert_allclose(*heights.levels[:, ~CHANGED], rtol=1e-6)
    np.testing.assert_array_equal(heights.differs, CHANGED)


def test_a_missing_peak_differs_only_if_the_list_reaches_far_below_it():
    cut, strongest = np.median(TRUE), TRUE.argmax()
    short = np.where(cut < TRUE, TRUE, 0)
    short[strongest] = 0
    heights = Heights.of(TRUE[None], short[None])
    assert np.flatnonzero(heights.differs).tolist() == [strongest]
    np.testing.assert_allclose(*heights.levels[:, cut >= TRUE])
    np.testing.assert_array_equal(heights.seen[1], short > 0)


@pytest.mark.parametrize("counts", [(2, 2), (3, 1)])
def test_noise_alone_makes_next_to_no_site_differ(counts):
    """Even where it is greater among weak peaks."""
    spread = np.where(np.median(TRUE) > TRUE, 0.5, 0.2)
    first, second = (replicates(TRUE, seed, count, spread) for seed, count in enumerate(counts))
    assert Heights.of(first, second).differs.sum() <= 4
    assert Heights.of(first[:1], second[:1]).differs.sum() > 400


def test_quiet_replicates_show_a_change_under_twofold_at_the_stated_error_rate():
    heights = Heights.of(replicates(TRUE, 0, 3, 0.08), replicates(np.where(CHANGED, TRUE / 1.6, TRUE), 1, 3, 0.08))
    assert heights.differs[CHANGED].mean() > 0.99
    assert (~CHANGED)[heights.differs].mean() < 0.07


def test_a_file_without_heights_or_peaks_shows_no_change():
    for other in (np.ones(len(TRUE)), np.zeros(len(TRUE))):
        heights = Heights.of(TRUE[None], other[None])
        assert not heights.measured and not heights.differs.any() and np.isfinite(heights.levels).all()


def test_a_scaled_height_takes_the_rank_of_that_height_in_the_control():
    heights = Heights.of(TRUE[None], 7 * TRUE[None])
    first, second = heights.ranks(scaled(heights.levels, 0.25))
    for ranks, levels in ((first, TRUE), (second, TRUE / 4)):
        np.testing.assert_allclose(ranks, (levels[:, None] >= TRUE).mean(axis=1), atol=1.01 / len(TRUE))
