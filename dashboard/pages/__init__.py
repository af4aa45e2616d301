"""The pages. To add one, write its sections and list it in `GROUPS`."""

from collections.abc import Iterator
from dataclasses import replace

from ..blocks import Block, Chart, Table, Text
from ..session import Session
from ..view import STUDY, Page, View, blocks_of
from ..wording import NO_LOOP_CALLS, NO_TRACKS
from . import (
    assays,
    browser,
    compare,
    data,
    differences,
    expression,
    importance,
    models,
    overview,
    paper,
    predictions,
    sequence,
    transfer,
    trust,
    variants,
)

GROUPS = {
    "Explore": [overview.PAGE, browser.PAGE, differences.PAGE],
    "Explain": [importance.PAGE, models.PAGE, compare.PAGE, assays.PAGE, sequence.PAGE],
    "Predict": [predictions.PAGE, variants.PAGE, transfer.PAGE, expression.PAGE],
    "Check": [trust.PAGE, paper.PAGE],
    "Data": [data.PAGE],
}
PROMINENT = [browser.PAGE, importance.PAGE, models.PAGE, compare.PAGE]  # stressed in the side bar
PAGES = [page for pages in GROUPS.values() for page in pages]
CALLBACKS = (browser.register, data.register)


def _no_loop_calls(view: View) -> Iterator[Block]:
    view.text(STUDY)
    yield Text(NO_LOOP_CALLS, "lead")
    yield Text("If you have some for one of these samples:", link=("Add the loop file on the Data page.", "/data"))
    yield Text("Peaks alone are enough for the rest:", link=("See the predicted loops.", "/browser"))


def _no_tracks(view: View) -> Iterator[Block]:
    view.text(STUDY)
    yield Text(NO_TRACKS, "lead")
    yield Text("If you have some:", link=("Add the tracks on the Data page.", "/data"))
    yield Text("Read pairs alone are enough for calling loops:", link=("See the called loops.", "/browser"))


def page_at(path: str, session: Session) -> Page:
    """Without a study every address leads to the Data page; an unknown one leads to the first."""
    if not session.has_study():
        return data.PAGE
    page = next((page for page in PAGES if page.path == path), overview.PAGE)
    if page.needs_loops and not session.study.mapped_cells:
        return replace(page, sections=[_no_loop_calls])
    if page.needs_loops and not session.study.modelled_cells:
        return replace(page, sections=[_no_tracks])
    return page


def find_block(path: str, name: str, view: View) -> Chart | Table | None:
    """A page's figure or table, by its name. The view is left with what that block's section read and used."""
    for section in page_at(path, view.session).sections:
        for noted in (view.read, view.used, view.numbers):
            noted.clear()
        for block in blocks_of(section, view):
            if isinstance(block, Chart | Table) and block.name == name:
                return block
    return None
