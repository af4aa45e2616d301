import pytest

from loopscope.core.study.file_names import plain_combination, read_names


@pytest.mark.parametrize(
    ("file", "cell", "track"),
    [
        ("Patient7_ctcf_peaks.bed", "Patient7", "CTCF"),
        ("CTCF_Patient7_rep1.bed", "Patient7", "CTCF"),
        ("Patient7/peaks/CTCF.bed", "Patient7", "CTCF"),
        ("batch1/Patient7_CTCF.bed", "Patient7", "CTCF"),
        ("k562/ENCFF000AAA.bed.gz", "K562", ""),
        ("MyLineRad21.bed", "MyLine", "RAD21"),
        ("K562H3K27ac.bw", "K562", "H3K27ac"),
        ("hela_s3_ChIP-seq_h3k4ME3.bw", "HeLa-S3", "H3K4me3"),
        ("K562_auxin_RAD21.bed", "K562_auxin", "RAD21"),
        ("KO_K562_RAD21.bed", "KO_K562", "RAD21"),
        ("CTCF_ChIAPET_Tang2015.txt", "", "CTCF"),
        ("GM2010_CTCF_Rao2014.bed", "GM2010", "CTCF"),
        ("K562_NIPBL.bed", "K562", "NIPBL"),
        ("wgEncodeAwgTfbsHaibK562Bcl3Pcr1xUniPk.narrowPeak.gz", "K562", "BCL3"),
        ("wgEncodeUwDnaseK562PkRep1.narrowPeak", "K562", "DNase"),
        ("wgEncodeBroadHistoneK562ControlStdSig.bigWig", "K562", ""),
    ],
)
def test_names(file, cell, track):
    assert read_names(file) == (cell, track)


def test_a_known_cell_line_is_not_found_inside_an_assay():
    assert read_names("B_POLR2A.bed", ["A"]) == ("B", "POLR2A")


@pytest.mark.parametrize(
    ("files", "combination"),
    [
        ("CTCF_rep1.bed CTCF_rep2.bed", "replicates"),
        ("wgEncodeUwDnaseK562PkRep1.bed wgEncodeUwDnaseK562PkRep2.bed", "replicates"),
        ("RNA.plus.bw RNA.minus.bw", "strands"),
        ("CTCF.bed CTCF-2.bed", None),
        ("CTCF.bed CTCF_rep1.bed", None),
        ("CTCF_1.bed CTCF_2.bed", None),
        ("old/CTCF_rep1.bed new/CTCF_rep1.bed", None),
        ("CTCF_rep1.bed CTCF_rep2.bw", None),
    ],
)
def test_only_plain_replicates_and_strands_belong_together(files, combination):
    assert plain_combination(files.split()) == combination
