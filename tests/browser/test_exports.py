"""Exported figures as they print, and the Export menus."""

import io

import pandas as pd
import pytest
from driving import download
from lettered import open_canvas, text_faults
from playwright.sync_api import expect
from serving import for_export

from loopscope.dashboard.blocks import Chart
from loopscope.dashboard.figures.charts import Marks, bars, lines, matrix
from loopscope.dashboard.labelled import WIDTHS, exported_figure
from loopscope.dashboard.session import Session

LONG_NAMES = [f"RAD21 degron, 6 h of auxin & washout, replicate {number} of the WW clone" for number in range(7)]


def faults_of(page, charts, study):
    open_canvas(page)
    return [
        f"{chart.title} at {millimetres} mm: {fault}"
        for chart in charts
        for millimetres, pixels in WIDTHS.values()
        for fault in text_faults(page, exported_figure(chart, study, pixels), millimetres)
    ]


def test_no_figure_of_any_page_has_overlapping_clipped_or_tiny_text(page, simulated):
    session = Session(simulated.path, read_only=True)
    blocks = for_export(session)
    calls = next(block for block in blocks if block.name == "differing").data.iloc[0]
    chrom, left, right = calls["Chromosome"], calls["Left anchor"], calls["Right anchor"]
    chosen = {"loop": f"{chrom}:{left}-{right}", "locus": f"{chrom}:{left - 1000}-{right + 1000}"}
    blocks += for_export(session, ["/browser", "/differences"], cell=calls["Only in"], **chosen)
    charts = [block for block in blocks if isinstance(block, Chart)]
    assert {"locus", "loop-shap", "anchors", "importance", "roc", "by-bin"} <= {chart.name for chart in charts}
    faults = faults_of(page, charts, session.study)
    assert not faults, "\n".join(faults)


def test_long_names_fit_in_print_and_do_not_when_only_shrunk(page, simulated):
    table = pd.DataFrame({"Sample": LONG_NAMES, "Share": [0.1 * number for number in range(7)]})
    square = pd.DataFrame(0.5, index=LONG_NAMES, columns=LONG_NAMES[:5])
    figures = [bars(table, "Sample", "Share", Marks("Sample")), lines(table, "Sample", "Share"), matrix(square)]
    charts = [Chart("long", " and ".join(LONG_NAMES[:3]), figure, table) for figure in figures]
    assert faults_of(page, charts, simulated) == []
    crowded = figures[1]["layout"] | {"width": 450}
    crowded["xaxis"] = crowded["xaxis"] | {"tickangle": 0, "ticklabeloverflow": "allow", "automargin": False}
    found = " ".join(text_faults(page, {"data": figures[1]["data"], "layout": crowded}, 89))
    assert "overlaps" in found and "is clipped" in found and "prints at" in found


def test_a_download_follows_the_tables_filter_and_order(page, address):
    page.goto(f"{address}/predictions")
    expect(page.locator("#calls .ag-row").first).to_contain_text("chr")
    everything = pd.read_csv(io.BytesIO(download(page, "calls", "CSV")[1]))
    with page.expect_request(lambda request: "greaterThanOrEqual" in (request.post_data or "")):
        page.locator("#calls").get_by_label("Length (bp) Filter Input").first.fill("100000")
    page.locator("#calls .ag-header-cell-text", has_text="Left anchor").click()
    expect(page.locator("#calls [aria-sort=ascending]")).to_have_count(1)
    name, content = download(page, "calls", "BEDPE")
    wanted = everything[everything["Length bp"] >= 100_000].sort_values("Left anchor", kind="stable")
    assert 0 < len(wanted) < len(everything)
    written = pd.read_csv(io.BytesIO(content), sep="\t", comment="#", header=None)
    assert written[2].tolist() == wanted["Left anchor"].tolist()
    assert written[7].tolist() == pytest.approx(wanted["Score"].tolist(), abs=1e-5)
    assert name.startswith("simulated-filtered-") and name.endswith(".bedpe") and "SimA" in name


@pytest.mark.parametrize("label", ["PDF", "TSV"])
def test_a_failed_export_is_reported(page, address, label):
    page.goto(f"{address}/models")
    page.locator("#roc summary").click()
    # A request that really fails would write to the console, which these tests keep empty.
    page.evaluate(
        """() => {
            const working = window.fetch;
            const isExport = (address) => /(figure|download)/.test(address);
            window.fetch = (url, options) => (isExport(url) ? Promise.reject(new TypeError()) : working(url, options));
        }"""
    )
    page.locator("#roc .menu").get_by_text(label, exact=True).first.click()
    expect(page.locator("#problem")).to_contain_text("The export failed. The server does not answer.")
