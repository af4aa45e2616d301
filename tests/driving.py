"""Reads and works the dashboard's figures from a browser test."""

from playwright.sync_api import expect

TIMEOUT_MS = 240_000

# Playwright's wait_for_function needs eval, which the dashboard's content security policy forbids.
_UNTIL = """async () => {
    const deadline = performance.now() + %d;
    while (!(%s)) {
        if (performance.now() > deadline) return false;
        await new Promise(requestAnimationFrame);
    }
    return true;
}"""


def plot(name):
    return f"document.querySelector('#{name} .js-plotly-plot')"


def until(page, condition):
    """Waits until a JavaScript expression is true."""
    assert page.evaluate(_UNTIL % (TIMEOUT_MS, condition)), f"never met: {condition}"


def until_drawn(page, name, condition="true"):
    """Waits until the figure, as `plot`, meets a JavaScript condition."""
    until(page, f"(plot => plot && plot._fullLayout && ({condition}))({plot(name)})")


def bring_into_view(page, name):
    """Scrolls to a figure, once it has taken the width of its panel."""
    until_drawn(page, name, "Math.abs(plot._fullLayout.width - plot.clientWidth) <= 1")
    page.locator(f"#{name} .js-plotly-plot").scroll_into_view_if_needed()


def drawn(page, name, expression):
    until_drawn(page, name)
    return page.evaluate(f"(plot => {expression})({plot(name)})")


def spot(page, name, x, y):
    """The pixel at which a figure draws these values."""
    bring_into_view(page, name)
    box = page.locator(f"#chart-{name} .main-svg").first.bounding_box()
    offsets = drawn(
        page,
        name,
        f"[[plot._fullLayout.xaxis, {x}], [plot._fullLayout.yaxis, {y}]].map(([a, v]) => a._offset + a.l2p(v))",
    )
    return box["x"] + offsets[0], box["y"] + offsets[1]


def click_at(page, name, x, y):
    """Plotly sends a click to the point that it last hovered over, so the hover must come first."""
    pixel = spot(page, name, x, y)
    page.evaluate(f"Plotly.Fx.unhover({plot(name)})")
    page.mouse.move(*pixel)
    until_drawn(page, name, "plot._hoverdata?.length")
    page.mouse.click(*pixel)


def press(page, label, group=None):
    within = page.get_by_role("group", name=group) if group else page
    within.get_by_role("button", name=label, exact=not group).first.click()


def download(page, panel, label, nth=0):
    page.locator(f"#{panel} summary").click()
    with page.expect_download() as waiting:
        page.locator(f"#{panel} .menu").get_by_text(label, exact=True).nth(nth).click()
    page.locator(f"#{panel} summary").click()
    return waiting.value.suggested_filename, waiting.value.path().read_bytes()


def go_to(page, locus):
    page.locator("#field-locus").fill(locus)
    page.keyboard.press("Enter")
    expect(page.locator("#field-locus")).not_to_have_value(locus)
