"""The what-if tool: its buttons, and the changes that it predicts."""

from collections.abc import Iterator

import pandas as pd
from dash import html

from ....core.analyses.variants.edits import ACTIONS, WEAKENED, Edit
from ....core.analyses.variants.what_if import WhatIf
from ....core.errors import InputError
from ....core.genome.locus import parse_locus
from ...blocks import Block, Button, Controls, Field, Text
from ...figures.locus import ARC_HEIGHT, LocusFigure
from ...figures.theme import GREEN, RED
from ...view import View, link
from ...wording import counted
from . import state
from .arcs import with_links

_VISIBLE_CHANGE = 0.03


def edit_controls(view: View) -> Iterator[Block]:
    """The what-if buttons, once a site or a region is chosen."""
    if view.text("loop"):
        yield Text("A pair is selected.", link=("See its bins, scores and reasons below.", "#loop-scores"))
    site, made = state.selected_site(view), view.items("edits")
    if not (site or made or view.text("region") or view.text("whatif")):
        return
    if not state.genome_model(view, state.cells(view)[0]):
        raise InputError("What-if needs the genome-wide model, and that needs a peak file of sites.")
    buttons = []
    if site:
        for action in ("delete", "weaken", "flip"):
            edit = str(Edit(action, site[0], site[1], site[1] + 1))
            hint = f"To {WEAKENED:.0%} of its height" if action == "weaken" else ""
            buttons.append(Button(ACTIONS[action], link(edits=[*made, edit]), hint=hint))
    region = Field("Or a region", "region", view.text("region"), "chr8:128,700,000-128,800,000")
    problem, cut = None, []
    if region.value:
        try:
            span = parse_locus(region.value, view.study.assembly)
            cut = [
                Button(
                    ACTIONS["cut"], link(edits=[*made, str(Edit("cut", span.chrom, span.start, span.end))], region=None)
                )
            ]
        except InputError as error:
            problem = Text(str(error), "warning")
    undo = [Button("Undo", link(edits=made[:-1] or None))] if made else []
    title = html.Strong(
        f"What if… site {site[0]}:{site[1] + 1:,}" if site else "What if… click a diamond in the Sites lane",
        className="field",
    )
    yield Controls(
        [title, *buttons, region, *cut, *undo, Button("Close", link(edits=None, site=None, region=None, whatif=None))]
    )
    if problem:
        yield problem


def draw_changes(view: View, figure: LocusFigure, cell: str) -> Iterator[Text]:
    """Adds the lanes of pairs that the edits strengthen and weaken."""
    edits, model = state.edits(view), state.genome_model(view, cell)
    if not (edits and model and view.get(model)):
        return
    try:
        changes = WhatIf(view.study, model, view.need).compare(edits, figure.locus)
    except InputError as error:
        yield Text(str(error), "warning")
        return
    changes = changes[changes["change"].abs() >= _VISIBLE_CHANGE]
    base = figure.lane("What if: stronger", ARC_HEIGHT, "predicted") + ARC_HEIGHT
    figure.lane("What if: weaker", ARC_HEIGHT, "predicted")
    hover = pd.Series(
        [f", predicted {a:.2f} → {b:.2f}" for a, b in changes[["before", "after"]].to_numpy()], changes.index, dtype=str
    )
    changes = with_links(changes, cell, state.cells(view), figure.locus, hover)
    for upward, name, colour in ((True, "Predicted stronger", GREEN), (False, "Predicted weaker", RED)):
        changed = changes[(changes["change"] > 0) == upward]
        for width, rows in changed.groupby((1 + changed["change"].abs() * 5).round()):
            figure.arcs(rows, base, upward, name, colour, width)
    for edit in (edit for edit in edits if edit.chrom == figure.locus.chrom):
        figure.highlight(edit.start, edit.end, RED)
    yield Text(
        f"Model prediction, not a measurement: after {counted(len(edits), 'edit')}, "
        f"{(changes['change'] < 0).sum()} pairs in view score lower and {(changes['change'] > 0).sum()} higher by at "
        f"least {_VISIBLE_CHANGE}. Thicker arcs change more.",
        "finding",
    )
