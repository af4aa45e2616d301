"""The expert settings of a fit: their controls, and the words by which titles name them."""

from ...core.analyses.balanced.protocols import STRICT
from ...core.pairs.sample import DEFAULT_NEGATIVES, negatives_of
from ..blocks import Choice
from ..view import View
from ..wording import NEGATIVE_LABELS, cell_title

_OWN_LAYOUT = "own"  # in a URL, for the protocol's own
_LAYOUTS = {_OWN_LAYOUT: "Signal along the whole window", "targetfinder": "Three averages a track (TargetFinder)"}


def pick_negatives(view: View) -> Choice:
    """A control for `chosen_negatives`."""
    kinds = {kind: NEGATIVE_LABELS[kind] for kind in negatives_of(view.study, view.cell)}
    return view.pick("Loops are compared with", "negatives", kinds)


def chosen_negatives(view: View) -> str:
    """The kind of undetected pairs, among those that the chosen cell line can have."""
    return str(pick_negatives(view).value)


def pick_layout(view: View) -> Choice:
    """A control for `chosen_layout`."""
    return view.pick("The model sees", "layout", _LAYOUTS)


def chosen_layout(view: View) -> str | None:
    """How bins are merged, where it is not as the protocol has them."""
    layout = view.choice("layout", _LAYOUTS)
    return None if layout == _OWN_LAYOUT else layout


def subject(
    view: View,
    cell: str,
    model: str = "",
    tracks: str = "",
    protocol: str = STRICT,
    negatives: str = DEFAULT_NEGATIVES,
    layout: str | None = None,
) -> str:
    """Whose numbers a title stands over: the model, cell line and tracks, and each setting off its default."""
    parts = [part for part in (model, cell_title(view.study, cell), tracks) if part]
    if protocol != STRICT:
        parts.append("paper's random split")
    if negatives != DEFAULT_NEGATIVES:
        parts.append(f"against {NEGATIVE_LABELS[negatives].lower()}")
    if layout:
        parts.append("TargetFinder's averages")
    return ", ".join(parts)
