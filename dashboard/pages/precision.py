"""The precision that predicted loops are called at."""

from ...core.analyses.prediction.calls import DEFAULT_PRECISION, LOWEST_PRECISION
from ..blocks import Field
from ..view import View

_HIGHEST_PRECISION, _STEP = 0.95, 0.05


def chosen_precision(view: View) -> float:
    """From the URL."""
    return view.number("precision", DEFAULT_PRECISION, LOWEST_PRECISION, _HIGHEST_PRECISION)


def precision_slider(view: View) -> Field:
    """The control for it."""
    hint = "The share of predicted loops that should be observed ones"
    limits = (LOWEST_PRECISION, _HIGHEST_PRECISION, _STEP)
    return Field("Precision to aim for", "precision", f"{chosen_precision(view):.2f}", hint, limits)
