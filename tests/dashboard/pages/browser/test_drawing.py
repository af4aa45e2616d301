"""The browser's figure, for what an address says about its lanes."""

import base64
import shutil

import numpy as np
import pytest
from planted import FILES, write_planted

from loopscope.core import api
from loopscope.core.study.inputs.annotations import GENES
from loopscope.core.study.study import Study
from loopscope.dashboard.blocks import Chart, Text
from loopscope.dashboard.pages.browser import PAGE, added_lanes
from loopscope.dashboard.pages.browser.drawing import tracks
from loopscope.dashboard.pages.browser.track_controls import track_controls
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, joined


@pytest.fixture
def session(tmp_path):
    api.check(write_planted(tmp_path / "study"))
    return Session(tmp_path / "study")


def draw(session, **parameters):
    """The chart and the warnings. The controls must draw too."""
    view = View(session, {"locus": "chr1:1-1000000"} | parameters)
    chart, *rest = tracks(view)
    assert list(track_controls(view))
    return chart, [block.text for block in rest if isinstance(block, Text) and block.kind == "warning"]


def points(trace, axis):
    return np.frombuffer(base64.b64decode(trace[axis]["bdata"]), trace[axis]["dtype"])


def filled(chart, colour):
    (trace,) = (trace for trace in chart.figure["data"] if trace.get("fillcolor") == colour)
    return trace


def bands(chart):
    return [(shape["x0"], shape["x1"]) for shape in chart.figure["layout"]["shapes"] if shape["type"] == "rect"]


def test_observed_and_predicted_arcs_stand_on_their_own_baselines(simulated):
    chart, _ = draw(Session(simulated.folder, read_only=True), locus="chr1:2000001-3000000", threshold="0.25")
    layout = chart.figure["layout"]
    observed, predicted = (shape["y0"] for shape in layout["shapes"] if shape.get("layer") == "below")
    lanes = {}
    for trace in (trace for trace in chart.figure["data"] if trace.get("name")):
        y = points(trace, "y")
        lane = "observed" if np.nanmax(y) <= observed else "predicted"
        assert lane == "observed" or observed < np.nanmin(y) < np.nanmax(y) <= predicted
        lanes.setdefault(trace["name"].split()[0], set()).add(lane)
    assert lanes == {"Hit": {"observed", "predicted"}, "Miss": {"observed"}, "Predicted,": {"predicted"}}
    words = " ".join(words["text"] for words in chart.for_width(450)["layout"]["annotations"])
    assert all(part in words for part in ("SimA", simulated.assembly.name, "genome-wide model", "≥ 0.250"))


def test_a_track_takes_its_colour_and_height(session):
    before, _ = draw(session)
    chart, warnings = draw(session, colours="rest:123abc", heights="REST:122")
    y = points(filled(chart, "#123ABC"), "y")
    assert 110 < np.nanmax(y) - np.nanmin(y) < 122
    assert chart.figure["layout"]["height"] - before.figure["layout"]["height"] == 100
    assert warnings == []


def test_highlights_cover_exactly_their_bases(session):
    chart, warnings = draw(
        session, locus="chr1:1-1000", highlights="chr1:101-119,chr2:300-400,1:900-5000,chr1:7000-8000"
    )
    assert bands(chart) == [(100.5, 119.5), (899.5, 1000.5)]
    assert warnings == []


def test_a_gene_is_highlighted_by_its_name(simulated):
    gene = simulated.run(GENES.task(simulated.spec)).rows.query("end - start > 20_000").iloc[9]
    chart, _ = draw(Session(simulated.folder, read_only=True), locus=gene["name"], highlights=gene["name"].lower())
    assert bands(chart) == [(gene["start"] + 0.5, gene["end"] + 0.5)]


def test_a_bed_lane_covers_its_bases_and_counts_what_it_drops(session):
    (session.root / "my, marks.bed").write_text(
        "chr1\t100\t200\nchr1\t150\t260\nchr1\t500\t501\nchr2\t0\t900\nchrUn\t1\t9\n"
    )
    file = joined(["my, marks.bed"])
    chart, warnings = draw(session, locus="chr1:1-1000", lanes=file, colours=f"{file}:123456")
    assert points(filled(chart, "#123456"), "x").reshape(-1, 6)[:, :2].tolist() == [[100.5, 260.5], [500.5, 501.5]]
    rows = chart.data[chart.data["Track"] == "my, marks.bed"]
    assert rows[["Start", "End"]].to_numpy().tolist() == [[101, 200], [151, 260], [501, 501]]
    assert len(warnings) == 1 and "kept 4, dropped 1" in warnings[0]


