"""From one CTCF file and a genome to a figure, without a terminal."""

from driving import download, press, until_drawn
from peaks_alone import write_files
from playwright.sync_api import expect

BROKEN_MOTIF = "chr1:129,996 C>G"  # the second C of CCAC, at the forward site 130 kb into chr1


def test_one_ctcf_file_and_a_genome_lead_to_arcs_a_variant_and_a_figure(page, start, tmp_path):
    page.goto(start("serve", write_files(tmp_path / "mine")).address)
    press(page, "Save and check")
    expect(page.locator(".finding")).to_contain_text("The shipped model can predict loops in Mine from its CTCF peaks")
    press(page, "Build and explore")
    expect(page.locator(".lead", has_text="From CTCF peaks, the shipped model predicts")).to_be_visible()
    until_drawn(page, "picture", "plot.data.some(trace => /confidence$/.test(trace.name))")
    expect(page.locator("#jobs .job")).to_have_count(0)  # no stage failed, and none will redraw what is typed below

    page.get_by_role("link", name="Which variants could change a loop?").click()
    expect(page.locator(".lead", has_text="An illustration")).to_be_visible()
    page.locator("#field-variant").fill(BROKEN_MOTIF)
    page.keyboard.press("Enter")
    expect(page.locator(".lead", has_not_text="An illustration")).to_contain_text("is predicted to bring its site's")
    expect(page.locator("#motif h2")).to_contain_text("129,996")
    until_drawn(page, "arcs", "JSON.stringify(plot.layout.annotations).includes('129,996')")
    expect(page.locator("#loops .ag-row", has_text="130,001").filter(has_text="−0.").first).to_be_visible()

    name, svg = download(page, "arcs", "SVG")
    assert name.endswith(".svg") and "Mine" in name
    assert all(words in svg.decode() for words in ("129,996", "shipped model for CTCF", "Predicted weaker"))
