"""A study without loops takes the right shipped model, and gives what the same files give without a study."""

import numpy as np
import pandas as pd
import pytest
from peaks_alone import ASSEMBLY, GENOME, PEAKS, planted_sites, write_files, write_study
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.prediction.fallback import ShippedModel
from loopscope.core.analyses.prediction.tasks import GenomeModel, can_predict, default_prediction
from loopscope.core.pairs.sites import has_peak_sites

SIGNAL = "chr1\t0\t500\t1.5\nchr1\t500\t900\t2.5\n"


def from_peaks(folder, genome=True, tracks=("CTCF",)):
    files = dict.fromkeys(tracks, folder / PEAKS)
    return api.predict_from_peaks(folder / ASSEMBLY, files, jobs=1, genome=folder / GENOME if genome else None)


@pytest.mark.parametrize("genome", [True, False])
@pytest.mark.parametrize("tracks", [("CTCF",), ("Rad21",), ("Rad21", "CTCF")])
def test_a_study_gives_what_its_files_give(tmp_path, tracks, genome):
    write_study(tmp_path, genome, "\n".join(f'{name} = "{PEAKS}"' for name in tracks))
    model = default_prediction(api.Study(tmp_path), "Mine").model
    assert model == ShippedModel(tuple(sorted(map(str.upper, tracks))))
    pd.testing.assert_frame_equal(api.predict(tmp_path, "Mine", jobs=1), from_peaks(tmp_path, genome, tracks))


def test_the_best_pairs_have_motifs_that_face_each_other(tmp_path):
    strand = planted_sites().set_index(["chrom", "at"])["strand"]
    best = from_peaks(write_files(tmp_path)).nlargest(15, "score")
    assert {(strand[pair.chrom, pair.left], strand[pair.chrom, pair.right]) for pair in best.itertuples()} == {
        ("+", "-")
    }


def test_a_chromosome_without_sequence_takes_the_model_without_motifs(tmp_path):
    partly = api.predict(write_study(tmp_path / "partly", sequenced=["chr1"]), "Mine", jobs=1)
    whole, none = from_peaks(write_files(tmp_path / "whole")), from_peaks(tmp_path / "whole", genome=False)
    sequenced = partly["chrom"] == "chr1"
    assert not np.allclose(whole["score"], none["score"], atol=0.01)
    np.testing.assert_allclose(partly["score"], np.where(sequenced, whole["score"], none["score"]), atol=1e-6)
    assert partly["score"].equals(from_peaks(tmp_path / "partly")["score"])
    assert "less sure on chr2" in partly.attrs["summary"]
    tested = [list(table.attrs["tiers"][0]["measured"].values()) for table in (whole, none, partly)]
    assert tested[0] + tested[1] == tested[2]


def test_a_plain_build_predicts_and_clean_keeps_it(tmp_path):
    api.build(write_study(tmp_path), jobs=1)
    study = api.Study(tmp_path)
    assert api.clean(study).removed == 0
    assert study.stored(default_prediction(study, "Mine")).scores["score"].max() > 0.1


def test_peaks_beside_a_signal_track_are_drafted_as_sites_and_used(tmp_path):
    (write_files(tmp_path) / "Mine_CTCF.bedGraph").write_text(SIGNAL)
    api.init(tmp_path)
    assert api.Study(tmp_path).line("Mine").sites == PEAKS
    assert api.predict(tmp_path, "Mine", jobs=1)["score"].equals(from_peaks(tmp_path)["score"])


def test_peaks_without_heights_are_refused_with_the_remedy(tmp_path):
    write_study(tmp_path, genome=False, tracks='CTCF = "plain.bed"')
    peaks = pd.read_csv(tmp_path / PEAKS, sep="\t", header=None)
    peaks[[0, 1, 2]].to_csv(tmp_path / "plain.bed", sep="\t", header=False, index=False)
    remedy = "the CTCF peaks have none. Give the narrowPeak"
    assert any(remedy in (finding.warning or "") for finding in api.check(tmp_path))
    with pytest.raises(api.InputError, match=remedy):
        api.build(tmp_path, jobs=1)
    with pytest.raises(api.InputError, match=remedy):
        api.predict_from_peaks(tmp_path / ASSEMBLY, {"CTCF": tmp_path / "plain.bed"})


def test_signal_alone_is_refused_with_the_remedy(tmp_path):
    (write_study(tmp_path, genome=False, tracks='CTCF = "c.bedGraph"') / "c.bedGraph").write_text(SIGNAL)
    assert not can_predict(api.Study(tmp_path), "Mine")
    with pytest.raises(api.InputError, match="call peaks from them first"):
        api.predict(tmp_path, "Mine")


def test_a_line_with_ctcf_alone_learns_only_from_lines_with_ctcf_sites(tmp_path):
    write_planted(tmp_path, A={}, B={})
    edit(tmp_path, 'loops = "B.bedpe"\n', "")
    edit(tmp_path, 'RAD21 = "B', 'CTCF = "B')
    edit(tmp_path, 'YY1 = "A', 'CTCF = "A')
    assert default_prediction(api.Study(tmp_path), "B").model == ShippedModel(("CTCF",))
    edit(tmp_path, 'loops = "A.bedpe"\n', 'loops = "A.bedpe"\nsites = "CTCF"\n')
    assert default_prediction(api.Study(tmp_path), "B").model == GenomeModel(("A",), ("CTCF",), for_others=True)


def test_a_line_that_shares_no_track_with_those_that_have_loops_falls_back(tmp_path):
    write_planted(tmp_path, A={}, B={})
    edit(tmp_path, 'loops = "B.bedpe"\n', "")
    edit(tmp_path, 'RAD21 = "A', 'SMC3 = "A')
    edit(tmp_path, 'loops = "A.bedpe"\n', 'loops = "A.bedpe"\nsites = "SMC3"\n')
    study = api.Study(tmp_path)
    assert default_prediction(study, "B").model == ShippedModel(("RAD21",))
    with pytest.raises(api.InputError, match="share no architectural track"):
        default_prediction(study, "B", ["A"])


def test_a_line_with_loops_keeps_their_anchors_as_its_sites(planted):
    edit(planted, "RAD21 =", "CTCF =")
    assert not has_peak_sites(api.Study(planted), "A")
