import numpy as np
import pytest
from planted import FILES, edit
from sample_files import NARROW

from loopscope.core import api
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.peaks import read_peaks
from loopscope.core.pairs.sites import site_source
from loopscope.core.tracks.registry import format_of
from loopscope.core.tracks.source import open_file

BIGBED = FILES / "other/peaks.bigNarrowPeak"
TAGS = FILES / "other/reads.tagAlign"
SIGNAL = "".join(f"chr1\t{at}\t{at + 50}\t{at % 7}\n" for at in range(0, 1000, 50)).encode()
SCORED_PEAKS = "".join(f"chr1\t{at}\t{at + 50}\t{at % 7}\n" for at in range(0, 10_000, 500)).encode()


@pytest.mark.parametrize(
    ("content", "name", "form"),
    [
        ((FILES / "format-1-all/A_H3K4me3.bigWig").read_bytes(), "x.bed", "bigWig"),
        ((FILES / "format-1-all/A_DNase.bam").read_bytes(), "x.narrowPeak", "BAM"),
        (BIGBED.read_bytes(), "x.bw", "bigBed"),
        (TAGS.read_bytes(), "x.narrowPeak", "tagAlign"),
        (TAGS.read_bytes().replace(b"N\t1000", b"U0\t0"), "x.bed", "tagAlign"),
        (SIGNAL, "x.narrowPeak", "bedGraph"),
        (SIGNAL, "x.wig", "bedGraph"),
        (SIGNAL, "x.bigWig", "bedGraph"),
        (SCORED_PEAKS, "x.bed", "peaks"),
        (SCORED_PEAKS, "x.bdg", "bedGraph"),
        (b"track type=bedGraph\n" + SCORED_PEAKS, "x.bed", "bedGraph"),
        (NARROW.encode(), "x.bedGraph", "peaks"),
        (NARROW.encode(), "x.tagAlign", "peaks"),
        ((FILES / "other/homer_pos2bed.bed").read_bytes(), "x.bed", "peaks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_content_decides(tmp_path, content, name, form):
    (tmp_path / name).write_bytes(content)
    assert format_of(tmp_path / name).name == form


def test_a_cram_named_as_a_bam_gets_its_remedy(tmp_path, hg19):
    (tmp_path / "x.bam").write_bytes(b"CRAM\x03\x00")
    with pytest.raises(api.InputError, match="samtools view"), open_file(tmp_path / "x.bam", hg19):
        pass


@pytest.mark.parametrize("content", [SIGNAL, TAGS.read_bytes()], ids=["bedGraph", "reads"])
def test_signal_named_as_peaks_gives_no_sites(planted, content):
    (planted / "x.narrowPeak").write_bytes(content)
    edit(planted, "[cell_lines.A]\n", '[cell_lines.A]\nsites = "x.narrowPeak"\n')
    with pytest.raises(api.InputError, match="Sites need a peak file"):
        site_source(api.Study(planted), "A")


@pytest.mark.parametrize("separator", ["\t", ",", " "])
def test_tags_count_as_reads_do(tmp_path, hg19, separator):
    (tmp_path / "x.txt").write_text(TAGS.read_text().replace("\t", separator))
    with open_file(tmp_path / "x.txt", hg19) as (track, _):
        assert track.read_count == 2
        per_kb_per_million = track.bin("chr1", np.array([[999_000, 1_000_000, 1_000_010, 1_001_010]]))
    np.testing.assert_allclose(per_kb_per_million, [[0, 1 / 0.01 / 2e-6, 2 / 1 / 2e-6]])


def test_a_bigbed_reads_as_its_peaks(tmp_path, hg19):
    peaks, report = read_peaks(BIGBED, hg19)
    assert report.layout == "narrowPeak"
    assert peaks.to_numpy().tolist() == [["chr1", 1000, 1400, 7.5, 1050], ["chr2", 2000, 2400, 3, 2200]]
    with pytest.raises(api.InputError, match="does not fit assembly hg38"), open_file(BIGBED, read_assembly("hg38")):
        pass
    (tmp_path / "cut.bb").write_bytes(BIGBED.read_bytes()[:-10])
    with pytest.raises(api.InputError, match="truncated or damaged bigBed"):
        read_peaks(tmp_path / "cut.bb", hg19)
