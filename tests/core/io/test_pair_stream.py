from dataclasses import replace

import pytest

from loopscope.core.errors import InputError
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io import lines
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.liftover import Chain
from loopscope.core.io.pair_stream import pair_blocks
from loopscope.core.io.report import Report

ASSEMBLY = Assembly("toy", {"chr1": 100_000, "chr2": 50_000})
BEDPE = "chr1\t100\t150\tchr1\t8951\t9001\tread 1\t\t+\t-\n"
PAIRS = "r\tchr1\t101\tchr1\t9001\t+\t-\n"
PAIR = (0, 100, 9000, False, True)


def read(folder, text, assembly=ASSEMBLY, chain=None):
    path, report = folder / "pairs.txt", Report("pairs.txt")
    path.write_bytes(text.encode())
    blocks = pair_blocks(path, assembly, report, chain)
    return [pair for chrom, at, reverse in blocks for pair in zip(chrom, *at, *reverse, strict=True)], report


@pytest.mark.parametrize(
    "text",
    [
        BEDPE,
        "\ufeffchrom1\tstart1\tend1\tchrom2\tstart2\tend2\r\n\r\n" + BEDPE.replace("\n", "\r\n"),
        "## pairs format v1.0\n#chromsize: chr1 100000\n" + PAIRS,
        "7\t1\t101\t1\t9001\t+\t-\n",
        "track\tchr1\t101\t+\tchr1\t9001\t-\t300\tf1\tf2\t42\t42\n",
        " r  chr1 101 + chr1 9001 - 300\n\t\t\n",
    ],
    ids=["BEDPE", "BEDPE from Windows", "4DN", "4DN of numbers", "HiC-Pro", "HiC-Pro with spaces"],
)
def test_each_format_gives_the_same_five_prime_ends(tmp_path, text):
    pairs, report = read(tmp_path, text)
    assert (pairs, report.dropped) == ([PAIR], {})


@pytest.mark.parametrize("block", [1, 10_000])
def test_other_rows_are_counted(tmp_path, monkeypatch, block):
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", block)
    others = ["! 0 chr1 5 - + NU", "chr1 5 chr1 9000 + + DD", "chr1 5 chr2 9 + +", "chrUn 5 chr1 9 + +"]
    text = "".join(f"r {row}\n" for row in [*others, "chr2 5 chr2 50001 + +"]) + PAIRS
    pairs, report = read(tmp_path, text, replace(ASSEMBLY, checked=False))
    reasons = ["unmapped", "duplicates", "between chromosomes", "on unknown chromosomes", "past a chromosome's end"]
    assert (pairs, report.dropped) == ([PAIR], dict.fromkeys(reasons, 1))
    pairs, report = read(tmp_path, ".\t-1\t-1\tchr1\t5\t55\tr\t0\t.\t+\n" + BEDPE)
    assert (pairs, report.dropped) == ([PAIR], {"unmapped": 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("## pairs format v1.0\n", "no rows of read pairs"),
        ("chr1\t1000\t6000\tchr1\t50000\t55000\t.\t12\n", "holds called loops"),
        ("chr1\t1000\t6000\n", "line 1: these are not read pairs"),
        (PAIRS * 2 + "r\tchr1\t101\tchr", "line 3: .* cut short"),
        (PAIRS * 2 + "r\tchr1\t101\tchr1\t90", "line 3: .* cut short"),
        (PAIRS * 2 + PAIRS.replace("101", "1o1"), "line 3: the position is '1o1'"),
        ("#chromsize: chr1 99000\n" + PAIRS, "does not fit assembly toy: its chr1 has 99,000 bp"),
        (PAIRS.replace("9001", "100001"), "does not fit assembly toy: .* chr1:100,001"),
    ],
    ids=["empty", "loops", "peaks", "cut", "cut in a number", "typo", "stated sizes", "past the end"],
)
def test_a_wrong_file_gets_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_lifting_moves_reads_and_turns_their_strands(tmp_path):
    chain = tmp_path / "chain"
    chain.write_text("chain 1 chr1 20000 + 0 10000 chr2 50000 - 0 10000 1\n10000\n")
    pairs, report = read(tmp_path, PAIRS + PAIRS.replace("9001", "15000"), chain=Chain(chain))
    assert (pairs, report.dropped) == ([(1, 49_899, 40_999, True, False)], {"that did not lift over": 1})


def test_real_hichip_with_spaces_in_its_first_row(real):
    report = Report("HiChIP")
    blocks = pair_blocks(real / "pairs/GM12878_HiChIP.chr22.allValidPairs", read_assembly("hg19"), report)
    assert sum(len(block.chrom) for block in blocks) == 17_671
    assert report.dropped == {"between chromosomes": 12_342}
