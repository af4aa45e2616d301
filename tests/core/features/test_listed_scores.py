import numpy as np
import pandas as pd
import pytest

from loopscope.core.features.listed_scores import listed_bits
from loopscope.core.genome.assembly import Assembly

TOY = Assembly("toy", {"chr1": 10**7, "chr2": 10**7})
SITES = pd.DataFrame({"chrom": np.repeat(["chr1", "chr2"], 1000), "position": np.tile(np.arange(1, 1001) * 5000, 2)})
BITS = np.random.default_rng(0).normal(13, 4, 1000)
IS_LISTED = BITS > 12


def bits_of(scores, scanned=BITS):
    sites = SITES[:1000][IS_LISTED]
    listed = sites.assign(start=sites["position"] - 9, end=sites["position"] + 10, score=scores)
    return listed_bits(listed, SITES, TOY, 60, scanned)


@pytest.mark.parametrize("scale", [lambda bits: bits, lambda bits: 2**-bits, lambda bits: 40 * bits, lambda b: b / 30])
def test_any_scale_comes_back_as_the_scans_bits(scale):
    assert np.median(np.abs(bits_of(scale(BITS[IS_LISTED])) - BITS[IS_LISTED])) < 0.05


def test_motifs_without_scores_are_typical_of_listed_ones():
    np.testing.assert_allclose(bits_of(0.0), np.median(BITS[IS_LISTED]), atol=0.05)


def test_without_a_scan_the_order_is_kept_on_the_usual_scale():
    bits = bits_of(BITS[IS_LISTED], scanned=np.zeros(0))[np.argsort(BITS[IS_LISTED])]
    assert (np.diff(bits) > 0).all()
    assert 11 < bits[0] < 13 < 24 < bits[-1] < 25
