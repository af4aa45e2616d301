"""A session keeps to its folder, to read-only, and to the files as they now are."""

import io

import pandas as pd
import pytest
from serving import everything, upload

from loopscope.core import api
from loopscope.core.study.entries import Entry
from loopscope.dashboard.actions import perform
from loopscope.dashboard.blocks import Table
from loopscope.dashboard.edits import Form
from loopscope.dashboard.pages.data.saving import save_study
from loopscope.dashboard.view import View


def test_read_only_changes_nothing(opened, planted):
    api.build(planted, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False))
    (planted / "A.bedpe").touch()
    before = {path: path.stat().st_mtime_ns for path in planted.rglob("*")}
    session, client = opened(planted, read_only=True)
    assert any(isinstance(block, Table) and block.name == "metrics-1" for block in everything(session))
    assert upload(client, "x.bed", b"x").status_code == 400
    for refused in (
        lambda: perform(View(session, {}), "run-subset"),
        lambda: save_study(session, Form((), "hg19", "x")),
    ):
        with pytest.raises(api.InputError, match="read-only"):
            refused()
    assert before == {path: path.stat().st_mtime_ns for path in planted.rglob("*")}


def test_paths_stay_inside_the_served_folder(opened, planted, tmp_path):
    (secret := tmp_path / "secret.bed").write_text("chr1\t1\t2\n")
    (planted / "link.bed").symlink_to(secret)
    (planted / "uploads").symlink_to(tmp_path)
    (session, client), text = opened(planted), (planted / "study.toml").read_text()
    for file in ("../secret.bed", str(secret), "link.bed", "~/x.bed", "http://127.0.0.1:1/x.bed"):
        with pytest.raises(api.InputError, match="served folder"):
            save_study(session, Form((Entry(file, "track", "A", "X"),), "hg19", ""))
    with pytest.raises(api.InputError, match="served folder"):
        perform(View(session, {}), "rank-variants", "link.bed")
    assert upload(client, "x.bed", b"x").status_code == 400
    assert (planted / "study.toml").read_text() == text


def test_an_input_changed_while_serving_hides_only_its_results(opened, planted):
    api.build(planted, api.Plan(subsets=["architectural", "tf"], algorithms=["xgboost"], importance=False))
    session, client = opened(planted)
    assert set(pd.read_csv(io.BytesIO(client.get("/download/accuracy.csv").data))["Subset name"]) >= {
        "architectural",
        "tf",
    }
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    assert set(pd.read_csv(io.BytesIO(client.get("/download/accuracy.csv").data))["Subset name"]) == {"architectural"}
    assert "A_YY1.narrowPeak has changed" in session.notice
