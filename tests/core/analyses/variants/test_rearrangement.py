import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopscope.core.analyses.variants.edits import REGION_ACTIONS, Edit
from loopscope.core.analyses.variants.rearrangement import rearranged
from loopscope.core.errors import InputError

LENGTH = 12


def region(action, start, width):
    return Edit(action, "chr1", start, min(start + width, LENGTH), bases=2 if action == "insert" else 0)


STARTS, WIDTHS = st.integers(0, LENGTH - 1), st.integers(1, LENGTH)
EDITS = st.lists(st.builds(region, st.sampled_from(list(REGION_ACTIONS)), STARTS, WIDTHS), max_size=4)


def spelled(edits):
    """A letter for each base: upper case on the other strand, and a dot if it is new."""
    words = []
    for piece in rearranged(0, LENGTH, edits):
        word = "abcdefghijkl"[piece.start : piece.end] + "." * piece.inserted
        words.append(word[::-1].upper() if piece.inverted else word)
    return "".join(words)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ("cut@c:2-5", "abfghijkl"),
        ("invert@c:2-5", "abEDCfghijkl"),
        ("duplicate@c:2-5", "abcdecdefghijkl"),
        ("insert@c:2-3:2", "abc..defghijkl"),
        ("flip@c:2-3", "abcdefghijkl"),
        ("invert@c:1-8 invert@c:2-4", "aHGFEcdBijkl"),
        ("invert@c:1-5 cut@c:3-7", "aCBhijkl"),
        ("duplicate@c:1-5 invert@c:2-4", "abDCebDCefghijkl"),
        ("insert@c:2-3:2 invert@c:1-5", "aED..CBfghijkl"),
        ("insert@c:2-3:2 cut@c:1-5", "afghijkl"),
        ("cut@c:3-4 duplicate@c:2-5", "abcecefghijkl"),
    ],
)
def test_an_edit_acts_on_the_bases_that_it_names(edits, expected):
    assert spelled(map(Edit.parse, edits.split())) == expected


@given(EDITS, st.builds(region, st.just("invert"), STARTS, WIDTHS))
def test_an_inversion_twice_changes_nothing_whatever_came_before(earlier, inversion):
    assert spelled([*earlier, inversion, inversion]) == spelled(earlier)


def test_duplications_cannot_grow_without_end():
    with pytest.raises(InputError, match="Remove a duplication"):
        rearranged(0, LENGTH, [region("duplicate", 2, 5)] * 20)
