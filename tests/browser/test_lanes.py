"""A user styles the locus figure, and the address keeps all of it."""

from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

from driving import bring_into_view, drawn, press, until_drawn
from playwright.sync_api import expect

BANDS = "plot.layout.shapes.filter(shape => shape.type == 'rect').length"
LABELS = "plot.layout.yaxis.ticktext.join()"
TEXT_BOXES = """[...plot.querySelectorAll('.main-svg text')].filter(text => text.textContent.trim())
    .map(text => ({text: text.textContent, ...text.getBoundingClientRect().toJSON()}))"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 1 and down > 1


def test_lanes_are_styled_added_and_kept_in_the_address(page, address, tmp_path):
    page.goto(f"{address}/browser?locus=chr1:2000001-3000000&tracks=CTCF,RAD21")
    height = drawn(page, "locus", "plot.layout.height")
    page.get_by_label("Colour", exact=True).fill("#aa00aa")
    until_drawn(page, "locus", "plot.data.some(trace => trace.fillcolor == '#AA00AA')")
    page.locator("#lane-height").fill("62")
    until_drawn(page, "locus", f"plot.layout.height == {height + 40}")
    press(page, "RAD21", "Change")
    expect(page.locator("#lane-height")).to_have_value("22")

    page.locator("#new-highlight").fill("chr1:2,200,001-2,300,000")
    page.keyboard.press("Enter")
    until_drawn(page, "locus", f"{BANDS} == 1")
    press(page, "Highlight this view")
    until_drawn(page, "locus", f"{BANDS} == 2")
    press(page, "Remove chr1:2000001-3000000")
    until_drawn(page, "locus", f"{BANDS} == 1")

    (tmp_path / "marks.bed").write_text("chr1\t2400000\t2450000\n")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a file")
    chooser.value.set_files(tmp_path / "marks.bed")
    until_drawn(page, "locus", f"{LABELS}.includes('marks')")
    loops = page.locator("#new-lane option[value$='.bedpe']").first.get_attribute("value")
    page.locator("#new-lane").select_option(loops)
    expect(page.get_by_role("button", name=f"Remove {loops}")).to_be_visible()

    query = dict(parse_qsl(urlsplit(page.url).query))
    assert (query["colours"], query["heights"]) == ("CTCF:AA00AA", "CTCF:62")
    assert query["highlights"] == "chr1:2200001-2300000"
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.reload()
    until_drawn(page, "locus", f"{BANDS} == 1 && plot.data.some(trace => trace.name === '' && trace.meta.points)")
    bring_into_view(page, "locus")
    boxes = drawn(page, "locus", TEXT_BOXES)
    assert len(boxes) > 20
    edges = page.locator("#chart-locus").bounding_box()
    assert [
        box["text"] for box in boxes if not edges["x"] <= box["left"] < box["right"] <= edges["x"] + edges["width"]
    ] == []
    assert [(a["text"], b["text"]) for a, b in combinations(boxes, 2) if overlap(a, b)] == []
    press(page, "Remove uploads/marks.bed")
    until_drawn(page, "locus", f"!{LABELS}.includes('marks')")

    page.goto(f"{address}/browser?locus=sim77")
    until_drawn(page, "locus")
    before = page.locator("#locus h2").inner_text()
    press(page, "Zoom out (−)")
    expect(page.locator("#locus h2")).not_to_have_text(before)
    until_drawn(page, "locus", "/<b>(← )?SIM77/.test(plot.data.find(trace => trace.uid == 'genes').text[0])")
    assert "gene=sim77" in page.url
