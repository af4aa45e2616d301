"""The server's guards, uploads, downloads and jobs, without a browser."""

import io
import json
import re
import subprocess
import threading
import time
import uuid

import openpyxl
import pandas as pd
import pytest
import requests
from planted import COMMAND, cli, edit, write_planted

from loopscope.core import api
from loopscope.core.io import limits, spreadsheets
from loopscope.dashboard.actions import perform
from loopscope.dashboard.app import create_app
from loopscope.dashboard.blocks import Chart, Table, Text
from loopscope.dashboard.jobs import Job, Lane
from loopscope.dashboard.pages import PAGES, find_block
from loopscope.dashboard.pages.data import save_study
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of

TOKEN = "a-token-of-some-length"
HOSTILE = '=cmd|<b>x</b>&%{y}_"'


@pytest.fixture
def opened():
    sessions = []

    def open_(folder, token=None, read_only=False):
        sessions.append(Session(folder, read_only))
        return sessions[-1], create_app(sessions[-1], token).server.test_client()

    yield open_
    for session in sessions:
        session.close()


def upload(client, name, content, size=None, offset=0, transfer=None):
    query = {"name": name, "size": len(content) if size is None else size, "offset": offset}
    return client.put(f"/upload/{transfer or uuid.uuid4()}", query_string=query, data=content)


def everything(session, **parameters):
    return [
        block for page in PAGES for section in page.sections for block in blocks_of(section, View(session, parameters))
    ]


def test_foreign_hosts_and_origins_are_refused(opened, planted):
    _, client = opened(planted)
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert [
        client.get("/", headers={"Host": host}).status_code for host in ("127.0.0.1:1", "[::1]:1", "other.example")
    ] == [200, 200, 403]
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/_dash-update-component", json={}, headers=headers).status_code == 403


def test_a_token_guards_every_route(opened, planted):
    _, client = opened(planted, TOKEN)
    for path in ("/", "/_dash-layout", "/download/study.csv", "/?token=wrong"):
        assert client.get(path).status_code == 401
    assert upload(client, "x.bed", b"x").status_code == 401
    assert client.get(f"/models?cell=A&token={TOKEN}").headers["Location"] == "/models?cell=A"
    assert client.get("/_dash-layout").status_code == 200


def test_binding_beyond_loopback_makes_a_token(planted):
    command = [*COMMAND, "serve", planted, "--host", "0.0.0.0", "--port", "0", "--no-browser", "--read-only"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, token = re.search(r":(\d+)/\?token=(\S{24,})", server.stderr.readline()).groups()
            answers = [requests.get(f"http://127.0.0.1:{port}/", {"token": each}, timeout=30) for each in ("", token)]
        finally:
            server.terminate()
    assert [answer.status_code for answer in answers] == [401, 200]


def test_the_example_button_switches_to_the_downloaded_study(opened, planted, monkeypatch):
    monkeypatch.setattr(api, "example", lambda name, folder, report: write_planted(folder, Real={}))
    session, _ = opened(planted)
    perform(View(session, {}), "encode-example")
    while any(job.active for job in session.lanes.asked.jobs):
        time.sleep(0.05)
    assert session.study.cells == ["Real"]
    assert session.lanes.background.jobs


def test_read_only_changes_nothing(opened, planted):
    api.build(planted, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False))
    (planted / "A.bedpe").touch()
    before = {path: path.stat().st_mtime_ns for path in planted.rglob("*")}
    session, client = opened(planted, read_only=True)
    assert any(isinstance(block, Table) and block.name == "metrics-1" for block in everything(session))
    assert upload(client, "x.bed", b"x").status_code == 400
    for refused in (lambda: perform(View(session, {}), "run-subset"), lambda: save_study(session, [], "hg19", "x")):
        with pytest.raises(api.InputError, match="read-only"):
            refused()
    assert before == {path: path.stat().st_mtime_ns for path in planted.rglob("*")}


def test_uploads_come_in_pieces_and_replace_nothing(opened, tmp_path):
    (_, client), transfer = opened(tmp_path), uuid.uuid4()
    assert upload(client, "../a b.bed", b"12", 4, 0, transfer).json == {}
    assert upload(client, "../a b.bed", b"34", 4, 2, transfer).json == {"file": "uploads/a_b.bed"}
    assert upload(client, "a_b.bed", b"other").json == {"file": "uploads/a_b-2.bed"}
    assert (tmp_path / "uploads/a_b.bed").read_bytes() == b"1234"
    assert "upload limit" in upload(client, "big.bam", b"x", limits.MAX_UPLOAD_BYTES + 1).text
    assert upload(client, "lie.bed", b"more than said", 2).status_code == 400


def test_paths_stay_inside_the_served_folder(opened, planted, tmp_path):
    (secret := tmp_path / "secret.bed").write_text("chr1\t1\t2\n")
    (planted / "link.bed").symlink_to(secret)
    (planted / "uploads").symlink_to(tmp_path)
    (session, client), text = opened(planted), (planted / "study.toml").read_text()
    for file in ("../secret.bed", str(secret), "link.bed", "~/x.bed", "http://127.0.0.1:1/x.bed"):
        with pytest.raises(api.InputError, match="served folder"):
            save_study(session, [{"file": file, "role": "track", "cell_line": "A", "track": "X"}], "hg19", "")
    with pytest.raises(api.InputError, match="served folder"):
        perform(View(session, {}), "rank-variants", "link.bed")
    assert upload(client, "x.bed", b"x").status_code == 400
    assert (planted / "study.toml").read_text() == text


