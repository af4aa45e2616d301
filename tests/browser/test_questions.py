"""A newcomer's questions: each leads from the first page to its answer and to an exported figure."""

import io
import re

import pypdf
import pytest
from driving import click_at, download, drawn, press, until_drawn
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.analyses.differences.tasks import Differences


@pytest.fixture
def ask(page, address):
    def ask_(question):
        page.goto(address)
        page.locator("#next").get_by_role("link", name=question).click()

    return ask_


def exported_text(page, panel):
    until_drawn(page, panel)
    return pypdf.PdfReader(io.BytesIO(download(page, panel, "PDF")[1])).pages[0].extract_text()


def test_which_assays(page, ask):
    ask("Which three assays")
    expect(page.locator(".lead").first).to_contain_text("In SimA, 3 assays (most often REST")
    assert re.search(r"REST.*All 6 tracks", exported_text(page, "assays-1"), re.DOTALL)


def test_what_factors_add(page, ask):
    ask("Do transcription factors add")
    expect(page.locator(".finding").last).to_contain_text(
        re.compile(r"factors change the accuracy by \+.*beyond noise")
    )
    factors, histones, _ = drawn(page, "added", "plot.data[0].x")
    assert factors > 0.03 > histones
    assert "Accuracy gained over CTCF + RAD21" in exported_text(page, "added")


def test_where_marks_matter(page, ask):
    ask("Where in the window")
    assert "left anchor" in exported_text(page, "importance")


def test_which_loops_differ_and_why(page, ask, simulated):
    ask("Which loops differ")
    pairs = simulated.run(Differences(("SimA", "SimB"), False)).pairs
    only = pairs.query("cell == 'SimA' and not shared")
    expect(page.locator(".lead")).to_contain_text(f"SimA has {len(only):,} observed")
    assert "Only in SimB" in exported_text(page, "reasons")
    page.locator("#field-locus").fill("SIM77")
    page.keyboard.press("Enter")
    assert "SIM77" in exported_text(page, "locus")
    x, y, address = drawn(
        page, "locus", "(t => [t.x[12], t.y[12], t.meta.links[0]])(plot._fullData.find(t => t.name == 'Only in SimB'))"
    )
    click_at(page, "locus", x, y)
    expect(page.locator(".finding")).to_contain_text(f"{int(address.rpartition('-')[2]):,} is observed in SimB only")
    assert "Left: SimB" in exported_text(page, "anchors")
    press(page, "Predicted", "Loops")
    expect(page.locator("#locus figcaption")).to_contain_text("one model for both, trained on SimA")


def test_whether_a_model_carries_over(page, ask, simulated):
    ask("Does a model of one cell line")
    accuracy = api.metrics(simulated, transfer=True).query("cell_line == 'SimA' and subset == 'all'")["accuracy"].item()
    expect(page.locator(".lead")).to_contain_text(f"accuracy of {accuracy:.3f} in SimA")
    assert "Trained on SimB" in exported_text(page, "transfer")
