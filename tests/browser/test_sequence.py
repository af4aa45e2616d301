import io
import re

import pandas as pd
import pytest
from anchored import HALF_MOTIF, SUMMITS, write_anchored
from driving import click_at, download, drawn, press, until_drawn
from lettered import open_canvas, text_faults
from playwright.sync_api import expect
from serving import for_export

from loopscope.core.analyses.sequence.binding import BindingFit, MotifBaseline
from loopscope.core.analyses.sequence.filters import BindingFilters
from loopscope.core.analyses.sequence.loops import LoopBaselines
from loopscope.core.analyses.sequence.transfer import TransferredLoopNet
from loopscope.dashboard.blocks import Chart
from loopscope.dashboard.labelled import WIDTHS, exported_figure
from loopscope.dashboard.session import Session

pytest.importorskip("torch")


def test_a_clicked_site_and_a_loop_are_explained_and_every_figure_exports(page, start, tmp_path):
    study, summit = write_anchored(tmp_path), int(SUMMITS[7])
    binding = MotifBaseline("A", "CTCF", "shuffled"), BindingFit("A", "CTCF"), BindingFilters("A")
    for task in (*binding, LoopBaselines("A"), TransferredLoopNet("A")):
        study.run(task)
    address = start("serve", study.folder, "--no-build").address

    page.goto(f"{address}/browser?locus=chr2:{summit - 3000}-{summit + 3000}")
    until_drawn(page, "locus", "plot._fullData.some(t => t.uid.startsWith('sites'))")
    lane = drawn(page, "locus", "plot._fullData.find(t => t.uid.startsWith('sites')).y[0]")
    click_at(page, "locus", summit + 1, lane)
    press(page, "Explain it from the DNA")
    expect(page.locator("#site h2")).to_contain_text(f"CTCF binding at chr2:{summit + 1:,} in A")
    expect(page.locator(".lead")).to_contain_text(re.compile(r"CTCF peaks .* AUROC of (0\.9|1\.0)"))
    expect(page.get_by_role("button", name="Build now").first).to_be_attached()
    until_drawn(page, "site")
    expect(page.locator("#site")).to_be_in_viewport()
    bases = pd.read_csv(io.BytesIO(download(page, "site", "TSV")[1]), sep="\t", index_col="Position")
    assert abs(bases.filter(like="Change").min(axis=1).idxmin() - (summit + 1)) <= HALF_MOTIF
    assert b"Saliency" in download(page, "site", "SVG")[1]

    loop = f"chr2:{summit + 1}-{SUMMITS[11] + 1}"
    page.evaluate("address => loopscope.go(address)", f"/browser?locus=chr2:1-100000&loop={loop}")
    press(page, "Explain it from the DNA")
    expect(page.locator("#right-anchor h2")).to_contain_text(f"a loop: right anchor of chr2:{summit + 1:,}-")
    until_drawn(page, "right-anchor")

    page.goto("about:blank")
    open_canvas(page)
    session = Session(study.folder, read_only=True)
    blocks = [*for_export(session, ["/sequence"]), *for_export(session, ["/sequence"], loop=loop, stretch="whole")]
    charts = {block.name: block for block in blocks if isinstance(block, Chart)}
    assert {"auroc-shuffled", "kmers", "network", "loops-distance", "filters", "site", "left-anchor"} <= set(charts)
    faults = [
        f"{name} at {millimetres} mm: {fault}"
        for name, chart in charts.items()
        for millimetres, pixels in WIDTHS.values()
        for fault in text_faults(page, exported_figure(chart, study, pixels), millimetres)
    ]
    assert not faults, "\n".join(faults)
