"""A user works the contact map's controls, and the address and the export keep them."""

from urllib.parse import parse_qsl, urlsplit

from driving import click_at, download, drawn, press, until_drawn
from planted import write_planted
from playwright.sync_api import expect
from toy_maps import add_map

from loopscope.core import api

CIRCLES = "plot._fullData.find(trace => trace.marker?.symbol == 'circle-open')"


def says(text):
    return f"plot.layout.annotations.some(note => note.text == '{text}')"


def test_the_map_follows_its_controls_and_a_mark_selects_its_loop(page, start, tmp_path):
    add_map(write_planted(tmp_path))
    api.plot(tmp_path, "chr1", tracks=[])  # reads the loops and the sites
    page.goto(f"{start('serve', tmp_path, '--no-build').address}/browser?locus=chr1:1-3000000&tracks=,")
    until_drawn(page, "locus", says("Map of A: contacts, raw"))
    press(page, "Observed / expected", "Contact map")
    press(page, "Balanced", "Counts")
    until_drawn(page, "locus", says("Map of A: observed / expected, balanced by LoopScope"))
    expect(page.get_by_role("button", name="Balanced", pressed=True)).to_be_visible()
    page.locator("#field-contrast").fill("2")
    until_drawn(page, "locus", says("0.5"))
    assert dict(parse_qsl(urlsplit(page.url).query)).items() >= {"map": "ratio", "contrast": "2"}.items()

    page.reload()
    until_drawn(page, "locus", says("0.5"))
    _, svg = download(page, "locus", "SVG")
    assert b"balanced by LoopScope" in svg and b">0.5<" in svg and svg.count(b"<image") == 1
    click_at(page, "locus", *drawn(page, "locus", f"[{CIRCLES}.x[0], {CIRCLES}.y[0]]"))
    until_drawn(page, "locus", says("Selected"))
