"""The browser's controls."""

import json
from collections.abc import Iterator

from dash import html

from ....core.analyses.variants.edits import ACTIONS, WEAKENED, Edit
from ....core.errors import InputError
from ....core.genome.locus import parse_locus
from ...blocks import Block, Button, Choice, Controls, Field, Text
from ...components.controls import attributes
from ...view import View, link
from ..study_data import track_colours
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
    tasks, scored = state.score_tasks(view, cell), state.scored(view, cell)
    if len(tasks) > 1:
        items.append(Choice("Scores", "scores", state.SCORE_LABELS, view.choice("scores", tasks)))
    if scored and scored.scores is not None:
        hint = "It starts where there are about as many predicted loops as observed ones"
        items.append(Field("Score threshold", "threshold", f"{state.threshold(view, scored):.3f}", hint, (0, 1, 0.001)))
    if state.genome_model(view, cell):
        items.append(Button("What if…", link(whatif="on"), hint="Predict the effect of changing a site or a region"))
    yield Controls(items)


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


def track_controls(view: View) -> Iterator[Block]:
    """Which tracks are drawn, in which order and on which scale."""
    tracks, shown = state.all_tracks(view), state.shown_tracks(view)
    colours = {track: colour for cell in state.cells(view) for track, colour in track_colours(view, cell).items()}
    scale = view.pick("Scale", "scale", state.SCALES)
    items = [
        Choice("Tracks (drawn in the order ticked)", "tracks", {track: track for track in tracks}, shown, colours),
        Button("All", link(tracks=tracks)),
        Button("None", link(tracks=[])),
        scale,
    ]
    if scale.value == "fixed":
        items.append(Field("Top of the scale", "top", view.text("top"), "100"))
    if len(shown) > 1:
        moved = view.choice("moving", shown)
        place, rest = shown.index(moved), [track for track in shown if track != moved]
        items.append(view.pick("Move", "moving", shown))
        for label, to in (("Up", max(place - 1, 0)), ("Down", place + 1), ("To the top", 0)):
            items.append(Button(label, link(tracks=[*rest[:to], moved, *rest[to:]], moving=moved)))
    yield Controls(items)
