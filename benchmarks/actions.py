"""Every action of the dashboard on a built study. Pages and controls are found, not listed, so none is left out."""

import time
from collections.abc import Iterator

from chrome import after, chromium, load, open_pages, redraw, serving
from playwright.sync_api import Page

from loopscope.core import api
from loopscope.core.study.inputs.annotations import GENES
from loopscope.dashboard.pages import PAGES

Timings = Iterator[tuple[str, dict[str, float]]]  # a kind of action, and the milliseconds of each of its cases

# For each control of the page, an address that changes it.
_CHANGES = """() => [...document.querySelectorAll('.control')].flatMap(control => {
    const button = control.querySelector('[data-go][aria-pressed=false]') || control.querySelector('.ticks [data-go]');
    const menu = control.querySelector('select'), slider = control.querySelector('[type=range]');
    if (menu) return `?${menu.name}=${encodeURIComponent([...menu.options].find(each => !each.selected).value)}`;
    return slider ? `?${slider.name}=${(slider.value * 0.6).toFixed(2)}` : button ? button.dataset.go : [];
})"""


def _controls(page: Page) -> dict[str, float]:
    times = {}
    for each in PAGES:
        redraw(page, each.path)
        for change in page.evaluate(_CHANGES):
            times[f"{each.title} {change[:30]}"] = redraw(page, change)
            after(page, page.go_back)
    return times


def _genome(page: Page, study: api.Study) -> Timings:
    cell, other = study.cells[:2]
    chrom, left, right = api.predict(study, cell).nlargest(1, "score").iloc[0, :3]
    genes = study.run(GENES.task(study.spec)).rows["name"].sample(3, random_state=0)
    redraw(page, "/browser")
    yield "go to a gene", {gene: redraw(page, f"?locus={gene}") for gene in genes}
    yield (
        "pan or zoom",
        {key: after(page, lambda key=key: page.keyboard.press(key)) for key in ("ArrowRight", "-", "+")},
    )
    yield "a whole chromosome", {name: redraw(page, f"?locus={name}") for name in study.assembly.chromosomes[:2]}
    redraw(page, f"?locus={chrom}:{max(left - 750_000, 1)}-{left + 750_000}")
    yield "a click on a loop, with SHAP", {"": redraw(page, f"?loop={chrom}:{left + 1}-{right + 1}")}
    edits = (f"?edits={action}@{chrom}:{left}-{left + 1}" for action in ("delete", "weaken", "flip"))
    yield "what-if", {edit: redraw(page, edit) for edit in edits}
    redraw(page, f"/differences?other={other}")
    places = [f"?locus={gene}&loops={kind}" for kind in ("observed", "predicted") for gene in (*genes, chrom)]
    yield "differences around a gene or on a chromosome", {place: redraw(page, place) for place in places}


def _download(page: Page, panel: str, label: str) -> float:
    page.evaluate("panel => document.querySelector(`#${panel} details`).open = true", panel)
    button = page.locator(f"#{panel} .menu").get_by_text(label, exact=True).last
    button.scroll_into_view_if_needed()
    page.wait_for_timeout(120)  # Chromium drops downloads beyond ten a second
    started = time.perf_counter()
    with page.expect_download() as waiting:
        button.dispatch_event("click")
    waiting.value.path()
    return 1000 * (time.perf_counter() - started)


def _tables_and_exports(page: Page) -> Timings:
    sorts, figures, numbers, long = {}, {}, {}, {}
    for each in PAGES[:-1]:
        redraw(page, each.path)
        for panel in page.locator("figure.panel").all():
            name = str(panel.get_attribute("id"))
            case = f"{each.title} {name}"
            if panel.locator(".grid").count():
                header, box = panel.locator(".ag-header-cell-text").nth(2), panel.locator(".ag-floating-filter input")
                sorts[f"{case} sort"] = after(page, header.click)
                sorts[f"{case} filter"] = after(page, lambda box=box: box.first.fill("1"))
                long |= {f"{case} {form}": _download(page, name, form) for form in ("CSV", "Excel")}
            elif panel.locator("table").count():
                numbers |= {f"{case} {form}": _download(page, name, form) for form in ("CSV", "Excel", "LaTeX")}
            else:
                figures |= {f"{case} {form}": _download(page, name, form) for form in ("SVG", "PDF", "PNG")}
                numbers[f"{case} TSV"] = _download(page, name, "TSV")
    yield "sort or filter a long table", sorts
    yield "export a figure", figures
    yield "export a table, or a figure's numbers", numbers
    yield "export a long table", long


def dashboard_actions(study: api.Study) -> Timings:
    started = time.perf_counter()
    with serving("serve", study.path, "--no-build") as address:
        yield "`serve`, to its address", {"": 1000 * (time.perf_counter() - started)}
        with chromium() as page:
            yield "open a page for the first time", open_pages(page, address)
            yield "reload a page", {each.title: load(page, address + each.path) for each in PAGES}
            yield "change any control", _controls(page)
            yield from _genome(page, study)
            yield from _tables_and_exports(page)
