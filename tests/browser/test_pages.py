import io
import re

import openpyxl
import pandas as pd
import pypdf
import pytest
from driving import click_at, download, drawn, press, until_drawn
from PIL import Image
from planted import cli
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.dashboard.pages import PAGES


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (1920, "dark")])
def test_every_page_opens_labelled_and_fits(page, address, width, scheme):
    page.set_viewport_size({"width": width, "height": width * 9 // 16})
    page.emulate_media(color_scheme=scheme)
    page.goto(address)
    for each in PAGES:
        page.locator("nav").get_by_role("link", name=each.title).click()
        expect(page.locator("h1")).to_have_text(each.title)
        expect(page.locator(".lead, #locus h2").first).to_contain_text(re.compile(r"\d"))
        expect(page.locator(".simulated")).to_contain_text("loopscope example encode")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("document.documentElement.dataset.theme") == scheme


def test_models_lead_to_importance(page, address, simulated):
    page.goto(f"{address}/models?cell=SimB")
    stored = api.metrics(simulated).query("cell_line == 'SimB' and subset == 'all'")["accuracy"]
    expect(page.locator("#metrics-2 tbody tr")).to_have_count(8)
    expect(page.locator("#metrics-2 td:nth-child(2).best")).to_contain_text(f"{stored.max():.3f}")
    assert drawn(page, "roc", "plot.data.length") == 8
    page.locator("#metrics-2 tr", has_text="Random forest").locator("td").nth(3).click()
    expect(page.locator("#confusion h2")).to_contain_text("Random forest, SimB")
    assert drawn(page, "confusion", "plot.data[0].marker.color.reduce((a, b) => a + b)") == 1000
    page.get_by_text("What does this model rely on?").click()
    expect(page.locator("#importance h2")).to_contain_text("Random forest, SimB")


def test_importance_zooms_overlays_and_links(page, address):
    page.goto(f"{address}/importance")
    assert drawn(page, "importance", "plot.layout.xaxis.range") == [-1, 2]
    assert re.match(r"REST, bin (499|500)", drawn(page, "top-bins", "plot.layout.yaxis.ticktext[0]"))
    assert drawn(page, "permutation", "plot.layout.yaxis.ticktext[0]") == "REST"
    click_at(page, "importance", 0.5, 5)
    names = "plot.data.map(t => t.name).join()"
    until_drawn(page, "profiles", f"{names} == 'Shuffled control,Noise level,Real loops (in colour)'")
    assert drawn(page, "mean-signal", "plot.layout.annotations[0].text") == "<b>H3K4me3</b>"
    press(page, "Right anchor", "Zoom")
    press(page, "Cell lines", "Overlay")
    both = "SimA, noise level,SimA,SimB, noise level,SimB"
    until_drawn(page, "profiles", f"plot.layout.xaxis.range[0] == 0.9 && {names} == '{both}'")


def test_exports(page, address, simulated):
    page.goto(f"{address}/importance")
    until_drawn(page, "importance")
    name, svg = download(page, "importance", "SVG")
    assert name == "simulated-Importance-by-track-and-position-XGBoost-SimA-All-tracks.svg"
    assert b'width="89.00mm"' in svg and b">REST</text>" in svg and b"SIMULATED DATA" in svg
    sheet = pypdf.PdfReader(io.BytesIO(download(page, "by-track", "PDF", 1)[1])).pages[0]
    assert float(sheet.mediabox.width) == pytest.approx(183 / 25.4 * 72, abs=1)
    assert "H3K4me3" in sheet.extract_text() and not sheet.images
    png = Image.open(io.BytesIO(download(page, "profiles", "PNG")[1]))
    assert png.info["dpi"] == pytest.approx((600, 600), abs=0.01) and abs(png.width - 89 / 25.4 * 600) < 1
    assert png.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255) and png.convert("L").getextrema()[0] < 80
    assert b"<image" not in download(page, "permutation", "SVG")[1]
    numbers = pd.read_csv(io.BytesIO(download(page, "importance", "TSV")[1]), sep="\t")
    assert numbers["Share of importance"].tolist() == pytest.approx(
        api.importance(simulated, "SimA").to_numpy().ravel(), abs=1e-5
    )
    page.goto(f"{address}/models?subset=tf")
    table = pd.read_csv(io.BytesIO(download(page, "metrics-1", "CSV")[1]))
    assert table["Accuracy"][:6].tolist() == pytest.approx(
        api.metrics(simulated).query("cell_line == 'SimA' and subset == 'tf'")["accuracy"].tolist()
    )
    assert openpyxl.load_workbook(io.BytesIO(download(page, "metrics-1", "Excel")[1])).active[
        "B2"
    ].value == pytest.approx(table["Accuracy"][0])
    assert rb"Decision tree & " in download(page, "metrics-1", "LaTeX")[1]


def test_the_report_draws_offline_and_images_are_written(page, planted):
    api.build(planted, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False))
    done = cli("export", planted, "-o", planted / "out")
    assert done.returncode == 0, done.stderr
    assert "XGBoost" in pypdf.PdfReader(planted / "out/figures/models-roc.pdf").pages[0].extract_text()
    page.goto((planted / "out/report.html").as_uri())
    expect(page.locator("#models-roc .scatterlayer .trace")).to_have_count(3)


def test_transfer_trust_and_the_button_that_builds(page, address):
    page.goto(f"{address}/transfer")
    assert drawn(page, "transfer", "plot.data.map(t => t.name)") == ["Trained on SimA", "Trained on SimB"]
    page.goto(f"{address}/trust")
    snapped, outer, _ = drawn(page, "anchor-offset", "plot.data[0].x")
    assert outer > snapped + 0.1
    page.goto(f"{address}/compare?subsets=tf-anchors")
    page.locator(".more summary").click()
    press(page, "Paper's random split")
    expect(page.locator("#comparison")).to_have_count(0)
    press(page, "Build now")
    expect(page.locator("#comparison h2")).to_contain_text("paper's random split")


def test_predictions(page, address, simulated):
    page.goto(f"{address}/predictions")
    assert [name.split(" (")[0] for name in drawn(page, "precision-recall", "plot.data.map(t => t.name)")] == [
        "LoopScope",
        "Xi &amp; Beer formula",
        "Distance alone",
    ]
    page.locator("#field-precision").fill("0.6")
    calls = api.predict(simulated, "SimA", precision=0.6).query("called")
    expect(page.locator(".lead")).to_contain_text(f"predicts {len(calls):,} loops")
    assert len(pd.read_csv(io.BytesIO(download(page, "calls", "CSV")[1]))) == len(calls)


def test_expression_leads_to_the_gene(page, address):
    page.goto(f"{address}/expression")
    expect(page.locator(".finding")).to_contain_text("beyond noise")
    assert drawn(page, "importance-level", "plot.layout.yaxis.ticktext[0]") == "H3K4me3"
    x, y, gene = drawn(
        page, "predicted", "(t => (i => [t.x[i], t.y[i], t.text[i]])(t.y.indexOf(Math.max(...t.y))))(plot.data[0])"
    )
    click_at(page, "predicted", x, y)
    until_drawn(page, "locus", f"plot.textContent.includes('{gene}')")
