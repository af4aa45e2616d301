"""The panel of Predictions that holds the calls against a contact map."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from ...core.analyses.pileup.comparison import verdict
from ...core.analyses.pileup.piles import Pile
from ...core.analyses.pileup.tasks import PileUps
from ...core.analyses.prediction.tasks import Prediction
from ...core.study.inputs.contacts import CONTACTS
from ..blocks import Block, Chart, Table, Text
from ..figures.piles import pile_maps, printed_pile_maps
from ..view import View
from .precision import chosen_rule

_HEADERS = {
    "pairs": "Pairs",
    "loops": "Piled up",
    "enrichment": "Central enrichment",
    "low": "Lower bound",
    "high": "Upper bound",
    "by_anchors": "From the sites alone",
}
_INDEPENDENCE = (
    "This is a test only if the map comes from another experiment than the loops and the peaks, such as Hi-C or "
    "Micro-C. A map made from the same reads proves nothing."
)


def _pixels(piles: Mapping[str, Pile]) -> pd.DataFrame:
    tables = [pile.table().stack().rename("Observed / expected") for pile in piles.values()]
    names = ["Pairs", "From the left anchor (bp)", "From the right anchor (bp)"]
    return pd.concat(tables, keys=list(piles), names=names).reset_index()


def pileup_panel(view: View, prediction: Prediction, whose: str) -> Iterator[Block]:
    """Of the calls at the page's precision or confidence. `whose` names the cell line and the model."""
    scored = view.peek(prediction)
    if not scored:
        return
    if not CONTACTS.source(view.study.spec, prediction.cell):
        words = f"A Hi-C or Micro-C map of {prediction.cell} would show whether the predicted loops are real."
        yield Text(words, link=("Add one on the Data page.", "/data"))
        return
    rule = chosen_rule(view, prediction, scored)
    yield Text("Do the predicted loops show in the contact map?", "heading")
    result = view.need(PileUps(prediction, rule.precision, rule.tier))
    piles, grid = result.piles(), result.grid
    if not any(len(pile.loops) for pile in piles.values()):
        yield Text(next(iter(piles.values())).why_empty(), "warning")
        return
    yield Text(verdict({name: pile.loops for name, pile in piles.items()}), "finding")
    title, details = f"Mean contact map around pairs, {whose}", f"Calls {rule}; {grid}"
    caption = (
        f"{details}. The enrichment is the centre over the four corners. Other pairs join the same kind of sites at "
        f"the same distances as the predicted ones. {_INDEPENDENCE}"
    )
    printed = partial(printed_pile_maps, piles, title, details)
    yield Chart("pileups", title, pile_maps(piles), partial(_pixels, piles), caption, wide=True, for_width=printed)
    table = result.summary()[list(_HEADERS)].rename(columns=_HEADERS)
    table["Left out"] = [pile.report.losses or "none" for pile in piles.values()]
    caption = (
        "The bounds are those of a 95% interval. Sites that are rich in contacts draw a cross through the map, and "
        "“From the sites alone” is the enrichment that this would give without any loop. A predicted loop within two "
        "pixels of an observed one does not count as undetected."
    )
    yield Table("enrichment", f"Central enrichment, {whose}", table, caption)
