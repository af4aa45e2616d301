import pytest
from paired import write_read_pairs, write_study

from loopscope.core import api
from loopscope.core.engine.progress import quiet
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.loops import Loops
from loopscope.dashboard.blocks import Text
from loopscope.dashboard.export.report import export_study
from loopscope.dashboard.pages import find_block, page_at
from loopscope.dashboard.pages.browser import read_pairs
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    write_read_pairs(folder)
    api.check(write_study(folder))
    for path in folder.glob("*.pairs"):  # the store is enough
        path.unlink()
    return folder


def panel(folder, observed):
    pairs = api.Study(folder).stored(Candidates("A")).pairs
    chrom, left, right = pairs[pairs["label"] == observed][["chrom", "left", "right"]].iloc[0]
    view = View(Session(folder, read_only=True), {"loop": f"{chrom}:{left + 1}-{right + 1}"})
    return find_block("/browser", "read-pairs", view)


def test_a_pair_without_a_loop_shows_its_few_read_pairs(folder):
    loop, other = panel(folder, True), panel(folder, False)
    assert "The box is the call" in loop.caption and "No loop was observed" in other.caption
    counts = [(chart.data["Between the anchors"] == "yes").sum() for chart in (loop, other)]
    assert counts[0] > 3 * counts[1]


def test_too_many_points_are_thinned_in_the_figure_only(folder, monkeypatch):
    whole = panel(folder, True).data
    monkeypatch.setattr(read_pairs, "MAX_POINTS", 5)
    thinned = panel(folder, True)
    assert f"5 of {len(whole)} points drawn" in thinned.title and thinned.data.equals(whole)


@pytest.mark.parametrize(("path", "words"), [("/", "called from read pairs"), ("/models", "needs tracks")])
def test_pages_without_a_track_ask_for_no_build(folder, path, words):
    view = View(Session(folder, read_only=True), {})
    blocks = [block for section in page_at(path, view.session).sections for block in blocks_of(section, view)]
    assert any(words in block.text for block in blocks if isinstance(block, Text)) and not view.missing


def test_the_called_loops_are_exported(folder, tmp_path):
    export_study(folder, tmp_path, "strict", False, quiet)
    (path,) = tmp_path.glob("loops/*-observed-loops.bedpe")
    rows = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    assert len(rows) == len(api.Study(folder).stored(Loops("A")).loops)
