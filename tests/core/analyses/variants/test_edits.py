import pandas as pd
import pytest

from loopscope.core.analyses.variants.edits import Edit, Motif, place_edits
from loopscope.core.errors import InputError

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


@pytest.mark.parametrize(
    "edit",
    [
        Edit("invert", "chr1", 5, 900),
        Edit("duplicate", "HLA-A*01:01", 5, 900),
        Edit("insert", "chr1", 5, 6, bases=3000),
        Edit("scale", "chr1", 5, 6, 0.00001),
        Edit("scale", "chr1", 5, 6, 2.5, Motif(14.25, False)),
        Edit("scale", "chr1", 5, 6, 0.03, Motif(0, True)),
    ],
)
def test_an_edit_is_read_back_from_its_text(edit):
    assert Edit.parse(str(edit)) == edit
    assert not set(str(edit)) & set("+, &#")  # these mean something in an address


@pytest.mark.parametrize("text", ["scale@c:5-6", "scale@c:5-6:0", "scale@c:5-6:-2", "insert@c:5-6:0", "swap@c:5-6", ""])
def test_a_wrong_edit_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"is not an edit such as \w+@chr8") as error:
        Edit.parse(text)
    assert Edit.parse(str(error.value).split()[-1].removesuffix(".")).start == 1000
