import pytest
from resaved import in_every_style, resaved
from sample_files import FIMO, saved

from loopscope.core.errors import InputError
from loopscope.core.io.motifs import read_motifs


def test_fimo_counts_from_one(tmp_path, hg19):
    assert read_motifs(saved(tmp_path, FIMO), hg19)[0].to_numpy().tolist() == [
        ["chr1", 100, 119, "+", 20.5],
        ["chr2", 1010, 1029, "-", 12],
    ]


def named(folder, names):
    return saved(folder, "".join(f"chr1\t{row}00\t{row}19\t{name}\t7\t+\n" for row, name in enumerate(names, 1)))


@in_every_style
@pytest.mark.parametrize(
    ("name", "motif", "others"),
    [
        ("fimo_two_motifs.tsv", ["chr1", 1_000_181, 1_000_200, "-", 15.2], 1),
        ("jaspar_all_tfs.bed", ["chr1", 1_200_000, 1_200_019, "+", 700], 2),
        ("homer_motifs.txt", ["chr1", 1_200_000, 1_200_020, "+", 9.5], 0),
    ],
)
def test_one_ctcf_motif_in_each_layout(tmp_path, hg19, style, name, motif, others):
    rows, report = read_motifs(resaved(tmp_path, name, style), hg19)
    assert rows.to_numpy().tolist() == [motif]
    assert report.dropped.get("of other factors", 0) == others


@pytest.mark.parametrize(
    "names",
    [
        ["MA0139.1", "MA1929.1"],
        ["CCACCAGGGGGCGC", "TGGCCACCAGGTGGCAGCA"],
        ["Motif1", "Motif1"],
        ["BS1", "BS2", "BS3"],
        [".", "17", "chr1:5-24", "simulated"],
        ["M4427_1.02"],
        ["Ctcf", "CTCF_HUMAN.H11MO.0.A", "site_3"],
    ],
)
def test_ids_and_sequences_are_taken_for_ctcf(tmp_path, hg19, names):
    assert len(read_motifs(named(tmp_path, names), hg19)[0]) == len(names)


@pytest.mark.parametrize("other", ["CTCFL", "MA0095.2", "su(Hw)", "BORIS(Zf)/K562-CTCF-ChIP-Seq/Homer"])
def test_other_factors_beside_ctcf_are_counted(tmp_path, hg19, other):
    rows, report = read_motifs(named(tmp_path, [other, "MA0139.1"]), hg19)
    assert (rows["start"].tolist(), report.dropped) == ([200], {"of other factors": 1})


@pytest.mark.parametrize("names", [["SP1", "GATA1"], ["YY1_1", "YY1_2", "YY1_3"], ["CTCFL"], ["Sox2(HMG)/mES/Homer"]])
def test_other_factors_alone_are_an_error(tmp_path, hg19, names):
    with pytest.raises(InputError, match="none of CTCF"):
        read_motifs(named(tmp_path, names), hg19)


def test_fimo_on_named_sequences(tmp_path, hg19):
    text = FIMO.replace("chr2:1000-2000", "peak_1::chr2:1000-2000(-)")
    assert read_motifs(saved(tmp_path, text), hg19)[0].iloc[1].tolist() == ["chr2", 1971, 1990, "+", 12]


def test_the_strand_may_stand_in_place_of_the_name(tmp_path, hg19):
    rows = read_motifs(saved(tmp_path, "chr1\t11\t30\t-\t24.5\n"), hg19)[0]
    assert rows.to_numpy().tolist() == [["chr1", 11, 30, "-", 24.5]]
