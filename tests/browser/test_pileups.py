"""The pile-ups on Predictions, from the button to a figure."""

from dotted import add_map
from driving import download, drawn, press
from peaks_alone import write_study
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.pairs.candidates import as_loops


def test_the_pile_ups_are_built_drawn_and_exported(page, start, tmp_path):
    folder = write_study(tmp_path)
    api.build(folder, jobs=1)
    add_map(folder, "Mine", as_loops(api.predict(folder, "Mine", jobs=1).query("called")))
    page.goto(start("serve", folder, "--no-build").address + "/predictions")
    press(page, "Build now")
    expect(page.locator(".finding")).to_contain_text("look real")
    expect(page.locator("#jobs .job")).to_have_count(0)
    predicted, others = drawn(page, "pileups", "plot.data.map(trace => 2 ** trace.z[5][5])")
    assert predicted > 3 and others < 1.3
    name, svg = download(page, "pileups", "SVG")
    assert "Mine" in name and all(words in svg.decode() for words in ("Mean contact map", "Other pairs", "SIMULATED"))
