import numpy as np
import pandas as pd
import pytest
from bacterium import GENES, LENGTH, PEAKS, write_bacterium
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.sequence.negatives import GC_TOLERANCE, gene_contexts
from loopscope.core.analyses.sequence.windows import WIDTH, BindingWindows, sequence_splits, too_few
from loopscope.core.genome.dna import decode

GCRA = BindingWindows("Wild", "GcrA")


def letters_of(study):
    return (study.folder / "bug.fa").read_text().split()[1]


def pairs_of(windows):
    return np.split(windows.rows["position"].to_numpy(), 2)


def test_each_negative_matches_its_peak_and_avoids_peaks_and_the_blacklist(tmp_path):
    (tmp_path / "black.bed").write_text("NC_1\t100000\t115000\n")
    study = write_bacterium(tmp_path, top='blacklist = "black.bed"')
    windows, letters = study.run(GCRA), letters_of(study)
    positives, negatives = pairs_of(windows)
    assert len(positives) > 0.85 * PEAKS and windows.report.dropped["in the blacklist"]
    assert windows.report.kept + sum(windows.report.dropped.values()) == PEAKS
    assert list(map(decode, windows.bases)) == [letters[at - 130 : at + 131] for at in windows.rows["position"]]

    gc, negative_gc = np.split(np.array([sum(map(decode(row[30:231]).count, "GC")) for row in windows.bases]), 2)
    assert np.abs(gc - negative_gc).max() <= GC_TOLERANCE < gc.std()
    assert np.array_equal(gene_contexts(positives, GENES), gene_contexts(negatives, GENES))
    assert len(set(gene_contexts(positives, GENES))) == 4
    assert np.array_equal(*np.split(windows.rows["group"].to_numpy(), 2))
    peaks = pd.read_csv(tmp_path / "GcrA.narrowPeak", sep="\t", header=None)
    for start, end in [*zip(peaks[1], peaks[2], strict=True), (100_000, 115_000)]:
        assert not ((negatives + 131 > start) & (negatives - 130 < end)).any()
    assert np.diff(np.sort(windows.rows["position"])).min() >= WIDTH


def test_peaks_without_a_window_are_counted_by_reason(tmp_path):
    letters = letters_of(write_bacterium(tmp_path, genes=False))
    letters = letters[:30_000] + "N" + letters[30_001:40_000] + "GC" * 200 + letters[40_400:]
    (tmp_path / "bug.fa").write_text(f">NC_1\n{letters}\n")
    middles = {20_000: 1, 20_200: 9, 30_100: 1, 40_200: 1, LENGTH // 10: 1, LENGTH - 100: 1}
    (tmp_path / "plain.bed").write_text("".join(f"NC_1\t{at - 50}\t{at + 50}\t.\t{n}\n" for at, n in middles.items()))
    edit(tmp_path, "GcrA.narrowPeak", "plain.bed")
    windows = api.Study(tmp_path).run(GCRA)
    assert pairs_of(windows)[0].tolist() == [20_200]
    assert windows.report.dropped == {
        "overlapping a stronger peak's window": 1,
        "without sequence": 2,
        "across two blocks": 1,
        "without a matching negative": 1,
    }
    assert "GC alone" in str(windows.report)


def test_both_kinds_of_negatives_draw_the_same_peaks_under_the_cap(tmp_path):
    write_bacterium(tmp_path, genes=False)
    edit(tmp_path, "[cell_lines", "[settings]\nmax_windows = 50\n[cell_lines")
    study = api.Study(tmp_path)
    genomic, shuffled = (
        pairs_of(study.run(BindingWindows("Wild", "GcrA", kind)))[0] for kind in ("genomic", "shuffled")
    )
    assert len(shuffled) == 50 and len(genomic) > 45 and set(genomic) <= set(shuffled)
    assert np.ptp(shuffled) > 0.8 * LENGTH


@pytest.mark.parametrize("negatives", ["genomic", "shuffled"])
def test_no_base_of_one_chromosome_is_both_trained_and_tested_on(tmp_path, negatives):
    study = write_bacterium(tmp_path)
    rows = study.run(BindingWindows("Wild", "GcrA", negatives)).rows
    splits, at = sequence_splits(rows, study), rows["position"].to_numpy()
    assert len(splits) == 5 and sorted(np.concatenate([split.test for split in splits])) == list(rows.index)
    assert all(np.abs(at[split.train, None] - at[split.test]).min() >= WIDTH for split in splits)
    assert too_few(rows, splits) is None
    one_block = rows[rows["group"] == rows["group"][0]].sample(100, replace=True, random_state=0)
    assert "in one fold" in too_few(one_block, sequence_splits(one_block, study))
