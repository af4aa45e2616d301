import re

import pytest
from driving import click_at, drawn, go_to, press, spot, until_drawn
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.study.inputs.annotations import GENES

RANGE = "plot.layout.xaxis.range"
LANES = "plot.layout.yaxis.ticktext.map(text => text.replace(/ <span.*|<.?b>/g, ''))"
ARCS = "new Set(plot.data.filter(t => (t.name || '').startsWith('{}')).flatMap(t => t.meta.links)).size"


def shows(page, start, end):
    until_drawn(page, "locus", f"Math.abs({RANGE}[0] - {start}) < 2 && Math.abs({RANGE}[1] - {end}) < 2")
    expect(page.locator("#field-locus")).to_have_value(re.compile(f":{start + 1:,}-{end:,}"))


def test_search_pan_zoom_and_history(page, address, simulated):
    page.goto(f"{address}/browser")
    assert drawn(page, "locus", f"{ARCS.format('Hit')} + {ARCS.format('Miss')}") > 30
    page.locator("#field-locus").fill("sim77")
    expect(page.locator("#locus-suggestions option").first).to_have_attribute("value", "SIM77")
    go_to(page, "sim77")
    gene = simulated.run(GENES.task(simulated.spec)).rows.query("name == 'SIM77'").iloc[0]
    until_drawn(page, "locus", f"plot.layout.meta.chrom == '{gene['chrom']}' && plot.textContent.includes('SIM77')")
    go_to(page, "2:3M-4M")
    shows(page, 3_000_000, 4_000_000)
    press(page, "Zoom in (+)")
    shows(page, 3_250_000, 3_750_000)
    page.keyboard.press("ArrowRight")
    shows(page, 3_375_000, 3_875_000)
    page.go_back()
    page.reload()
    shows(page, 3_250_000, 3_750_000)
    x, y = spot(page, "locus", 3_600_000, 60)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 200, y, steps=5)
    page.mouse.up()
    expect(page.locator("#field-locus")).to_have_value(re.compile(r"chr2:3,3\d\d,\d+-3,8"))
    page.mouse.wheel(0, -400)
    until_drawn(page, "locus", f"{RANGE}[1] - {RANGE}[0] < 499000")
    go_to(page, "chr3")
    shows(page, 0, 11_800_000)
    go_to(page, "chr3 1000 1050")
    shows(page, 1000, 1050)
    page.locator("#field-locus").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.locator(".warning")).to_contain_text("neither a gene")


def test_arcs_follow_the_slider(page, address, simulated):
    page.goto(f"{address}/browser?locus=chr1:2000001-3000000")
    pairs = api.predict(simulated, "SimA").query("chrom == 'chr1' and right >= 2e6 and left < 3e6")
    until_drawn(page, "locus")
    page.locator("#field-threshold").fill("0.25")
    for name, rows in (
        ("Hit", "label and score >= 0.25"),
        ("Miss", "label and score < 0.25"),
        ("Predicted, not", "not label and score >= 0.25"),
    ):
        until_drawn(page, "locus", f"{ARCS.format(name)} == {len(pairs.query(rows))}")


def test_tracks_are_chosen_ordered_scaled_and_stacked(page, address):
    page.goto(f"{address}/browser")
    press(page, "None")
    until_drawn(page, "locus", f"{LANES}.at(-1) == 'Sites'")
    for track in ("YY1", "CTCF"):
        press(page, track, "Tracks")
    until_drawn(page, "locus", f"{LANES}.slice(-2).join() == 'YY1,CTCF'")
    press(page, "Down")
    until_drawn(page, "locus", f"{LANES}.slice(-2).join() == 'CTCF,YY1'")
    for scale, note in (("Fixed", "0–100"), ("Log", " log")):
        press(page, scale)
        until_drawn(page, "locus", f"plot.layout.annotations.some(words => words.text.includes('{note}'))")
    press(page, "SimB", "Stack with")
    until_drawn(page, "locus", f"{LANES}.includes('SimB') && {LANES}.filter(name => name == 'CTCF').length == 2")


def test_a_click_on_a_loop_explains_it(page, address):
    page.goto(f"{address}/browser?locus=chr1:2000001-2400000")
    x, y = drawn(page, "locus", "(t => [t.x[20], t.y[20]])(plot._fullData.find(t => t.name.startsWith('Hit')))")
    click_at(page, "locus", x, y)
    until_drawn(page, "locus", f"{ARCS.format('Selected')} == 1")
    anchors = map(int, re.search(r"loop=chr1:(\d+)-(\d+)", page.url).groups())
    bands = drawn(page, "locus", "plot.layout.shapes.filter(s => s.type == 'rect').map(s => (s.x0 + s.x1) / 2)")
    assert bands and bands == pytest.approx([anchor for anchor in anchors if 2_000_000 < anchor <= 2_400_000], abs=1)
    assert drawn(page, "loop-bins", "plot._fullData[0].z.length") == 6
    assert drawn(page, "loop-shap", "plot.layout.yaxis.ticktext[0]") == "CTCF"
    score = float(page.locator("#loop-scores td").nth(2).inner_text())
    assert float(
        re.search(r"a score of (\d\.\d+)", page.locator("#loop-shap figcaption").inner_text())[1]
    ) == pytest.approx(score, abs=0.006)


def test_the_loop_table_filters_sorts_and_jumps(page, address, simulated):
    page.goto(f"{address}/browser?listed=all")
    page.get_by_label("Chromosome Filter Input").fill("chr7")
    first = page.locator("#loops .ag-row[row-index='0'] .ag-cell")
    expect(first.first).to_have_text("chr7")
    header = page.locator("#loops .ag-header-cell[col-id=Score][aria-sort]")
    for order in ("ascending", "descending"):
        header.locator(".ag-header-cell-text").click()
        expect(header).to_have_attribute("aria-sort", order)
    best = api.predict(simulated, "SimA").query("chrom == 'chr7'").nlargest(1, "score").iloc[0]
    expect(first.nth(1)).to_have_text(f"{best['left'] + 1:,}")
    first.first.click()
    until_drawn(page, "locus", f"plot.layout.meta.chrom == 'chr7' && {ARCS.format('Selected')} == 1")


def test_what_if_a_site_is_deleted(page, address, simulated):
    chrom, left, right = api.predict(simulated, "SimA").nlargest(1, "score")[["chrom", "left", "right"]].iloc[0]
    page.goto(f"{address}/browser?locus={chrom}:{left - 50_000}-{right + 50_000}")
    click_at(page, "locus", left + 1, drawn(page, "locus", "plot._fullData.find(t => t.uid.startsWith('sites')).y[0]"))
    press(page, "Delete the site")
    until_drawn(
        page,
        "locus",
        "plot.data.some(t => t.name == 'Predicted weaker' && t.meta.links.some(l => "
        f"l.endsWith(':{left + 1}-{right + 1}')))",
    )
    expect(page.locator(".finding")).to_contain_text("Model prediction, not a measurement")
    press(page, "Undo")
    until_drawn(page, "locus", f"{ARCS.format('Predicted weaker')} == 0")
