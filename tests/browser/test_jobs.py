"""Work that is started from the browser."""

import re

from driving import bring_into_view, download, drawn, press, until_drawn
from planted import write_planted
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.features.subsets import saved_subsets


def test_a_subset_runs_after_the_server_has_used_xgboost_and_survives_a_restart(page, start, simulated_copy):
    server = start("serve", simulated_copy, "--no-build")
    chrom, left, right = api.predict(simulated_copy, "SimA").iloc[0, :3]
    page.goto(f"{server.address}/browser?loop={chrom}:{left + 1}-{right + 1}")
    until_drawn(page, "loop-shap")
    page.goto(f"{server.address}/compare")
    press(page, "REST", "Tracks")
    # The press redraws the section that holds the strip.
    expect(page.get_by_role("group", name="Tracks").get_by_role("button", name="REST", pressed=True)).to_be_visible()
    bring_into_view(page, "brush")
    box = page.locator("#brush .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 10, steps=5)
    page.mouse.up()
    expect(page.locator("#field-bins")).to_have_value(re.compile(r"^4[45]\d-(59|60)\d$"))
    page.locator("#field-name").fill("<i>mine</i>")
    press(page, "Save and run")
    row = page.locator("#subsets tr", has_text="<i>mine</i>")
    expect(row).to_contain_text(re.compile(r"CTCF, RAD21, REST.*95% interval.*beyond noise"))
    row.click()
    assert drawn(page, "importance", "plot.layout.yaxis.ticktext") == ["CTCF", "RAD21", "REST"]
    page.goto("about:blank")
    server.stop()
    page.goto(f"{start('serve', simulated_copy, '--no-build').address}/compare")
    press(page, "Delete <i>mine</i>")
    expect(page.get_by_text("<i>mine</i>")).to_have_text(["Undo deleting <i>mine</i>"])
    assert saved_subsets(api.Study(simulated_copy)) == {}


def test_jobs_queue_and_cancel_while_the_page_works(page, start, simulated_copy):
    page.goto(f"{start('serve', simulated_copy, '--no-build').address}/paper")
    press(page, "Build now")
    expect(page.locator(".job.running")).to_contain_text(re.compile(r"of \d+ steps, about"))
    page.locator("nav").get_by_role("link", name="Compare subsets").click()
    press(page, "YY1", "Tracks")
    press(page, "Save and run")
    expect(page.locator(".job.queued").first).to_contain_text("Subset CTCF+RAD21+YY1")
    page.locator(".job.running").get_by_role("button", name="Cancel", exact=True).click()
    expect(page.locator("#subsets")).to_contain_text("CTCF+RAD21+YY1")
    assert len(api.metrics(simulated_copy).query("protocol == 'paper'")) < 24


def test_from_an_empty_folder_to_an_exported_figure_by_uploads(page, start, tmp_path):
    files = write_planted(tmp_path / "mine")
    (files / "A_CTCF.narrowPeak").write_text("<html>404</html>")
    (served := tmp_path / "served").mkdir()
    page.goto(start("serve", served).address)
    with page.expect_file_chooser() as chooser:
        press(page, "Upload files")
    chooser.value.set_files([path for path in sorted(files.iterdir()) if path.suffix != ".toml"])
    rows = page.locator("#study-files .ag-row")
    expect(rows).to_have_count(6)
    rows.filter(has_text="A_YY1").locator("[col-id=track]").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("My factor")
    press(page, "Save and check")  # while the cell is still being edited
    expect(page.locator("p.warning", has_text="A_CTCF.narrowPeak")).to_contain_text("web page")
    expect(rows.filter(has_text="A_YY1")).to_contain_text("My factor")
    rows.filter(has_text="A_CTCF").locator("[col-id=role]").click()
    page.locator("#study-files .ag-cell-editor .ag-picker-field-wrapper").click()
    page.get_by_role("option", name="not used").click()
    press(page, "Save and check")
    expect(page.locator(".finding")).to_contain_text("Every file was read")
    press(page, "Build and explore")
    expect(page.locator("#findings")).to_contain_text("on held-out chromosomes")  # it fills in
    page.locator("nav").get_by_role("link", name="Importance").click()
    until_drawn(page, "by-track")
    assert b"My factor" in download(page, "by-track", "SVG")[1]
    assert (served / "uploads/A_CTCF.narrowPeak").read_text() == "<html>404</html>"


def test_demo_opens_on_results(page, start, tmp_path):
    page.goto(start("demo", "--dir", tmp_path / "demo").address)
    expect(page.locator("#findings")).to_contain_text(re.compile(r"SimA.*Accuracy of XGBoost"))
    expect(page.locator(".simulated").get_by_role("button").first).to_contain_text("Get it now")
    press(page, "Start my own study")
    expect(page.locator(".lead")).to_contain_text("Start a study")
    expect(page.locator(".simulated, #study-files .ag-row")).to_have_count(0)
