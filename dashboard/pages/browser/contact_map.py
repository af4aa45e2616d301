"""The browser's lane of a cell line's contact map, and its controls."""

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from ....core.analyses.map_window import MapWindow, map_window
from ....core.errors import InputError
from ....core.io.contacts import OUR_BALANCING, ContactMap
from ....core.study.inputs.contacts import CONTACTS
from ...blocks import Block, Choice, Controls, Field, More
from ...figures.locus import LocusFigure
from ...view import View
from ...wording import length
from ..lanes import drawable
from . import state
from .arcs import with_links

SHOWN = {"contacts": "Contacts", "ratio": "Observed / expected"}
BALANCING = {"on": "Balanced", "off": "Raw"}
MARKS = {"observed": "Observed", "predicted": "Predicted"}
CONTRAST_LIMITS = 0.5, 4
BIN_LIMITS = 0, 10_000_000  # bp
_MARK_LOOKS = {"observed": ("label", "circle-open", "○"), "predicted": ("called", "square-open", "□")}
_OFFERED_BINS = (5000, 10_000, 25_000, 50_000, 100_000)
_SHORTEST_MARKED = 3  # bins; nearer the diagonal a mark only hides the map


def _opened(view: View, cell: str) -> ContactMap | None:
    source = CONTACTS.source(view.study.spec, cell)
    return ContactMap(view.study.existing(source), view.study.assembly) if source else None


def _readable_maps(view: View) -> list[ContactMap]:
    """Those of the shown cell lines. The figure says what is wrong with any other."""
    maps = []
    for cell in state.cells(view):
        with suppress(InputError):
            maps.append(_opened(view, cell))
    return [contacts for contacts in maps if contacts]


def _balancing(view: View) -> str:
    """A map without weights starts raw: it may be balanced already, or be of ChIA-PET, whose peaks are the signal."""
    has_weights = all(any(map(each.can_balance, each.resolutions)) for each in _readable_maps(view))
    return view.choice("balance", BALANCING, "on" if has_weights else "off")


def _contrast(view: View) -> float:
    return view.number("contrast", 1, *CONTRAST_LIMITS)


def _smallest_bins(view: View) -> int:
    return int(view.number("bins", 0, *BIN_LIMITS))


def _marks(view: View) -> list[str]:
    return view.many("marks", MARKS, list(MARKS))


def _in_words(window: MapWindow) -> str:
    balancing = {"": "raw", OUR_BALANCING: "balanced by LoopScope", "weight": "balanced by the file's weights"}
    shown = "observed / expected" if window.over_expected else "contacts"
    return f"{shown}, {balancing.get(window.balancing, f'{window.balancing}-balanced')}"


def _mark_loops(
    view: View, figure: LocusFigure, cell: str, window: MapWindow, base: float, pairs: pd.DataFrame
) -> None:
    """The note names the kinds that are asked for, in view or not, so that the lanes stay put in a pan."""
    locus, words = figure.locus, []
    spans, middles = pairs["right"] - pairs["left"], (pairs["right"] + pairs["left"]) / 2
    on_map = spans.between(_SHORTEST_MARKED * window.resolution, window.reach) & middles.between(locus.start, locus.end)
    scored = state.scored(view, cell)
    has = {"observed": cell in view.study.mapped_cells, "predicted": scored is not None and scored.scores is not None}
    for kind in filter(has.get, _marks(view)):
        column, symbol, sign = _MARK_LOOKS[kind]
        rows, name = drawable(pairs[on_map & pairs[column]], f"{sign} {kind}")
        if len(rows):
            linked = with_links(rows, cell, state.cells(view), locus, pd.Series(f", {kind}", rows.index))
            figure.map_marks(linked, base, window.reach, symbol)
        words.append(name)
    if words:
        figure.note(f"Loops on the map: {'; '.join(words)}")


def draw_map(view: View, figure: LocusFigure, cell: str, pairs: pd.DataFrame | None) -> list[str]:
    """Adds the lane if the cell line has a map, and returns what went wrong. `pairs` have `label` and `called`."""
    try:
        contacts = _opened(view, cell)
        if contacts is None:
            return []
        balanced, over_expected = _balancing(view) == "on", view.choice("map", SHOWN) == "ratio"
        window = map_window(contacts, figure.locus, balanced, over_expected, _smallest_bins(view))
    except InputError as error:
        return [str(error)]
    base = figure.contacts(window, _contrast(view))
    figure.note(f"Map of {cell}: {_in_words(window)}")
    if pairs is not None:
        _mark_loops(view, figure, cell, window, base, pairs)
    return []


def map_controls(view: View) -> Iterator[Block]:
    """How the contact maps are drawn, if there are any."""
    maps = _readable_maps(view)
    if not maps:
        return
    finest, smallest = min(contacts.resolutions[0] for contacts in maps), _smallest_bins(view)
    sizes = sorted({0, smallest, *(size for size in _OFFERED_BINS if size > finest)})
    bins = {str(size): length(size) if size else "Auto" for size in sizes}
    hint = "Higher values make fainter contacts show"
    yield Controls(
        [
            view.pick("Contact map", "map", SHOWN),
            Choice("Counts", "balance", BALANCING, _balancing(view)),
            Field("Contrast", "contrast", f"{_contrast(view):g}", hint, (*CONTRAST_LIMITS, 0.1)),
            Choice("Mark loops", "marks", MARKS, _marks(view)),
            More([Choice("Smallest bins", "bins", bins, str(smallest))]),
        ]
    )
