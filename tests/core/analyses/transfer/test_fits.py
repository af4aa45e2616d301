import pandas as pd
import pytest
from planted import edit, keep_loops, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.transfer.analysis import transfer_table
from loopscope.core.analyses.transfer.fits import HomeFit, Transfer, sources_for
from loopscope.core.learning.evaluation import difference
from loopscope.core.pairs.sample import Sample


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    lines = {"A": {}, "Deep": {"depth": 40.0}, "Other": {"factor": "YY1"}}
    return api.Study(write_planted(tmp_path_factory.mktemp("planted"), **lines))


def auroc(study, task):
    return study.run(task).summary["auroc"]


def test_transfer_follows_the_shared_rule_and_ignores_depth(study):
    assert auroc(study, Transfer(("A",), Fit("Deep"))) > 0.85
    assert auroc(study, Transfer(("A",), Fit("Deep"), scaled=False)) < 0.75
    assert auroc(study, Transfer(("A",), Fit("Other"))) < 0.62
    assert ("A", "Other") in sources_for(study, "Deep")
    assert auroc(study, Transfer(("A", "Other"), Fit("Deep"))) > 0.7


def test_transfer_uses_the_protocol_negatives_and_layout_of_its_fit(study):
    everything = study.run(Transfer(("A",), Fit("Deep", protocol="paper")))
    assert everything.summary["pairs"] == len(study.run(Sample("Deep")).pairs)
    assert len(everything.importance) == 3 * 1500 and everything.summary["auroc"] > 0.8
    varied = study.run(Transfer(("A",), Fit("Deep", negatives="rewired", layout="targetfinder")))
    assert varied.scores["candidate"].tolist() == study.run(Sample("Deep", "rewired")).pairs["candidate"].tolist()
    assert len(varied.importance) == 3 * 3


def test_a_track_that_the_source_lacks_is_no_effect_of_the_cell_line(tmp_path):
    edit(write_planted(tmp_path, A={}, B={}), 'REST = "A_REST.narrowPeak"\n', "")
    study, transfer = api.Study(tmp_path), Transfer(("A",), Fit("B"))
    moved, home, full = map(study.run, (transfer, HomeFit(transfer), Fit("B")))
    for metric in ("accuracy", "auroc"):
        assert difference(moved, home, metric).verdict == "within noise"
        assert difference(moved, full, metric).high < -0.15
    assert transfer_table(study)["home_auroc"].tolist() == [home.summary["auroc"]]


def test_another_rule_is_an_effect_of_the_cell_line(study):
    transfer = Transfer(("A",), Fit("Other"))
    assert difference(study.run(transfer), study.run(HomeFit(transfer)), "auroc").high < -0.15


@pytest.mark.parametrize("source", [("chr1", "chr2", "chr3"), ("chr3", "chr4", "chr5"), ("chr4", "chr5", "chr6")])
def test_lines_with_loops_on_different_chromosomes(tmp_path, source):
    write_planted(tmp_path, A={}, B={})
    keep_loops(tmp_path, "A", source)
    keep_loops(tmp_path, "B", ("chr4", "chr5", "chr6"))
    study, transfer = api.Study(tmp_path), Transfer(("A",), Fit("B"))
    moved, home = study.run(transfer), study.run(HomeFit(transfer))
    assert set(moved.scores["chrom"]) == {"chr4", "chr5", "chr6"}
    pd.testing.assert_frame_equal(moved.scores.drop(columns="score"), home.scores.drop(columns="score"))
    assert moved.summary["auroc"] > 0.8
    assert difference(moved, home, "auroc").verdict == "within noise"
