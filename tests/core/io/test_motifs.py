from sample_files import FIMO, saved

from loopscope.core.io.motifs import read_motifs


def test_fimo_counts_from_one(tmp_path, hg19):
    assert read_motifs(saved(tmp_path, FIMO), hg19)[0].to_numpy().tolist() == [
        ["chr1", 100, 119, "+", 20.5],
        ["chr2", 1010, 1029, "-", 12],
    ]
