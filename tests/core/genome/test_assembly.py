from dataclasses import replace
from pathlib import Path

import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.chrom_sizes import read_assembly


def test_chromosome_spellings(hg19):
    assert [hg19.match(name) for name in ("1", "CHR1", "MT", "x", "chr99")] == ["chr1", "chr1", "chrM", "chrX", None]
    assert hg19.match("8.0") == "chr8"


@pytest.mark.parametrize(
    ("synonym", "name", "chrom", "length", "accessions"),
    [
        ("GRCh37", "hg19", "chr8", 146_364_022, ["NC_000008.10", "CM000670.1", "nc_000008"]),
        ("GRCh38", "hg38", "chr1", 248_956_422, ["NC_000001.11", "CM000663.2"]),
        ("T2T-CHM13", "hs1", "chr8", 146_259_331, ["NC_060932.1", "CP068270.2"]),
        ("GRCm38", "mm10", "chr1", 195_471_971, ["NC_000067.6", "CM000994.2"]),
        ("GRCm39", "mm39", "chr1", 195_154_279, ["NC_000067.7", "CM000994.3"]),
        ("BDGP6", "dm6", "chr2L", 23_513_712, ["NT_033779.5", "AE014134.6", "2L"]),
        ("GRCz11", "danRer11", "chr1", 59_578_282, ["NC_007112.7", "CM002885.2"]),
    ],
)
def test_named_assemblies(synonym, name, chrom, length, accessions):
    assembly = read_assembly(synonym)
    assert assembly == read_assembly(name)
    assert (assembly.name, assembly.sizes[chrom]) == (name, length)
    assert {assembly.match(accession) for accession in accessions} == {chrom}
    assert {assembly.match(accession) for accession in assembly.accessions} == set(assembly.sizes)


@pytest.mark.parametrize("accession", ["NC_000008.11", "NC_000008.9", "CM000670.2", "NC_060932.1", "NC_060932"])
def test_an_accession_of_another_assembly_is_refused(hg19, accession):
    with pytest.raises(InputError, match=f"x.bed does not fit assembly hg19: its {accession} is chr8 of another"):
        hg19.codes(["chr1", accession], "x.bed")
    with pytest.raises(InputError, match=r"x\.bam does not fit assembly hg19"):
        hg19.spellings_in(Path("x.bam"), {"chr1": hg19.sizes["chr1"], accession: 5})
    assert replace(hg19, checked=False).match(accession) == "chr8"


def test_spike_ins_and_mitochondria_are_no_sign_of_another_assembly(hg19):
    assert hg19.codes(["NT_033779.5", "NC_012920.1", "CP068254.1"]).tolist() == [-1, 24, 24]
