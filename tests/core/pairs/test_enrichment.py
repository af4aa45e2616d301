import numpy as np
import pandas as pd
import pytest

from loopscope.core.genome.assembly import Assembly
from loopscope.core.pairs.enrichment import Enrichment, site_enrichment

GENOME = Assembly("toy", {"chr1": 200_000_000})


def loops_at(middles, width):
    left, right = np.reshape(middles, (2, -1)) - width // 2
    return pd.DataFrame({"chrom": "chr1", "start1": left, "end1": left + width, "start2": right, "end2": right + width})


@pytest.mark.parametrize(
    ("shares", "verdict"),
    [
        ((0.92, 0.47, 20_000), "fits"),
        ((0.49, 0.47, 20_000), "mismatch"),
        ((0.145, 0.092, 20_000), "mismatch"),
        ((1.0, 1.0, 20_000), "unclear"),
        ((0.5, 0.0, 4), "unclear"),
        ((0.1, 0.1, 20), "unclear"),
        ((0.0, 0.0, 0), "unclear"),
    ],
)
def test_verdicts(shares, verdict):
    assert Enrichment(*shares).verdict == verdict


@pytest.mark.parametrize("count", [10, 100, 2000])
@pytest.mark.parametrize("width", [500, 5000, 25_000])
@pytest.mark.parametrize("sites", [2000, 25_000, 80_000])
def test_right_loops_are_never_refused_and_wrong_ones_never_fit(sites, width, count):
    rng = np.random.default_rng([sites, width, count])
    axis, anywhere = np.sort(rng.integers(10**5, 199 * 10**6, sites)), rng.integers(10**5, 199 * 10**6, 2 * count)
    mostly_on_sites = np.where(rng.random(2 * count) < 0.8, rng.choice(axis, 2 * count), anywhere)
    right, wrong = (site_enrichment(loops_at(at, width), GENOME, axis).verdict for at in (mostly_on_sites, anywhere))
    assert right != "mismatch" and wrong != "fits"
    if count == 2000 and width <= 5000:
        assert (right, wrong) == ("fits", "mismatch")


def test_anchors_moved_past_the_end_of_a_short_chromosome_wrap_around():
    axis = np.arange(0, 800_000, 8000)
    loops = loops_at(np.random.default_rng(0).integers(5000, 790_000, 2000), 100)
    found = site_enrichment(loops, Assembly("small", {"chr1": 800_000}), axis)
    assert found.moved == pytest.approx(found.on_site, abs=0.01) and found.verdict == "mismatch"
