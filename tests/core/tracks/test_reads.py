import numpy as np
import pysam
import pytest
from toy_tracks import TOY, as_loops, binned, edges_of, write_bam

from loopscope.core import api
from loopscope.core.io import alignments
from loopscope.core.tracks.source import open_file


def read_by_read(path, chrom, pairs):
    counts, total = np.zeros((len(pairs), 1500)), 0
    windows = np.array([edges_of(*pair) for pair in pairs])
    with pysam.AlignmentFile(path) as bam:
        for read in bam.fetch(until_eof=True):
            if read.is_unmapped or read.is_secondary or read.is_duplicate:
                continue
            total += 1
            if (
                read.reference_name == chrom
                and read.reference_end > windows.min()
                and read.reference_start < windows.max()
            ):
                counts += np.any(
                    [(windows[:, :-1] < end) & (windows[:, 1:] > start) for start, end in read.get_blocks()], axis=0
                )
    return counts / (np.diff(windows) / 1e3) / (total / 1e6)


def test_spliced_paired_and_unsorted_reads(tmp_path, monkeypatch):
    monkeypatch.setattr(alignments, "_CHUNK_READS", 50)
    pairs = [(100, 700), (2500, 3333), (4000, 1900)]
    with open_file(write_bam(tmp_path / "reads.bam", 0), TOY) as (track, report):
        np.testing.assert_allclose(binned(track, pairs), read_by_read(tmp_path / "reads.bam", "1", pairs), rtol=1e-5)
    assert set(report.dropped) == {"unmapped", "secondary", "duplicates"}
    assert report.kept + sum(report.dropped.values()) == 400
    assert [path.name for path in tmp_path.iterdir()] == ["reads.bam"]


@pytest.mark.parametrize(
    ("name", "assembly"), [("A549_CAGE.chr21.bam", "hg19"), ("GM12878_CTCF.chr21.hg38.bam", "hg38")]
)
def test_real_bams(real, name, assembly):
    pairs = [(34_800_000, 150_001), (34_900_000, 2_345)]
    found = api.bin_track(real / "signal" / name, as_loops("chr21", pairs), assembly)
    assert found.any()
    np.testing.assert_allclose(found, read_by_read(real / "signal" / name, "chr21", pairs), rtol=1e-5)
