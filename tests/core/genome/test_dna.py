import numpy as np

from loopscope.core.genome.dna import UNKNOWN, Genome, decode, encode, reverse_complement


def test_each_letter_has_one_code_in_either_case():
    assert encode("ACGTacgtNnR-é").tolist() == [0, 1, 2, 3, 0, 1, 2, 3, *[UNKNOWN] * 5]
    assert decode(encode("acgtRN")) == "ACGTNN"


def test_the_other_strand_is_read_along_the_last_axis():
    rows = reverse_complement(np.stack([encode("AACGN"), encode("TTTGC")]))
    assert [decode(row) for row in rows] == ["NCGTT", "GCAAA"]
    assert rows.dtype == np.uint8


def test_there_is_no_base_off_the_ends_or_on_other_chromosomes():
    genome = Genome.from_text({"chr1": "ACGT"})
    assert decode(genome.fetch("chr1", -2, 7)) == "NNACGTNNN"
    assert decode(genome.fetch("chr1", 2, 2)) == ""
    windows = genome.windows(["chr1", "chr2", "chr1", "chr1"], [3, 0, -9, 9], 3)
    assert [decode(row) for row in windows] == ["TNN", "NNN", "NNN", "NNN"]
    assert genome.windows([], [], 5).shape == (0, 5)
