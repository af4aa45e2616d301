"""From a file of read pairs to the pairs under a loop, without a terminal and without a track."""

import io

import pandas as pd
from driving import click_at, download, drawn, press, until_drawn
from paired import write_read_pairs
from playwright.sync_api import expect


def test_uploaded_read_pairs_give_loops_with_their_pairs_under_them(page, start, tmp_path):
    write_read_pairs(tmp_path / "made")
    (tmp_path / "served").mkdir()
    page.goto(start("serve", tmp_path / "served").address)
    with page.expect_file_chooser() as chooser:
        press(page, "Upload files")
    chooser.value.set_files([tmp_path / "made" / name for name in ("A_rep1.pairs", "A_rep2.pairs", "toy.chrom.sizes")])
    expect(page.locator(".question")).to_contain_text("A read pairs already has")
    press(page, "Add as a replicate")
    expect(page.locator(".question")).to_have_count(0)
    press(page, "Save and check")
    expect(page.locator("main")).to_contain_text("pooled from 2 replicates")
    page.get_by_role("link", name="Browser", exact=True).click()
    expect(page.locator("main")).to_contain_text("Click an arc of A to see the read pairs under it.")

    arcs = "plot.data.filter(trace => trace.name == 'Observed')"
    until_drawn(page, "locus", f"{arcs}.length")
    apexes = f"plot._fullData[plot.data.indexOf({arcs}[0]) + 1]"
    click_at(page, "locus", *drawn(page, "locus", f"[{apexes}.x[0], {apexes}.y[0]]"))
    until_drawn(page, "read-pairs", "plot.data.map(trace => trace.name).join().includes('Replicate 2,Its anchors')")
    pairs = pd.read_csv(io.BytesIO(download(page, "read-pairs", "TSV")[1]), sep="\t", comment="#")
    between = (pairs["Between the anchors"] == "yes").sum()
    assert between >= 10
    expect(page.locator("#read-pairs h2")).to_contain_text(f"{between} between its anchors")
    assert b"Its anchors" in download(page, "read-pairs", "SVG")[1]
