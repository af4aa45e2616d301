"""What predicted loops are called at: a precision for a cell line's own model, and a confidence for any other."""

import pandas as pd

from ...core.analyses.prediction.calls import (
    DEFAULT_PRECISION,
    HIGHEST_PRECISION,
    LOWEST_PRECISION,
    PRECISION_STEP,
    CallRule,
)
from ...core.analyses.prediction.confidence import (
    DEFAULT_CONFIDENCE,
    NO_PROMISE,
    TIER_NAMES,
    Confidence,
    and_above,
    measured_range,
)
from ...core.analyses.prediction.tasks import Prediction
from ...core.engine.parts import Result
from ...core.genome.arrays import Array
from ..blocks import Block, Choice, Field, Table, Text
from ..view import View


def chosen_precision(view: View) -> float:
    """From the URL."""
    return view.number("precision", DEFAULT_PRECISION, LOWEST_PRECISION, HIGHEST_PRECISION)


def precision_slider(view: View) -> Field:
    """The control for it."""
    hint = "The share of predicted loops that should be observed ones"
    limits = (LOWEST_PRECISION, HIGHEST_PRECISION, PRECISION_STEP)
    return Field("Precision to aim for", "precision", f"{chosen_precision(view):.2f}", hint, limits)


def pick_confidence(view: View) -> Choice:
    """The control for the lowest tier that is called."""
    labels = {tier: and_above(tier).capitalize() for tier in TIER_NAMES}
    return view.pick("Confidence", "confidence", labels, DEFAULT_CONFIDENCE)


def confidence_of(view: View, task: Prediction, result: Result) -> Confidence | None:
    """The tiers of a prediction's result, or of one made from it."""
    return task.confidence(view.basis(result, task.landscape).sites) if task.model.for_others else None


def chosen_rule(view: View, task: Prediction, result: Result) -> CallRule:
    """From the URL. `result` is as for `confidence_of`."""
    confidence = confidence_of(view, task, result)
    if confidence:
        return CallRule.asked(confidence, tier=str(pick_confidence(view).value))
    return CallRule.asked(None, chosen_precision(view))


def tier_table(confidence: Confidence, scores: Array, whose: str) -> Table:
    """How many pairs each tier holds, and what tests found in it."""
    counts = confidence.tier_of(scores).value_counts()
    table = pd.DataFrame(
        {
            "Confidence": tier["name"],
            "Score from": tier["score"],
            "Loops here": counts[tier["name"]],
            "Observed in test lines": measured_range(tier),
        }
        for tier in confidence.tiers
    )
    tests = ", ".join(dict.fromkeys(line for tier in confidence.tiers for line in tier["measured"]))
    caption = NO_PROMISE
    if tests:
        caption += (
            " The last column is the share of a tier that a loop assay detected, which depends much on that assay's "
            f"depth. The shipped model was tested on: {tests}."
        )
    return Table("tiers", f"Predicted loops by confidence, {whose}", table, caption, wide=False)


def motif_advice(confidence: Confidence) -> list[Block]:
    """A note if the sites of some chromosome have no motifs."""
    words = confidence.lack_of_motifs()
    remedy = f"Add a {'whole ' if confidence.any_motifs else ''}genome on the Data page."
    return [Text(words, link=(remedy, "/data"))] if words else []
