"""The pages, figures and files of a study that has CTCF peaks and no loop calls."""

import pytest
from peaks_alone import write_study

from loopscope.core import api
from loopscope.core.analyses.prediction.confidence import NO_PROMISE
from loopscope.core.engine.progress import quiet
from loopscope.dashboard.blocks import Text
from loopscope.dashboard.export.report import export_study
from loopscope.dashboard.pages import find_block, page_at
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("peaks"))
    api.build(folder, jobs=1)
    return folder


@pytest.fixture(scope="module")
def calls(folder):
    return api.predict(folder, "Mine", jobs=1).query("called")


def view_of(folder, **parameters):
    return View(Session(folder, read_only=True), parameters)


def words(folder, path, **parameters):
    view = view_of(folder, **parameters)
    blocks = [block for section in page_at(path, view.session).sections for block in blocks_of(section, view)]
    assert not [block for block in blocks if isinstance(block, Text) and block.kind == "warning"]
    return " ".join(block.text if isinstance(block, Text) else getattr(block, "title", "") for block in blocks)


def test_every_page_counts_the_calls_of_predict(folder, calls):
    assert len(calls) and f"the shipped model predicts {len(calls)} loops in Mine" in words(folder, "/")
    assert f"predicts {len(calls)} loops of medium or high confidence" in words(folder, "/predictions")
    for path, name in (("/browser", "loops"), ("/predictions", "calls")):
        table = find_block(path, name, view_of(folder, listed="all")).data
        assert sorted(table["Confidence"]) == sorted(calls["confidence"]) and "Observed" not in table
    tiers = find_block("/predictions", "tiers", view_of(folder)).data
    assert len(find_block("/predictions", "calls", view_of(folder, confidence="low")).data) == tiers["Loops here"].sum()


def test_overview_opens_on_predicted_arcs(folder):
    picture = find_block("/", "picture", view_of(folder))
    assert picture.data["Score"].notna().any()
    assert any(trace.get("name", "").endswith("confidence") for trace in picture.figure["data"])
    assert NO_PROMISE in find_block("/browser", "locus", view_of(folder)).caption


@pytest.mark.parametrize("path", ["/importance", "/models", "/compare", "/assays", "/transfer", "/trust", "/paper"])
def test_a_page_that_needs_loop_calls_says_so_and_nothing_else(folder, path):
    assert words(folder, path).startswith("This page needs loop calls") and "?" not in words(folder, path)


def test_nothing_is_counted_before_it_is_predicted(tmp_path):
    api.check(write_study(tmp_path, genome=False))
    said = words(tmp_path, "/browser", listed="all")
    assert "Mine has no predictions yet" in said and " 0 " not in said


def test_plot_predicts_by_itself(tmp_path):
    figure = api.plot(write_study(tmp_path), "chr1:1-500,000", edits=["delete@chr1:130000-130001"])
    assert any((trace.name or "").endswith("confidence") for trace in figure.data)


def test_the_exported_loops_name_their_model_and_tiers(folder, calls, tmp_path):
    export_study(folder, tmp_path, "strict", False, quiet)
    comment, *rows = next(tmp_path.rglob("*-predicted-loops.bedpe")).read_text().splitlines()
    assert "shipped model for CTCF" in comment and "No precision can be promised" in comment
    assert [row.split("\t")[6] for row in rows] == [f"simulated_Mine_{tier}" for tier in calls["confidence"]]
