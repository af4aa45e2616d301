import os
import threading

import pandas as pd
import pytest
from motif_study import planted_sites, write_motif_study
from planted import edit
from typer.testing import CliRunner

from loopscope.core import api, steps
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants import stored
from loopscope.core.analyses.variants.stored import remove_ranking, stored_rankings
from loopscope.core.cli import app

SITES = planted_sites(20)
BED = f"chr1\t{SITES['at'][3] - 900}\t{SITES['at'][3] + 900}\tnear\nchr1\t2000000\t2000001\tfar\n"


@pytest.fixture
def study(tmp_path):
    study = write_motif_study(tmp_path / "study", SITES, genome=False)
    (tmp_path / "v.bed").write_text(BED)
    study.run(default_prediction(study, "A"))
    return study


def rank(study):
    return api.rank_variants(study, "a", study.folder.parent / "v.bed", all_rows=True)


def only(study):
    (ranking,) = stored_rankings(study.current()).values()
    return ranking


def test_a_ranking_is_stored_once_outlives_clean_and_can_be_removed(study):
    rank(study)
    table = rank(study)
    api.clean(study)
    ranking = only(api.Study(study.path))
    pd.testing.assert_frame_equal(ranking.table[table.columns], table)
    assert (ranking.report.file, ranking.cell, ranking.standing(study)) == ("v.bed", "A", "current")
    assert ranking.about["statuses"] == {"worst case": 1, "no site near": 1}
    assert ranking.listed["name"].tolist() == ["near"]
    (study.folder.parent / "v.bed").write_text(BED.replace("near", "other"))
    rank(study)
    assert [each.listed["name"][0] for each in stored_rankings(study).values()] == ["other", "near"]
    remove_ranking(study, ranking.key)
    assert only(study).listed["name"][0] == "other"
    with pytest.raises(api.InputError, match="no such ranking"):
        remove_ranking(study, ranking.key)


def test_an_outdated_ranking_says_why_and_is_renewed_without_its_file(study, monkeypatch):
    assert rank(study)["genes"][0]
    (study.folder.parent / "v.bed").unlink()
    monkeypatch.setattr(stored, "VERSION", stored.VERSION + 1)
    assert only(study).standing(study) == "earlier method"
    edit(study.folder, 'genes = "genes.bed"\n', "")
    assert only(study).standing(study.current()) == "other inputs"
    steps.rank_again(study, only(study).key, "A")
    assert (only(study).standing(study.current()), only(study).table["genes"][0]) == ("current", "")
    (study.folder / "toy.chrom.sizes").write_text("chr1\t9000000\n")
    with pytest.raises(api.InputError, match="another assembly"):
        steps.rank_again(study, only(study).key, "A")


def test_a_read_only_study_gives_the_ranking_and_says_that_it_is_not_stored(study, caplog):
    table = rank(study)
    remove_ranking(study, only(study).key)
    pd.testing.assert_frame_equal(rank(api.Study(study.path, read_only=True)), table)
    assert "not stored" in caplog.text and not stored_rankings(study)


def test_a_ranking_from_a_pipe_is_stored_and_a_damaged_one_is_reported(study, tmp_path):
    os.mkfifo(pipe := tmp_path / "piped")
    threading.Thread(target=pipe.write_text, args=[BED], daemon=True).start()
    assert "near" in CliRunner().invoke(app, ["variants", str(study.path), str(pipe), "--cell-line", "A"]).stdout
    assert only(study).variants["name"].tolist() == ["near", "far"]
    only(study).path.write_bytes(b"cut short")
    assert not stored_rankings(study) and "rank its variants again" in study.store.notices[0]
