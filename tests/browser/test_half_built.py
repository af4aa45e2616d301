"""On a study that is only partly built, each number belongs to the title above it."""

import re

import pytest
from driving import drawn, press
from planted import write_planted
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.features.subsets import custom_subset, save_subset
from loopscope.dashboard.pages import PAGES
from loopscope.dashboard.wording import MODEL_LABELS

SCORE = re.compile(r"\b[01]\.\d{3}\b")
# The planted tracks other than RAD21 are all transcription factors, so the last two share their results.
SUBSETS = {"all": "All tracks", "tf": "Transcription factors", "transcription": "All but RAD21"}


@pytest.fixture
def half_built(tmp_path):
    """Two algorithms on some subsets of A; nothing of B, of Compare's reference, or of transfer."""
    folder = write_planted(tmp_path / "half", A={}, B={})
    api.build(folder, api.Plan((), ["A"], list(SUBSETS), ["dt", "xgboost"], importance=False), jobs=1)
    return folder


def open_page(page, address):
    """All sections arrive in one answer with the heading."""
    page.goto(address)
    expect(page.locator("main section > *").first).to_be_attached()


def dots_of(page, name):
    """By series and row."""
    traces = drawn(page, name, "plot._fullData.map(trace => [trace.name, trace.text, Array.from(trace.x)])")
    return {(series, row): value for series, rows, values in traces for row, value in zip(rows, values, strict=True)}


def test_each_number_belongs_to_its_title(page, start, half_built):
    address = start("serve", half_built, "--read-only").address
    metrics = api.metrics(half_built)
    assert set(metrics["cell_line"]) == {"A"}
    accuracy = metrics.set_index(["algorithm", "subset"])["accuracy"]
    fitted = {
        (MODEL_LABELS[algorithm], SUBSETS[subset]): value
        for (algorithm, subset), value in accuracy.items()
        if subset in SUBSETS
    }

    # With B chosen, a score may stand only beneath a title that names A, and only if it is one of A's.
    known = {f"{value:.3f}" for value in metrics.select_dtypes("number").to_numpy().ravel()}
    for shown in PAGES:
        open_page(page, f"{address}{shown.path}?cell=B")
        sentences = [words for words in page.locator(".lead, .finding").all_inner_texts() if "published" not in words]
        claims = [(words, words) for words in sentences]
        for panel in page.locator("figure.panel:has(table)").all():
            claims.append((" ".join(panel.locator("h2, th").all_inner_texts()), panel.locator("table").inner_text()))
        for heads, body in claims:
            scores = set(SCORE.findall(body))
            assert scores <= known and (not scores or re.search(r"\bA\b", heads)), (shown.path, heads)
        if shown.path in ("/compare", "/transfer", "/importance", "/assays", "/trust"):
            expect(page.locator("figure.panel")).to_have_count(0)
            expect(page.locator(".missing code").first).to_contain_text("loopscope build study.toml")

    open_page(page, f"{address}/models?subset=tf")
    best = max(accuracy["dt", "tf"], accuracy["xgboost", "tf"])
    expect(page.locator(".lead")).to_contain_text(re.compile(f"best of the 2 .*Transcription factors.* {best:.3f}"))
    expect(page.locator("#metrics-1 h2")).to_have_text("Algorithms compared: A, Transcription factors")
    for algorithm in ("dt", "xgboost"):
        row = page.locator("#metrics-1 tr", has_text=MODEL_LABELS[algorithm])
        expect(row.locator("td").nth(1)).to_contain_text(f"{accuracy[algorithm, 'tf']:.3f} ±")
    assert dots_of(page, "subsets-1") == pytest.approx(fitted, abs=1e-4)
    expect(page.locator("#metrics-2, #subsets-2")).to_have_count(0)

    open_page(page, f"{address}/compare?algorithm=dt")
    expect(page.locator("#comparison h2")).to_have_text("Accuracy by subset: Decision tree, A")
    of_tree = {key: value for key, value in fitted.items() if key[0] == "Decision tree"}
    assert dots_of(page, "comparison") == pytest.approx(of_tree, abs=1e-4)
    expect(page.locator("p.warning")).to_contain_text("The reference, “RAD21”, is not built yet")
    expect(page.locator("#differences, .lead")).to_have_count(0)

    open_page(page, f"{address}/trust")
    expect(page.locator(".lead")).to_contain_text(f"in A is {accuracy['xgboost', 'all']:.3f} on held-out")
    open_page(page, f"{address}/transfer")
    expect(page.locator("figure.panel, .lead")).to_have_count(0)


def test_a_deleted_subset_is_told_once_and_can_be_restored(page, start, half_built):
    study, mine = api.Study(half_built), custom_subset("mine", ["REST"])
    save_subset(study, mine)
    study.run(Fit("A", mine))
    address = start("serve", half_built, "--no-build").address
    page.goto(f"{address}/compare?subsets=all,mine")
    press(page, "Delete mine")
    expect(page.get_by_role("button", name="Undo deleting mine")).to_be_visible()
    expect(page.locator("p.warning")).to_have_count(0)

    page.goto(f"{address}/models?subset=mine")
    told = "This page cannot show the subset “mine”. It shows “All tracks” instead. Dismiss"
    expect(page.locator("p.warning")).to_have_text([told])
    page.get_by_label("Algorithm", exact=True).select_option("dt")  # draws one later section again
    expect(page.locator("#confusion h2")).to_contain_text("Decision tree, A, All tracks")
    expect(page.locator("p.warning")).to_have_text([told])

    page.goto(f"{address}/compare?subsets=all")
    press(page, "Undo deleting mine")
    expect(page.locator("#subsets")).to_contain_text("mine")
