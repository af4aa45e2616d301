import pytest
from sample_files import BED12, GTF, saved

from loopscope.core.io.genes import read_genes


@pytest.mark.parametrize("text", [GTF, BED12])
def test_genes_with_exons(tmp_path, hg19, text):
    gene = read_genes(saved(tmp_path, text), hg19)[0].iloc[0]
    assert gene[["name", "start", "end", "strand"]].tolist() == ["ABC", 100, 900, "-"]
    assert (gene["exon_starts"].tolist(), gene["exon_ends"].tolist()) == ([100, 800], [300, 900])


def test_real_genes(real, hg19):
    genes = read_genes(real / "annotation/genes_RefSeq_collapsed.hg19.bed", hg19)[0]
    assert genes.query("name == 'MYC'")[["id", "type"]].to_numpy().tolist() == [["ENSG00000136997", "protein_coding"]]
