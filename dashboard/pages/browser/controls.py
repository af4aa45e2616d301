"""Where the browser looks: the place, the cell lines and the scores."""

import json
from collections.abc import Iterator

from dash import html

from ....core.errors import InputError
from ...blocks import Block, Button, Choice, Controls, Field
from ...components.controls import attributes
from ...view import View, link
from . import state

_MOVES = (
    ("◀", "Pan left (←)", -0.5, 1),
    ("▶", "Pan right (→)", 0.5, 1),
    ("+", "Zoom in (+)", 0, 0.5),
    ("−", "Zoom out (−)", 0, 2),
)


def navigation(view: View) -> Iterator[Block]:
    """The place, the cell lines and the score threshold."""
    cell = state.cells(view)[0]
    try:
        where = str(state.locus(view))
    except InputError:
        where = view.text("locus")  # the figure's section explains it
    moves = [
        html.Button(sign, title=hint, **attributes(aria_label=hint, data_move=json.dumps(move)))
        for sign, hint, *move in _MOVES
    ]
    items = [
        Field("Gene or locus", "locus", where, "MYC, chr8:127M-129M, or a BED line"),
        html.Datalist(id="locus-suggestions"),
        html.Div(moves, className="segments"),
        view.pick("Cell line", "cell", view.study.cells),
    ]
    others = [other for other in view.study.cells if other != cell]
    if others:
        items.append(view.pick("Stack with", "stack", [state.NO_STACK, *others]))
    labels, scored = state.score_labels(view, cell), state.scored(view, cell)
    if len(labels) > 1:
        items.append(Choice("Scores", "scores", labels, state.chosen_scores(view, cell), clears=["threshold"]))
    if scored and scored.scores is not None:
        hint = "It starts where there are about as many predicted loops as observed ones"
        if scored.confidence and cell not in view.study.mapped_cells:
            hint = "Confidence is " + ", ".join(
                f"{tier['name']} from {tier['score']:g}" for tier in scored.confidence.tiers
            )
        items.append(Field("Score threshold", "threshold", f"{state.threshold(view, scored):.3f}", hint, (0, 1, 0.001)))
    if state.genome_model(view, cell):
        items.append(Button("What if…", link(whatif="on"), hint="Predict the effect of changing a site or a region"))
    yield Controls(items)
