"""The choice of how models are tested. A page to which it applies lists it under `More`."""

from ..blocks import Choice
from ..view import View
from ..wording import PROTOCOL_LABELS


def pick_protocol(view: View) -> Choice:
    """A control for `View.protocol`, as in `Controls([view.pick_cell(), More([pick_protocol(view)])])`."""
    return view.pick("Tested on", "protocol", PROTOCOL_LABELS)
