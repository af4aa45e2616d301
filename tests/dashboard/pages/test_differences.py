"""A treatment against its control on the Differences page, from CTCF peaks alone."""

import shutil
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from planted import FILES
from treated import HEIGHTS, write_samples

from loopscope.core import api
from loopscope.core.analyses.differences.comparison import Comparison
from loopscope.dashboard.blocks import Controls, Field, Text
from loopscope.dashboard.pages import differences, find_block
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    treated = np.where(np.arange(len(HEIGHTS)) % 9 == 0, HEIGHTS / 12, HEIGHTS)
    folder = write_samples(tmp_path_factory.mktemp("treated"), Control=HEIGHTS, Treated=treated)
    api.build(folder, api.Plan(extras=["differences"]), jobs=1)
    return Session(folder, read_only=True)


def page(view):
    return [block for section in differences.PAGE.sections for block in blocks_of(section, view)]


def said(blocks, kind):
    return " ".join(block.text for block in blocks if isinstance(block, Text) and block.kind == kind)


def block(session, name, **parameters):
    return find_block("/differences", name, View(session, parameters))


@pytest.mark.parametrize(("first", "second"), [("Control", "Treated"), ("Treated", "Control")])
def test_the_page_shows_what_compare_gives(session, first, second):
    loops, shown = api.compare(session.study, first, second), page(View(session, {"cell": first}))
    lost, gained = ((loops["status"] == status).sum() for status in ("lost", "gained"))
    assert lost + gained > 10 and f"{second} has lost {lost} and gained {gained} " in said(shown, "lead")
    assert "cannot be told from sequencing depth" in said(shown, "note") and not said(shown, "warning")
    table, differing = block(session, "differing", cell=first).data, loops.query("status != 'kept'")
    assert set(zip(table["Left anchor"] - 1, table[f"Score in {second}"], table["Reason"], strict=True)) == set(
        zip(differing["left"], differing["score_b"], differing["reason"], strict=True)
    )
    assert table["Genes (left)"].str.startswith("G").all()
    assert block(session, "reasons", cell=first).data["Loops"].sum() == len(differing)


def test_a_gene_leads_to_its_locus_with_the_same_counts(session):
    genes = block(session, "genes")
    row, expected = genes.data.iloc[0], api.compare(session.study, "Control", "Treated", by_gene=True).iloc[0]
    assert (row["Gene"], row["Lost"]) == (expected["gene"], expected["lost"]) and row["Lost"]
    parameters = dict(parse_qsl(urlsplit(genes.link(row)).query))
    assert block(session, "genes", **parameters).data.set_index("Gene").loc[row["Gene"], "Lost"] == row["Lost"]
    assert "Lost in Treated" in {trace.get("name") for trace in block(session, "locus", **parameters).figure["data"]}
    assert " in Control and " in said(page(View(session, parameters)), "finding")


def test_a_typed_scale_is_offered_for_building_and_then_named(session):
    typed = {"scale-CTCF": "0.1"}
    view = View(session, typed)
    assert not said(page(view), "lead")
    assert view.missing == [Comparison.of(session.study, "Control", "Treated", {"CTCF": 0.1}).task]
    loops = api.compare(session.study.folder, "Control", "Treated", {"CTCF": 0.1}, jobs=1)
    assert f"has lost {(loops['status'] == 'lost').sum()} " in said(page(View(session, typed)), "lead")
    assert "CTCF × 0.1" in block(session, "differing", **typed).title


def test_a_wrong_scale_is_explained_and_can_be_corrected(session):
    shown = page(View(session, {"scale-CTCF": "a tenth"}))
    assert "must be a number" in said(shown, "warning")
    items = [item for each in shown if isinstance(each, Controls) for item in each.items]
    assert "a tenth" in [item.value for item in items if isinstance(item, Field)]


def test_predicted_differences_of_the_first_release_still_show(tmp_path):
    session = Session(shutil.copytree(FILES / "format-1-all", tmp_path / "released"), read_only=True)
    stored = session.study.stored(Comparison.of(session.study, "A", "B").task).pairs
    lead = said(page(View(session, {"loops": "predicted", "precision": "0.1"})), "lead")
    assert f"{(stored['cell'] == 'A').sum()} are kept" in lead and "From an earlier method" in lead
