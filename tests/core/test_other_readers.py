import contextlib
import gzip

import cooler
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import FILES

from loopscope.core import api
from loopscope.core.genome.locus import Locus, parse_locus
from loopscope.core.io import limits
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.contacts import check_contacts, read_contacts
from loopscope.core.io.expression import read_expression
from loopscope.core.io.genes import read_genes
from loopscope.core.io.motifs import read_motifs
from loopscope.core.io.peaks import read_peaks, read_regions
from loopscope.core.io.variants import read_variants

NARROW = "chr1\t1000\t1400\t.\t0\t.\t7.5\t-1\t-1\t50\n1\t2000\t2400\t.\t0\t.\t3\t-1\t-1\t-1\n"
GTF = "".join(
    f'chr1\tsrc\t{kind}\t{start}\t{end}\t.\t-\t.\tgene_id "ENSG01.4"; gene_name "ABC"; gene_type "lncRNA";\n'
    for kind, start, end in (
        ("gene", 101, 900),
        ("exon", 101, 200),
        ("exon", 151, 300),
        ("CDS", 160, 190),
        ("exon", 801, 900),
    )
)
BED12 = "chr1\t100\t900\tABC\t0\t-\t100\t900\t0\t2\t200,100,\t0,700,\n"
FIMO = (
    "motif_id\tmotif_alt_id\tsequence_name\tstart\tstop\tstrand\tscore\tp-value\n"
    "M\tCTCF\tchr1\t101\t119\t+\t20.5\t1e-8\nM\tCTCF\tchr2:1000-2000\t11\t29\t-\t12\t1e-6\n# "
    "done\n"
)
VCF = (
    "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    "1\t100\trs1\tA\tG\t.\t.\t.\n1\t200\t.\tACG\tA\t.\t.\t.\n1\t300\tsv\tN\t<DEL>\t.\t.\tEND=900\n"
)
EXPRESSION = "gene\tK562\tkind\nENSG01.9\t4.5\tHCP\nxyz\t0\tLCP\nnobody\t1\tLCP\n"
GENES = pd.DataFrame(
    {"start": 0, "end": [10, 50, 9], "id": ["ENSG01", "ENSG01", "ENSG02"], "name": ["a", "b", "XYZ"], "type": ""}
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "layout", "values", "summits"),
    [
        (NARROW, "narrowPeak", [7.5, 3], [1050, 2200]),
        (NARROW.replace("\t", ";").replace("7.5", "7,5"), "narrowPeak", [7.5, 3], [1050, 2200]),
        ("chr1\t1000\t1400\t.\t900\t.\t7.5\t-1\t-1\n", "broadPeak", [7.5], [1200]),
        ("track type=bedGraph\nchr1\t1000\t1400\t-2.5\n", "bedGraph", [-2.5], [1200]),
        ("chr1\t1000\t1400\n", "BED", [1], [1200]),
        ("chr1\t1000\t1400\tx\t80\t+\t1000\t1400\t0,0,0\n", "BED", [80], [1200]),
        (
            "chr\tstart\tend\tlength\tabs_summit\tpileup\tfold_enrichment\nchr1\t1001\t1400\t400\t1051\t9\t7.5\n",
            "peaks with a header",
            [7.5],
            [1050],
        ),
    ],
)
def test_peak_layouts(saved, hg19, text, layout, values, summits):
    peaks, report = read_peaks(saved(text), hg19)
    assert (report.layout, peaks["value"].tolist(), peaks["summit"].tolist()) == (layout, values, summits)
    assert peaks.iloc[0, :3].tolist() == ["chr1", 1000, 1400]


def test_ambiguous_or_misplaced_peak_files(saved, hg19):
    with pytest.raises(api.InputError, match="decimal comma or a thousands"):
        read_peaks(saved(NARROW.replace("7.5", "7,500")), hg19)
    with pytest.raises(api.InputError, match="loop file"):
        read_peaks(FILES / "expected.bedpe", hg19)
    with pytest.raises(api.InputError, match=r"does not fit assembly hg19.*past a chromosome's end"):
        read_peaks(saved("chr21\t50000000\t50000100\n"), hg19)


@pytest.mark.parametrize("text", [GTF, BED12])
def test_genes_with_exons(saved, hg19, text):
    gene = read_genes(saved(text), hg19)[0].iloc[0]
    assert gene[["name", "start", "end", "strand"]].tolist() == ["ABC", 100, 900, "-"]
    assert (gene["exon_starts"].tolist(), gene["exon_ends"].tolist()) == ([100, 800], [300, 900])


def test_fimo_and_vcf_count_from_one(saved, hg19):
    assert read_motifs(saved(FIMO), hg19)[0].to_numpy().tolist() == [
        ["chr1", 100, 119, "+", 20.5],
        ["chr2", 1010, 1029, "-", 12],
    ]
    assert read_variants(saved(VCF), hg19)[0][["start", "end"]].to_numpy().tolist() == [
        [99, 100],
        [200, 202],
        [300, 900],
    ]


def test_expression_matches_ids_and_symbols_and_counts_the_rest(saved):
    rows, report = read_expression(saved(EXPRESSION), GENES, {"K": "k562"}, "kind")
    assert rows.to_numpy().tolist() == [[1, 4.5, "HCP"], [2, 0, "LCP"]]
    assert report.dropped == {"that match no gene": 1}


