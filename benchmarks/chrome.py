"""A served study in Chromium, timed from an action to the finished redraw."""

import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness import LOOPSCOPE, WORK
from playwright.sync_api import Page, sync_playwright

from loopscope.dashboard.pages import PAGES

# Notes the last change of the page's content, and how many requests are under way.
_WATCH = """
const watch = window.watch = {start: 0, last: 0, requests: 0, answered: 0}, plainFetch = window.fetch;
window.fetch = (address, options) => {
    if (String(address).endsWith("/status")) return plainFetch(address, options);
    watch.requests++;
    return plainFetch(address, options).finally(() => { watch.requests--; watch.answered = performance.now(); });
};
new MutationObserver(changes => {
    const inMain = ({target}) => (target.closest ? target : target.parentElement)?.closest('main');
    if (changes.some(change => (change.type != 'attributes' || change.attributeName == 'd') && inMain(change)))
        watch.last = performance.now();
}).observe(document, {childList: true, subtree: true, attributes: true, characterData: true});
"""
_SETTLED = """() => new Promise(function check(done) {
    const quiet = performance.now() - Math.max(watch.start, watch.last, watch.answered);
    if (watch.requests || quiet < 700) setTimeout(check, 100, done);
    else done(Math.max(watch.last - watch.start, 0));
})"""


@contextmanager
def serving(*arguments: object) -> Iterator[str]:
    log = WORK / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [*LOOPSCOPE, *map(str, arguments), "--port", "0", "--no-browser", "--no-token"], stderr=errors
        ) as server,
    ):
        try:
            while not (found := re.search(r"(http://\S+)/ ", log.read_text())):
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.05)
            yield found[1]
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Page]:
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = launched.new_page(viewport={"width": 1280, "height": 1100})
        page.add_init_script(_WATCH)
        yield page


def after(page: Page, action: Callable[[], object]) -> float:
    """Milliseconds from the start of the action to the last change of the page."""
    page.evaluate("watch.start = performance.now()")
    action()
    return float(page.evaluate(_SETTLED))


def redraw(page: Page, *addresses: str) -> float:
    """The median over the addresses, in milliseconds."""
    return statistics.median(after(page, lambda to=to: page.evaluate("to => loopscope.go(to)", to)) for to in addresses)


def load(page: Page, address: str) -> float:
    """Milliseconds from entering the address to the finished page."""
    page.goto(address)
    page.wait_for_selector("main section > *")
    return float(page.evaluate(_SETTLED))


def open_pages(page: Page, address: str) -> dict[str, float]:
    """Each page's first opening, a few seconds after the server started."""
    load(page, f"{address}/data")
    page.wait_for_timeout(4000)
    return {each.title: redraw(page, each.path) for each in PAGES}
