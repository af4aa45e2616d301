import pytest

from loopscope.core.errors import InputError
from loopscope.core.genome.locus import Locus, parse_locus, parse_region


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("chr8:127,000,001-129,000,000", 127_000_000, 129_000_000),
        ("8:127M-129M", 127_000_000, 129_000_000),
        ("chr8:127-129Mb", 127_000_000, 129_000_000),
        ("chr8\t1000\t5000\tname", 1000, 5000),
        ("chr8", 0, 146_364_022),
        ("chr8:146,000,001-147,000,000", 145_364_022, 146_364_022),
    ],
)
def test_loci(hg19, text, start, end):
    locus = parse_locus(text, hg19)
    assert locus == Locus("chr8", start, end) == parse_locus(str(locus), hg19)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("chr8:128,746,351", 128_746_350, 128_746_351),
        ("8:1001-1019", 1000, 1019),
        ("chr8 1000 1019", 1000, 1019),
        ("chr8:146,000,001-147,000,000", 146_000_000, 146_364_022),
    ],
)
def test_a_region_is_taken_exactly(hg19, text, start, end):
    assert parse_region(text, hg19) == Locus("chr8", start, end)


@pytest.mark.parametrize("text", ["chr8", "MYC", "chr8:0", "chr8:9-3"])
def test_what_names_no_bases_is_no_region(hg19, text):
    with pytest.raises(InputError):
        parse_region(text, hg19)


def test_the_view_of_a_position_has_room_around_it(hg19):
    assert parse_locus("chr8:50,001", hg19) == Locus("chr8", 40_000, 60_001)
