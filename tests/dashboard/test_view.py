"""Results of an earlier method show whole and marked, until a build replaces them."""

import json
import shutil

import pytest
from planted import FILES, cli

from loopscope.core import api
from loopscope.dashboard.blocks import Chart, Table, Text
from loopscope.dashboard.labelled import shown_figure, table_file
from loopscope.dashboard.pages import PAGES, find_block
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(FILES / "format-1-all", tmp_path / "released")


def panels(session, page, **parameters):
    blocks = [block for section in page.sections for block in blocks_of(section, View(session, parameters))]
    assert [block.text for block in blocks if isinstance(block, Text) and block.kind == "warning"] == []
    return [block for block in blocks if isinstance(block, Chart | Table)]


def test_every_panel_of_the_release_shows_and_is_marked(released):
    session, expected = Session(released, read_only=True), json.loads((released / "released/panels.json").read_text())
    for page in (page for page in PAGES if page.path in expected):
        shown = panels(session, page)
        assert {block.name for block in shown} >= set(expected[page.path]), page.path
        for block in shown:
            if page.path != "/paper" and block.name not in ("next", "window"):  # those draw no stored result
                assert "from an earlier method" in block.title
                assert block.data.empty or b"from an earlier method" in table_file(block, session.study, "tsv")
    chart = find_block("/models", "roc", View(session, {}))
    assert "earlier method" in shown_figure(chart, session.study)["layout"]["annotations"][-1]["text"]


def test_a_loop_and_an_edit_are_explained_by_earlier_models(released):
    session = Session(released, read_only=True)
    chrom, left, right = api.predict(session.study, "A").nlargest(1, "score").iloc[0, :3]
    chosen = {"loop": f"{chrom}:{left + 1}-{right + 1}", "locus": chrom, "edits": f"delete@{chrom}:{left}-{left + 1}"}
    shown = {block.name: block for block in panels(session, PAGES[1], **chosen)}
    assert {"loop-scores", "loop-bins", "loop-shap"} <= set(shown)
    assert "Predicted weaker" in [trace.get("name") for trace in shown["locus"].figure["data"]]


def test_a_build_takes_the_marks_off_one_result_at_a_time(released):
    api.build(released, api.Plan(cell_lines=["A"], subsets=["all"], algorithms=["xgboost"], importance=False))
    view = View(Session(released, read_only=True), {})
    table = find_block("/models", "metrics-1", view)
    assert table.title.endswith("(partly from an earlier method)")
    made_by = table.data.set_index("Algorithm")["Made by"]
    assert (made_by["XGBoost"], made_by["SVM"]) == ("current method", "earlier method")
    assert "svm" in [getattr(task, "algorithm", None) for task in view.outdated]
    assert not find_block("/models", "confusion", view).earlier
    for page in PAGES:
        panels(view.session, page)


def test_an_export_says_which_results_are_earlier(released):
    assert cli("export", released, "-o", released / "out", "--no-images").returncode == 0
    assert "does not describe the results marked" in (released / "out/report.html").read_text()
    for name in ("transfer", "selection", "predictions", "permutation", "checks", "differences", "expression"):
        assert ",earlier" in (released / f"out/tables/summary-{name}.csv").read_text()
