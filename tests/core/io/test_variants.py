import pytest
from resaved import in_every_style, resaved
from sample_files import VCF, saved

from loopscope.core.errors import InputError
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.variants import read_variants


def test_vcf_counts_from_one(tmp_path, hg19):
    assert read_variants(saved(tmp_path, VCF), hg19)[0][["start", "end"]].to_numpy().tolist() == [
        [99, 100],
        [200, 202],
        [300, 900],
    ]


PLAIN = ["chrom", "start", "end", "name", "kind", "ref", "alt"]


def spans(rows):
    return rows[rows["unusable"] == ""][["start", "end", "kind"]].to_numpy().tolist()


def vcf(folder, ref, alt, info="."):
    return saved(folder, f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t100\t7\t{ref}\t{alt}\t.\t.\t{info}\n")


@in_every_style
def test_structural_variants(tmp_path, hg19, style):
    rows, report = read_variants(resaved(tmp_path, "sv.vcf", style), hg19)
    assert spans(rows) == [
        [1_000_000, 1_050_000, "inversion"],
        [1_999_999, 2_000_000, "insertion"],
        [3_000_000, 3_100_000, "duplication"],
        [4_000_000, 4_080_000, "deletion"],
        [4_999_999, 5_000_000, "translocation"],
    ]
    assert report.dropped == {"reference blocks": 1, "without an allele": 1, "that failed a filter": 1}
    assert rows["unusable"].tolist() == ["", "", "", "", "", "reference block", "no allele", "failed a filter"]
    assert rows["inserted"].tolist() == [0, 78, 0, 0, 0, 0, 0, 0]
    assert rows[PLAIN].iloc[-1].tolist() == ["chr1", 7_999_999, 8_000_000, "low", "unknown", "A", "G"]


@in_every_style
def test_a_header_with_another_length_is_refused(tmp_path, hg19, style):
    path = resaved(tmp_path, "hg38.vcf", style)
    with pytest.raises(InputError, match="its chr1 has 248,956,422 bp"):
        read_variants(path, hg19)
    assert spans(read_variants(path, read_assembly("hg38"))[0]) == [[999_999, 1_000_000, "substitution"]]


@in_every_style
def test_gwas_table(tmp_path, hg19, style):
    assert read_variants(resaved(tmp_path, "gwas.tsv", style), hg19)[0][PLAIN].to_numpy().tolist() == [
        ["chr8", 128_400_000, 128_400_001, "rs1", "unknown", "", ""],
        ["chr20", 30_000_000, 30_000_001, "rs2", "unknown", "", ""],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "SNP\tCHR\tBP\nrs1\tX\t100\n",
        "CHR SNP BP A1 A2\n23 rs1 100 I D\n",
        "chr,pos,rsid,beta\nchrX,100,rs1,0.2\n",
        "rsid,A1,pos,chr\nrs1,A,100,X\n",
    ],
)
def test_positions_in_any_order_of_columns(tmp_path, hg19, text):
    rows = read_variants(saved(tmp_path, text), hg19)[0]
    assert rows[PLAIN].to_numpy().tolist() == [["chrX", 99, 100, "rs1", "unknown", "", ""]]


@pytest.mark.parametrize(
    ("ref", "alt", "info", "expected"),
    [
        ("A", "ATT", ".", [[99, 100, "indel"]]),
        ("ACG", "A,ATG,*,<NON_REF>", ".", [[100, 102, "indel"], [100, 101, "substitution"]]),
        ("A" + "C" * 60, "A", ".", [[100, 160, "deletion"]]),
        ("A", "A" + "C" * 60, ".", [[99, 100, "insertion"]]),
        ("A" + "C" * 60, "A" + "G" * 60, "SVTYPE=INV", [[100, 160, "inversion"]]),
        ("A" + "C" * 60, "A" + "T" * 60, ".", [[100, 160, "complex change"]]),
        ("N", "N[chr5:900[", "SVTYPE=BND;END=900", [[99, 100, "breakend"]]),
        ("N", "<CN0>,<CN2>", "CIEND=-5,5;END=900", [[100, 900, "deletion"], [100, 900, "copy-number change"]]),
        ("N", "<DEL>,<DUP:TANDEM>", "SVLEN=100,300;END=400", [[100, 200, "deletion"], [100, 400, "duplication"]]),
    ],
)
def test_kinds_of_allele(tmp_path, hg19, ref, alt, info, expected):
    rows = read_variants(vcf(tmp_path, ref, alt, info), hg19)[0]
    assert spans(rows) == expected
    assert rows[["ref", "alt"]].iloc[0].tolist() == [ref, alt.split(",")[0]]


@pytest.mark.parametrize(("info", "cause"), [(".", "states neither END nor SVLEN"), ("END=50", "has its END before")])
def test_a_deletion_needs_its_extent(tmp_path, hg19, info, cause):
    with pytest.raises(InputError, match=f"line 2: the deletion {cause}"):
        read_variants(vcf(tmp_path, "N", "<DEL>", info), hg19)


def test_a_bed_gives_kinds_by_labels_or_alleles(tmp_path, hg19):
    text = "chr start end name ref alt\n1 5 900 INV . .\n1 5 900 x . .\n1 5 6 z . .\n1 5 6 INS C A\n"
    kinds = read_variants(saved(tmp_path, text), hg19)[0]["kind"]
    assert kinds.tolist() == ["inversion", "unknown", "unknown", "substitution"]


def test_rows_that_give_no_variant_keep_their_place_in_the_file(tmp_path, hg19):
    text = "SNP,CHR,BP,REF,ALT\na,1,NA,A,G\nb,chrUn_x,5,A,G\nc,1,7,A,T\nd,MT,99999,A,G\ne,2,9,A,.\nf,2,9,A,C\n"
    rows = read_variants(saved(tmp_path, text), hg19)[0]
    assert rows[["name", "chrom", "end", "unusable"]].to_numpy().tolist() == [
        ["a", "chr1", 0, "no position"],
        ["b", "chrUn_x", 5, "unknown chromosome"],
        ["c", "chr1", 7, ""],
        ["d", "chrM", 99999, "past the chromosome's end"],
        ["e", "chr2", 9, "no allele"],
        ["f", "chr2", 9, ""],
    ]


@pytest.mark.parametrize("header", ["A1 A2", "effect_allele other_allele", "ALLELE1 ALLELE0"])
def test_an_effect_allele_is_not_taken_for_the_alternative(tmp_path, hg19, header):
    rows = read_variants(saved(tmp_path, f"CHR SNP BP {header}\n1 rs1 100 a g\n1 rs2 200 A AT\n"), hg19)[0]
    assert rows[["kind", "ref", "alt", "either"]].to_numpy().tolist() == [
        ["substitution", "", "", "AG"],
        ["unknown", "", "", ""],
    ]