def test_chromosome_spellings(hg19):
    assert [hg19.match(name) for name in ("1", "CHR1", "MT", "x", "chr99")] == ["chr1", "chr1", "chrM", "chrX", None]
    assert [read_assembly(name).sizes["chr1"] for name in ("GRCh38", "mm10")] == [248_956_422, 195_471_971]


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


def test_text_past_the_limit_is_refused(tmp_path, hg19, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(NARROW.encode() * 100))
    with pytest.raises(api.InputError, match="the limit"):
        read_peaks(tmp_path / "bomb.gz", hg19)


READERS = [
    *(
        (read_peaks, NARROW),
        (read_regions, NARROW),
        (read_genes, GTF),
        (read_genes, BED12),
        (read_motifs, FIMO),
        (read_variants, VCF),
    ),
    (lambda path, _: read_expression(path, GENES, {"K": "K562"}), EXPRESSION),
    (lambda path, _: read_assembly(path), "chr1\t1000\nchr2\t900\n"),
    *(
        (lambda path, _: api.read_loops(path, "hg19"), each.read_text())
        for each in sorted((FILES / "loops").iterdir())
        if each.suffix != ".gz"
    ),
]
PIECES = st.sampled_from(
    ["", "\t", "\n", ",", ";", '"', " ", "#", "-1", "1e400", "9" * 25, "NA", "inf", ".", "\0", "é", "chr1", ":"]
)


@pytest.mark.parametrize(("reader", "text"), READERS, ids=range(len(READERS)))
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), PIECES), min_size=1, max_size=4))
def test_damaged_text_is_read_or_refused_but_never_crashes(tmp_path_factory, hg19, reader, text, damage):
    for place, length, piece in damage:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + length :]
    (path := tmp_path_factory.getbasetemp() / "damaged.txt").write_text(text)
    with contextlib.suppress(api.InputError):
        assert reader(path, hg19) is not None


def test_every_real_peak_and_annotation_file(real, hg19):
    for path in [*(real / "peaks").rglob("*.gz"), *(real / "signal").glob("*.bedGraph.gz")]:
        raw = pd.read_csv(path, sep="\t", header=None)
        peaks, report = read_peaks(path, hg19)
        assert report.layout == path.suffixes[-2][1:]
        np.testing.assert_allclose(peaks["value"], raw[raw[0].isin(hg19.sizes)][min(6, raw.shape[1] - 1)])
    assert read_regions(real / "annotation/hg19-blacklist.v2.bed.gz", hg19)[1].kept == 834
    genes = read_genes(real / "annotation/genes_RefSeq_collapsed.hg19.bed", hg19)[0]
    assert genes.query("name == 'MYC'")[["id", "type"]].to_numpy().tolist() == [["ENSG00000136997", "protein_coding"]]


def test_real_contact_map(real, hg19):
    path = real / "hic/GM12878_Rao2014_2.5Mb.cool"
    square, start, size = read_contacts(path, hg19, "chr1", 11_000_000, 60_000_000)
    assert (square.shape, start, size) == ((20, 20), 10_000_000, 2_500_000)
    assert np.diag(square, 1).mean() > 3 * np.diag(square, 10).mean() > 0
    with pytest.raises(api.InputError, match="does not fit assembly hg38"):
        check_contacts(path, read_assembly("hg38"))


def test_a_multi_resolution_map_is_read_at_the_finest_size_that_fits(real, hg19, tmp_path):
    cooler.zoomify_cooler(
        str(real / "hic/GM12878_Rao2014_2.5Mb.cool"), str(path := tmp_path / "x.mcool"), [10**7], 10**7
    )
    assert "2,500,000, 10,000,000 bp" in check_contacts(path, hg19).layout
    assert read_contacts(path, hg19, "chr1", 0, 10**8)[2] == 2_500_000


def test_a_row_of_units_is_not_the_header(hg19, tmp_path):
    (path := tmp_path / "x.csv").write_text("chrom,end,start,value\ntext,bp,bp,RPM\nchr1,900,100,2.5\n")
    assert read_peaks(path, hg19)[0].iloc[0, :4].tolist() == ["chr1", 100, 900, 2.5]


def test_a_first_chromosome_without_a_length_is_an_error(tmp_path):
    (path := tmp_path / "x.sizes").write_text("chr1\tNA\nchr2\t5000\n")
    with pytest.raises(api.InputError, match="line 1: the length is 'NA'"):
        read_assembly(path)


def test_a_chain_that_is_cut_short_is_an_error(tmp_path):
    (chain := tmp_path / "x.chain").write_text("chain 1 chr1 9000 + 0 9000 chr1 9500 + 0 9500 1\n4000\t0\t500\n")
    (loops := tmp_path / "x.bedpe").write_text("chr1\t10\t20\tchr1\t3000\t3010\n")
    with pytest.raises(api.InputError, match=r"line 1: .* cut short"):
        api.read_loops(loops, "hg19", liftover=chain)


def test_an_expression_row_that_has_slipped_is_an_error(tmp_path):
    genes = pd.DataFrame({"start": 0, "end": 9, "id": "", "name": ["A", "B", "C"], "type": ""})
    (path := tmp_path / "x.csv").write_text("gene,note,K\nA,,1\nB,1,5,2\nC,,3\n")
    with pytest.raises(api.InputError, match="line 3: '2' stands under no header"):
        read_expression(path, genes, {"K": "K"})
