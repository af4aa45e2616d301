import pandas as pd
import pytest

from loopscope.core.analyses.variants.edits import Edit, place_edits

SITES = pd.DataFrame({"chrom": ["chr1", "chr1", "chr1", "chr2"], "position": [10_011, 11_000, 50_000, 10_000]})


@pytest.mark.parametrize(
    ("asked", "made", "hit"),
    [
        ("flip@chr1:10000-10001", "flip@chr1:10011-10012", 1),
        ("flip@chr1:11000-11001", "flip@chr1:11000-11001", 1),
        ("delete@chr1:48000-48001", "delete@chr1:50000-50001", 1),
        ("delete@chr1:47999-48000", "delete@chr1:47999-48000", 0),
        ("delete@chr1:10020-10990", "delete@chr1:10011-11001", 2),
        ("delete@chr3:10000-10001", "delete@chr3:10000-10001", 0),
        ("cut@chr1:10000-10001", "cut@chr1:10000-10001", 0),
    ],
)
def test_edits_go_to_the_nearest_site_and_regions_stay(asked, made, hit):
    (placed,) = place_edits([Edit.parse(asked)], SITES)
    assert (str(placed.made), placed.sites_hit) == (made, hit)


def test_a_deleted_site_is_not_hit_again_and_its_neighbour_is_spared():
    edits = [Edit(action, "chr1", 10_011, 10_012) for action in ("flip", "delete", "delete")]
    assert [placed.sites_hit for placed in place_edits(edits, SITES)] == [1, 1, 0]
