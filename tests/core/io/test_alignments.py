import pysam

from loopscope.core.io.alignments import read_alignments
from loopscope.core.io.report import Report


def test_only_primary_reads_that_passed_qc_count(tmp_path, hg19):
    path, report = tmp_path / "x.bam", Report("x.bam")
    with pysam.AlignmentFile(path, "wb", reference_names=["NC_000008.10"], reference_lengths=[146_364_022]) as bam:
        for place, flag in enumerate([0, 16, 4, 256, 512, 512 + 16, 1024, 2048], 1):
            record = f"r{place}\t{flag}\tNC_000008.10\t{place}01\t30\t50M\t*\t0\t0\t*\t*"
            bam.write(pysam.AlignedSegment.fromstring(record, bam.header))
    [(chrom, reads, _)] = read_alignments(path, hg19, report)
    assert (chrom, reads.to_numpy().tolist()) == ("chr8", [[100, 150], [200, 250]])
    assert report.dropped == {"unmapped": 1, "secondary": 1, "that failed QC": 2, "duplicates": 1, "supplementary": 1}
