import pytest

from loopscope.core.genome.locus import Locus, parse_locus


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
