import pytest
from planted import FILES
from resaved import in_every_style, resaved
from sample_files import BED12, GTF, saved

from loopscope.core.errors import InputError
from loopscope.core.io.genes import read_genes


@pytest.mark.parametrize("text", [GTF, BED12])
def test_genes_with_exons(tmp_path, hg19, text):
    gene = read_genes(saved(tmp_path, text), hg19)[0].iloc[0]
    assert gene[["name", "start", "end", "strand"]].tolist() == ["ABC", 100, 900, "-"]
    assert (gene["exon_starts"].tolist(), gene["exon_ends"].tolist()) == ([100, 800], [300, 900])


def test_real_genes(real, hg19):
    genes = read_genes(real / "annotation/genes_RefSeq_collapsed.hg19.bed", hg19)[0]
    assert genes.query("name == 'MYC'")[["id", "type"]].to_numpy().tolist() == [["ENSG00000136997", "protein_coding"]]


def described(genes):
    exons = [list(zip(gene.exon_starts, gene.exon_ends, strict=True)) for gene in genes.itertuples()]
    return genes.assign(exons=exons)[["name", "id", "type", "start", "end", "exons"]].to_numpy().tolist()


@in_every_style
@pytest.mark.parametrize(
    ("name", "gene_id", "gene_type", "exons"),
    [
        ("ncbi.gtf", "AAA1", "protein_coding", [(1000, 1500)]),
        ("ensembl.gff3", "ENSG00000000001", "protein_coding", [(1000, 1500)]),
        ("refFlat.txt", "AAA1", "", [(1000, 1500), (5000, 6000)]),
    ],
)
def test_one_gene_in_each_layout(tmp_path, hg19, style, name, gene_id, gene_type, exons):
    genes = read_genes(resaved(tmp_path, name, style), hg19)[0]
    assert genes[["chrom", "strand"]].to_numpy().tolist() == [["chr8", "+"]]
    assert described(genes) == [["AAA1", gene_id, gene_type, 1000, 6000, exons]]


@in_every_style
def test_copies_of_a_gene_stay_apart(tmp_path, hg19, style):
    genes = read_genes(resaved(tmp_path, "copies.gtf", style), hg19)[0]
    assert genes[["name", "start", "end"]].to_numpy().tolist() == [
        ["DUP1", 1000, 2000],
        ["DUP1", 40_001_000, 40_002_000],
    ]


def test_an_ensembl_id_is_one_gene_even_if_its_transcripts_do_not_overlap(tmp_path, hg19):
    text = (FILES / "other/copies.gtf").read_text().replace('gene_id "DUP1"', 'gene_id "ENSG07"')
    assert read_genes(saved(tmp_path, text), hg19)[0][["start", "end"]].to_numpy().tolist() == [[1000, 40_002_000]]


def test_exons_alone_join_by_transcript(tmp_path, hg19):
    exons = [("a", 101, 200), ("a", 801, 900), ("b", 401, 500), ("b", 951, 990)]
    text = "".join(f'1\ts\texon\t{a}\t{b}\t.\t+\t.\tgene_id "G"; transcript_id "{name}";\n' for name, a, b in exons)
    assert described(read_genes(saved(tmp_path, text), hg19)[0]) == [
        ["G", "G", "", 100, 990, [(100, 200), (400, 500), (800, 900), (950, 990)]]
    ]


def test_ncbi_gff3_with_nested_parts_and_appended_sequence(tmp_path, hg19):
    parts = [
        ("region", 1, 9000, "ID=NC_000008.10:1..9000"),
        ("gene", 101, 900, "ID=gene-MIR1;Name=MIR1%2C2;gene_biotype=miRNA"),
        ("primary_transcript", 101, 900, "ID=rna-1;Parent=gene-MIR1;Name=NR_1"),
        ("miRNA", 201, 222, "ID=rna-2;Parent=rna-1"),
        ("exon", 201, 222, "ID=exon-1;Parent=rna-2,rna-1"),
        ("pseudogene", 2001, 3000, "ID=gene-P;Name=P"),
    ]
    text = "".join(f"NC_000008.10\ts\t{kind}\t{a}\t{b}\t.\t+\t.\t{rest}\n" for kind, a, b, rest in parts)
    genes, report = read_genes(saved(tmp_path, text + "##FASTA\n>chr8\nACGT\n"), hg19)
    assert described(genes) == [["MIR1,2", "MIR1", "miRNA", 100, 900, [(200, 222)]], ["P", "P", "", 2000, 3000, []]]
    assert report.dropped == {"lines of appended sequence": 2, "that are no gene, transcript or exon": 1}


@pytest.mark.parametrize(
    ("before", "after", "name"), [("", "", "NM_1"), ("", "\tP01\tuc1", "NM_1"), ("585\t", "\t0\tAAA1\tcmpl", "AAA1")]
)
def test_ucsc_tables(tmp_path, hg19, before, after, name):
    text = f"{before}NM_1\tchr8\t-\t10\t60\t12\t58\t2\t10,50,\t15,60,{after}\n"
    assert described(read_genes(saved(tmp_path, text), hg19)[0]) == [[name, name, "", 10, 60, [(10, 15), (50, 60)]]]


def test_genes_on_another_assembly_s_accessions_are_refused(tmp_path, hg19):
    text = (FILES / "other/ncbi.gtf").read_text().replace("NC_000008.10", "NC_000008.11")
    with pytest.raises(InputError, match="does not fit assembly hg19"):
        read_genes(saved(tmp_path, text), hg19)


def test_a_damaged_first_row_is_no_title(tmp_path, hg19):
    text = (FILES / "other/ncbi.gtf").read_text().replace("1001", "NA", 1)
    with pytest.raises(InputError, match="line 2: the start is 'NA'"):
        read_genes(saved(tmp_path, text), hg19)