def test_a_loop_lane_is_read_once_and_again_when_it_changes(session, monkeypatch):
    reads, read = [], added_lanes.read_called_loops
    monkeypatch.setattr(added_lanes, "read_called_loops", lambda *given: reads.append(given) or read(*given))
    path, row = session.root / "mine.txt", "chr1\t{}\t{}\tchr1\t{}\t{}\n".format

    def anchors(locus):
        chart, _ = draw(session, lanes="mine.txt", locus=locus)
        assert any("mine" in label for label in chart.figure["layout"]["yaxis"]["ticktext"])
        return chart.data.query("Track == 'mine.txt'")[["Left anchor", "Right anchor"]].to_numpy().tolist()

    path.write_text(row(10_000, 20_000, 300_000, 310_000) + row(700_000, 710_000, 900_000, 910_000))
    assert anchors("chr1:100000-200000") == [[15_001, 305_001]]
    assert anchors("chr1:400000-500000") == anchors("chr2") == []
    assert len(reads) == 1
    path.write_text(row(410_000, 420_000, 480_000, 490_000))
    assert anchors("chr1:400000-500000") == [[415_001, 485_001]]


def test_no_lane_comes_from_outside_the_folder(session):
    outside = session.root.parent / "outside.bed"
    for path in (outside, session.root / ".hidden.bed"):
        path.write_text("chr1\t100\t200\n")
    (session.root / "link.bed").symlink_to(outside)
    (session.root / "loop.bed").symlink_to("loop.bed")
    files = ["../outside.bed", str(outside), "link.bed", "loop.bed", ".hidden.bed", "absent.bed", ".", "x" * 999, "\0"]
    chart, warnings = draw(session, lanes=joined(files))
    assert len(warnings) == len(files) and all("served folder has no file" in text for text in warnings)
    assert chart.figure == draw(session)[0].figure


def test_a_read_only_dashboard_shows_no_file_that_merely_lies_in_the_folder(session):
    (session.root / "uploads").mkdir()
    for file in ("private.bed", "uploads/shared.bed"):
        (session.root / file).write_text("chr1\t100\t200\n")
    visitor = Session(session.root, read_only=True)
    own = visitor.study.sources[0]
    _, warnings = draw(visitor, lanes=joined(["private.bed", "uploads/../private.bed", "uploads/shared.bed", own]))
    assert len(warnings) == 2 and all("private.bed" in text for text in warnings)
    controls = str(list(track_controls(View(visitor, {}))))
    assert "uploads/shared.bed" in controls and "private.bed" not in controls


def test_a_cell_line_with_tracks_alone_is_drawn(tmp_path):
    (tmp_path / "mine.bed").write_text("chr1\t1000\t2000\n")
    (tmp_path / "study.toml").write_text('assembly = "hg19"\n[cell_lines.Mine]\ntracks.CTCF = "mine.bed"\n')
    study = Study(tmp_path)
    study.run(*study.track("Mine", "CTCF").files)
    view = View(Session(tmp_path, read_only=True), {})
    blocks = [block for section in PAGE.sections for block in section(view)]
    (chart,) = (block for block in blocks if isinstance(block, Chart))
    assert "CTCF" in chart.figure["layout"]["yaxis"]["ticktext"]


def test_a_bad_file_is_a_warning_that_names_it(session):
    contents = {
        "page.bed": b"<html>404</html>",
        "empty.bedpe": b"",
        "cut.bed.gz": b"\x1f\x8b\x08\0",
        "other.bed": b"2L\t1\t9\n",
    }
    for name, content in contents.items():
        (session.root / name).write_bytes(content)
    shutil.copy(FILES / "format-1-all/A_DNase.bam", session.root / "reads.bam")
    files = [*contents, "reads.bam", "study.toml"]
    chart, warnings = draw(session, lanes=joined(files))
    assert all(file in warning for file, warning in zip(files, warnings, strict=True))
    assert chart.figure == draw(session)[0].figure


@pytest.mark.parametrize("parameter", ["colours", "heights", "highlights"])
def test_junk_is_a_warning_and_changes_nothing(session, parameter):
    plain = draw(session)[0].figure
    for junk in (
        ":",
        "REST:",
        "REST:red",
        "REST:-5",
        "REST:0",
        "REST:999",
        "REST:²",
        "<b>",
        "chr1:9-2",
        "9" * 5000,
        "%FF",
    ):
        chart, warnings = draw(session, **{parameter: junk})
        assert len(warnings) == 1 and chart.figure == plain


def test_an_added_lane_names_its_folder(session):
    (session.root / "K562").mkdir()
    (session.root / "K562/CTCF.bed").write_text("chr1\t100\t200\n")
    chart, _ = draw(session, lanes="K562/CTCF.bed")
    label = chart.for_width(450)["layout"]["yaxis"]["ticktext"][0]
    assert label.startswith("CTCF<br>") and "K562" in label