def test_the_image_converter_follows_no_link(opened, planted):
    _, client = opened(planted)
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="450" height="300">{}</svg>'
    assert client.post("/image/one.pdf", data=svg.format("<text>x</text>")).data.startswith(b"%PDF")
    assert client.post("/image/one.pdf", data=svg.format(f'<image href="{planted}/A.bedpe"/>')).status_code == 400


def test_names_stay_text(opened, planted):
    edit(planted, "\nREST =", f"\n{json.dumps(HOSTILE)} =")
    api.build(planted, api.Plan(subsets=["all"], algorithms=["xgboost"]))
    session, client = opened(planted)
    chart = find_block("/importance", "by-track", View(session, {}))
    assert chart.figure["layout"]["yaxis"]["ticktext"][0] == '=cmd|&lt;b&gt;x&lt;/b&gt;&amp;%&#123;y}_"'
    assert pd.read_csv(io.BytesIO(client.get("/download/importance/by-track.csv").data))["Track"][0] == f"'{HOSTILE}"
    cell = openpyxl.load_workbook(io.BytesIO(client.get("/download/importance/by-track.xlsx").data)).active["A2"]
    assert (cell.value, cell.data_type) == (HOSTILE, "s")
    assert rb"\textbackslash{}input\{x\} \& 5\%" in spreadsheets.latex(pd.DataFrame({"a": [r"\input{x} & 5%"]}), "")
    assert cli("export", planted, "-o", planted / "out", "--no-images").returncode == 0
    assert "<b>x</b>" not in (planted / "out/report.html").read_text()


def test_a_table_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(api.InputError, match="Download it as CSV"):
        spreadsheets.excel(pd.DataFrame({"a": range(2**20)}))


def test_an_input_changed_while_serving_hides_only_its_results(opened, planted):
    api.build(planted, api.Plan(subsets=["architectural", "tf"], algorithms=["xgboost"], importance=False))
    session, client = opened(planted)
    assert set(pd.read_csv(io.BytesIO(client.get("/download/accuracy.csv").data))["Subset's name"]) >= {
        "architectural",
        "tf",
    }
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    assert set(pd.read_csv(io.BytesIO(client.get("/download/accuracy.csv").data))["Subset's name"]) == {"architectural"}
    assert "A_YY1.narrowPeak has changed" in session.notice


def test_the_queue_has_a_limit_and_outlives_a_failure():
    lane, release, order = Lane(1, 0, warm=False), threading.Event(), []

    def fail(job, lane):
        release.wait(30)
        raise api.InputError("no good")

    lane.add(first := Job("first", fail))
    for number in range(limits.MAX_QUEUED_JOBS - 1):
        lane.add(Job("next", lambda job, lane, number=number: order.append(number)))
    with pytest.raises(api.InputError, match="the limit"):
        lane.add(Job("too many", fail))
    release.set()
    while any(job.active for job in lane.jobs):
        time.sleep(0.01)
    assert (first.state, first.status, order) == ("failed", "no good", list(range(limits.MAX_QUEUED_JOBS - 1)))
    lane.close()


@pytest.mark.parametrize("junk", ["", "nan", "chr1:9-3", "%,,@", "cut@chr1:5-900000000", "chr1:1-99999999999999"])
def test_any_url_gives_a_page(simulated, junk):
    names = [
        "cell",
        "subset",
        "algorithm",
        "locus",
        "loop",
        "site",
        "edits",
        "tracks",
        "threshold",
        "bins",
        "top",
        "region",
        "stack",
        "other",
        "reference",
        "precision",
    ]
    blocks = everything(Session(simulated.path, read_only=True), **dict.fromkeys(names, junk))
    assert sum(isinstance(block, Chart) for block in blocks) > 20
    json.dumps([block.figure for block in blocks if isinstance(block, Chart)], allow_nan=False)


def test_odd_studies_explain_themselves(tmp_path):
    folder = write_planted(tmp_path, A={}, B={})
    edit(folder, 'RAD21 = "A_RAD21.narrowPeak"\n', "")
    edit(folder, 'loops = "B.bedpe"\n', "")
    assert not any(isinstance(block, Table) and block.name == "metrics-1" for block in everything(Session(folder)))
    api.build(folder, api.Plan(subsets=["all"], algorithms=["xgboost"], extras=["checks"]))
    for cell in "AB":
        words = " ".join(block.text for block in everything(Session(folder), cell=cell) if isinstance(block, Text))
        assert "re-pairing known anchors" in words and "Transfer is off" in words


def test_export_writes_tables_and_an_offline_report(simulated, tmp_path):
    done = cli("export", simulated.path, "-o", tmp_path, "--no-images")
    assert done.returncode == 0, done.stderr
    report = (tmp_path / "report.html").read_text().partition("<body>")[2]
    assert "Up to 500 loops" in report and "n_estimators 20" in report
    assert not re.search(r"(src|href)=", report)
    files = [path for path in tmp_path.rglob("*") if path.suffix in (".csv", ".tsv", ".tex")]
    assert len(files) > 60
    assert all("SIMULATED DATA" in path.read_text() for path in files)
