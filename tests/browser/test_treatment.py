"""A treatment against its control, from CTCF peaks alone."""

from driving import press
from playwright.sync_api import expect
from treated import HEIGHTS, write_samples

from loopscope.core import api


def test_a_typed_spike_in_factor_loses_loops_and_names_their_genes(page, start, tmp_path):
    folder = write_samples(tmp_path, Control=HEIGHTS, Treated=3 * HEIGHTS)
    api.build(folder, api.Plan(extras=["differences"]), jobs=1)
    page.goto(f"{start('serve', folder, '--no-build').address}/differences")
    expect(page.locator(".lead")).to_contain_text("Treated has lost 0 and gained 0")
    page.get_by_label("CTCF overall, Treated over Control").fill("0.1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("CTCF × 0.1 in Treated")).to_be_visible()
    press(page, "Build now")
    gene = page.locator("#genes .ag-row[row-index='0'] .ag-cell[col-id='Gene']")
    expect(gene).to_contain_text("G")
    name = api.compare(folder, "Control", "Treated", {"CTCF": 0.1}, by_gene=True)["gene"].iloc[0]
    expect(gene).to_have_text(name)
    gene.click()
    expect(page.locator("#field-locus")).to_have_value(name)
    expect(page.locator(".finding")).to_contain_text("less binding overall in Treated")
