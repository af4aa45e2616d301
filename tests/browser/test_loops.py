"""From a predicted difference to its scores and to what-if, as a user goes."""

import io
import re
import shutil

import pandas as pd
import pytest
from driving import download, press, until_drawn
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.analyses.balanced.fold_models import FoldModels
from loopscope.core.pairs.candidates import Candidates

SELECTED_ARCS = "plot.data.some(trace => trace.name == 'Selected')"


def cell(page, table, column):
    return page.locator(f"#{table} .ag-row[row-index='0'] .ag-cell[col-id='{column}']")


def test_a_predicted_difference_opens_in_the_browser_and_can_be_edited(page, address):
    page.goto(f"{address}/differences?loops=predicted&protocol=paper")
    expect(cell(page, "differing", "Status")).to_have_text(re.compile("lost|gained"))
    chrom, left = (cell(page, "differing", name).inner_text() for name in ("Chromosome", "Left anchor"))
    cell(page, "differing", "Status").click()
    page.get_by_role("link", name="See both in the browser").click()
    expect(page.locator("#loop-scores td").last).to_have_text(re.compile(r"0\.\d+"))
    score = page.locator("#loop-scores td").last.inner_text()
    until_drawn(page, "locus", SELECTED_ARCS)
    expect(page.locator("#loops h2")).to_contain_text(f"in {page.locator('#field-locus').input_value()}")

    press(page, "What if…")
    page.locator("#field-region").fill(f"{chrom}:{left}")
    page.keyboard.press("Enter")
    press(page, "Delete the region")
    edit = f"{chrom}:{left} (1 bp) deleted"
    expect(page.locator("#locus h2")).to_contain_text(edit)
    expect(page.locator("#changes h2")).to_contain_text(edit)
    changes = pd.read_csv(io.BytesIO(download(page, "changes", "CSV")[1]), comment="#").rename(columns=str.lower)
    assert pytest.approx(float(score), abs=1e-3) in changes.query("after == 0")["before"].tolist()
    press(page, f"✕ {edit}")
    expect(page.locator("#changes")).to_have_count(0)

    expect(page).to_have_url(re.compile("threshold="))
    press(page, "Balanced", "Scores")
    expect(page.locator("#loops h2")).to_contain_text("balanced XGBoost model")
    expect(page).not_to_have_url(re.compile("threshold="))


def test_a_missing_score_is_built_by_its_button(page, start, simulated, tmp_path):
    folder = shutil.copytree(simulated.folder, tmp_path / "study")
    study = api.Study(folder)
    study.results.path(FoldModels("SimA", "dt")).unlink(missing_ok=True)
    sampled = study.stored(FoldModels("SimA", "dt").fit).scores["candidate"]
    pair = study.stored(Candidates("SimA")).pairs.drop(sampled).iloc[0]
    server = start("serve", folder, "--no-build")
    page.goto(f"{server.address}/browser?loop={pair['chrom']}:{pair['left'] + 1}-{pair['right'] + 1}")
    expect(page.locator("#loop-scores td").first).to_have_text("not built yet")
    press(page, "Build now")
    expect(page.locator("#loop-scores td")).to_have_text([re.compile(r"^[01]\.\d{3}$")] * 7)
