from loopscope.core.io.chrom_sizes import read_assembly


def test_chromosome_spellings(hg19):
    assert [hg19.match(name) for name in ("1", "CHR1", "MT", "x", "chr99")] == ["chr1", "chr1", "chrM", "chrX", None]
    assert [read_assembly(name).sizes["chr1"] for name in ("GRCh38", "mm10")] == [248_956_422, 195_471_971]
