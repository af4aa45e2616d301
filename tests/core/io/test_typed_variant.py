import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.typed_variant import read_typed_variant

HG19 = read_assembly("hg19")


def read(text, *columns):
    (row,) = read_typed_variant(text, HG19)[["chrom", "start", "end", *columns]].to_numpy().tolist()
    return row


@pytest.mark.parametrize(
    "text",
    [
        "chr20:328,545 C>A",
        " 20:328545c>a ",
        "20-328545-C-A",
        "chr20_328545_C_A_b37",
        "chr20:328545:C:A",
        "NC_000020.10:g.328545C>A",
        "chr20 328545 C/A",
        "chr20\t328545\trs1\tC\tA\t50\tPASS\tDP=3\tGT\t0/1",
        "chr20 328545 . C A",
    ],
)
def test_a_snp_reads_the_same_in_every_spelling(text):
    assert read(text, "ref", "alt") == ["chr20", 328_544, 328_545, "C", "A"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("chr8:1,000,001-1,200,000 inversion", "inversion"),
        ("chr8:1000001-1200000del", "deletion"),
        ("8:1M-1.2Mb <DUP:TANDEM>", "duplication"),
        ("chr8 1000000 1200000 DEL", "deletion"),
        ("chr8 1000000 sv1 N <INV> . PASS SVTYPE=INV;END=1200000", "inversion"),
    ],
)
def test_a_region_keeps_exactly_its_bases(text, kind):
    assert read(text, "kind") == ["chr8", 1_000_000, 1_200_000, kind]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rs123", "cannot look rs123 up"),
        ("chr20:328545-328900", "is not a variant"),
        ("chr8:1-900 gone", "is not a variant"),
        ("chr20 328545 rs1 C A,T", "several alternative alleles"),
        ("chr99:5 A>C", "no chromosome 'chr99'"),
        ("chr21:99,000,000 A>C", "48,129,895 bases"),
    ],
)
def test_what_is_no_variant_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_position_needs_no_alleles():
    assert read("chr20:328,545", "kind") == ["chr20", 328_544, 328_545, "unknown"]
