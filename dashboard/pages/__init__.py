"""The pages. To add one, write its sections and list it in `GROUPS`."""

from ..blocks import Chart, Table
from ..session import Session
from ..view import Page, View, blocks_of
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
    transfer,
    trust,
)

GROUPS = {
    "Explore": [overview.PAGE, browser.PAGE, differences.PAGE],
    "Explain": [importance.PAGE, models.PAGE, compare.PAGE, assays.PAGE],
    "Predict": [predictions.PAGE, transfer.PAGE, expression.PAGE],
    "Check": [trust.PAGE, paper.PAGE],
    "Data": [data.PAGE],
}
PROMINENT = [browser.PAGE, importance.PAGE, models.PAGE, compare.PAGE]  # stressed in the side bar
PAGES = [page for pages in GROUPS.values() for page in pages]
CALLBACKS = (browser.register, data.register)


def page_at(path: str, session: Session) -> Page:
    """Without a study every address leads to the Data page; an unknown one leads to the first."""
    if not session.has_study():
        return data.PAGE
    return next((page for page in PAGES if page.path == path), overview.PAGE)


def find_block(path: str, name: str, view: View) -> Chart | Table | None:
    """A page's figure or table, by its name. The view is left with what that block's section read and used."""
    for section in page_at(path, view.session).sections:
        for noted in (view.read, view.used, view.numbers):
            noted.clear()
        for block in blocks_of(section, view):
            if isinstance(block, Chart | Table) and block.name == name:
                return block
    return None
