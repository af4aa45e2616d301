import pytest
from sample_files import read_loop_file, saved

from loopscope.core import api


def bedpe(length, strands):
    return "".join(
        f"chr1\t{at}\t{at + length}\tchr1\t{at + 50_000}\t{at + 50_000 + length}\t.\t3\t{first}\t{second}\n"
        for at, (first, second) in zip(range(10**6, 10**7, 10**6), strands, strict=False)
    )


def test_reads_are_told_from_stranded_loops(tmp_path):
    any_way = ["++", "-+", "+-", "--"]
    for length, strands in ((19, any_way), (5000, any_way), (34, ["+-", "+-", "+-", "++"])):
        assert read_loop_file(saved(tmp_path, bedpe(length, strands)))[1].kept == 4
    reads = saved(tmp_path, bedpe(50, any_way))
    with pytest.raises(api.InputError, match="single read pairs"):
        read_loop_file(reads)
    assert len(api.read_loops(reads, "hg19", strength_column=8)) == 4


@pytest.mark.parametrize("row", ["r1\tchr1\t100\t+\tchr1\t90000\t-\t300\n", "r1\tchr1\t100\tchr1\t90000\t+\t-\n"])
def test_pair_lists_are_refused(tmp_path, row):
    with pytest.raises(api.InputError, match="single read pairs"):
        read_loop_file(saved(tmp_path, row))


@pytest.mark.parametrize("name", ["GM12878_CTCF_ChIAPET.chr21.hg38.bedpe.gz", "GM12878_HiChIP.chr22.allValidPairs"])
def test_real_read_pairs_are_refused(real, name):
    with pytest.raises(api.InputError, match="single read pairs"):
        read_loop_file(real / "pairs" / name, "hg38")
