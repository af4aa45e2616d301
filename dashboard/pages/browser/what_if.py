"""The what-if tool: its buttons, and the changes that it predicts."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from dash import html

from ....core.analyses.prediction.tasks import Prediction
from ....core.analyses.variants.edits import WEAKENED, Edit, Motif, PlacedEdit
from ....core.analyses.variants.genes import VISIBLE_CHANGE, visible_changes
from ....core.analyses.variants.what_if import MAX_VIEW, WhatIf
from ....core.errors import InputError
from ....core.genome.locus import Locus, parse_region
from ....core.genome.loop_genes import with_genes
from ....core.pairs.sites import Sites
from ....core.pairs.snapping import SNAP_REACH
from ....core.study.inputs.annotations import GENES
from ...blocks import Block, Button, Controls, Field, Table, Text
from ...figures.locus import LocusFigure
from ...figures.theme import RED
from ...view import View, link
from ...wording import counted, length
from ..model_names import model_words
from ..pair_tables import pair_link, pair_table
from ..study_data import annotated
from . import state
from .arcs import draw_changed, with_links
from .to_sequence import sequence_buttons

_REACH = length(SNAP_REACH)
_LABELS = {
    "delete": "Delete the site",
    "weaken": "Weaken the site",
    "scale": "Multiply its binding by {factor:g}",
    "flip": "Flip its motif",
    "cut": "Delete the region",
    "invert": "Invert it",
    "duplicate": "Duplicate it",
    "insert": "Insert {bases:,} bp",
}
_DONE = {
    "delete": "site deleted",
    "weaken": "site weakened",
    "flip": "motif flipped",
    "cut": "deleted",
    "invert": "inverted",
    "duplicate": "duplicated",
}
_WITHOUT_SITES = {
    "cut": "only brings its two sides closer",
    "invert": "changes nothing",
    "duplicate": "only moves its two sides apart",
}
_REGION_HINTS = {
    "cut": "Removes its {:,} bp and closes the gap",
    "invert": "Reverses the order and the direction of the sites in its {:,} bp",
    "duplicate": "Puts a second copy of its {:,} bp right after it",
}
_FACTORS = (0.001, 1000)
_USUAL_FACTOR, _USUAL_INSERTION = "2", "50,000"


def _motif_words(motif: Motif | None) -> str:
    if motif is None:
        return ""
    if motif.bits <= 0:
        return ", motif lost"
    return f", motif of {motif.bits:.1f} bits pointing {'right' if motif.forward else 'left'}"


def _edit_words(edit: Edit) -> str:
    place = str(Locus(edit.chrom, edit.start, edit.end))
    if edit.end - edit.start == 1:
        place = f"{edit.chrom}:{edit.end:,}"
    if edit.action == "insert":
        return f"{edit.bases:,} bp inserted after {edit.chrom}:{edit.end:,}"
    if edit.action == "scale":
        return f"{place} binding × {edit.factor:.3g}{_motif_words(edit.motif)}"
    size = f" ({edit.end - edit.start:,} bp)" if edit.rearranges else ""
    return f"{place}{size} {_DONE[edit.action]}"


def edits_in_words(view: View) -> str:
    """The edits that take effect, for a title. It is empty if there are none."""
    return "; ".join(map(_edit_words, state.edits(view)))


def _remark(edit: PlacedEdit, cell: str) -> Text | None:
    asked, made = edit.asked, edit.made
    if made.action == "insert":
        return Text(f"{_edit_words(made)}: the new bases hold no site, and only move the two sides apart.")
    if made.rearranges and not edit.sites_hit:
        return Text(f"{_edit_words(made)}: it hits no site of {cell}, and {_WITHOUT_SITES[made.action]}.")
    if made.action == "duplicate":
        return Text(f"{_edit_words(made)}: both copies are drawn in one place, and a pair scores as its best copy.")
    if not edit.sites_hit:
        words = f"{_edit_words(asked)}: it hits no site, as {cell} has none left within {_REACH}. It changes nothing."
        return Text(words, "warning")
    if made != asked:
        distance = max(abs(made.start - asked.start), abs(made.end - asked.end))
        return Text(f"{_edit_words(made)}: this is {cell}'s own site, {distance:,} bp from where the edit was made.")
    return None


def _edit_list(view: View, cell: str) -> Iterator[Block]:
    texts, placed = state.edit_texts(view), state.placed_edits(view)
    buttons = [
        Button(
            f"✕ {_edit_words(edit.made)}",
            link(edits=[*texts[:place], *texts[place + 1 :]] or None),
            hint="Remove this edit",
        )
        for place, edit in enumerate(placed)
    ]
    if buttons:
        yield Controls([html.Strong("Edits", className="field"), *buttons])
    yield from filter(None, (_remark(edit, cell) for edit in placed))
    if len(texts) > state.MAX_EDITS:
        yield Text(f"Only the first {state.MAX_EDITS} of these {len(texts)} edits are made. Remove some.", "warning")


def _button(view: View, edit: Edit, hint: str = "") -> Button:
    cleared: dict[str, Any] = {"region": None} if edit.rearranges else {}
    label = _LABELS[edit.action].format(factor=edit.factor, bases=edit.bases)
    return Button(label, link(edits=[*state.edit_texts(view), str(edit)], **cleared), hint=hint)


def _number(text: str, least: float, most: float) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if least <= number <= most else None


def _site_controls(view: View, chrom: str, position: int) -> Iterator[Block]:
    place = chrom, position, position + 1
    field = Field("Factor", "factor", view.text("factor") or _USUAL_FACTOR, _USUAL_FACTOR)
    factor, scale = _number(str(field.value).replace(",", "."), *_FACTORS), []
    if factor:
        scale.append(_button(view, Edit("scale", *place, factor), f"To {factor:g} times its height"))
    buttons = [
        _button(view, Edit("delete", *place)),
        _button(view, Edit("weaken", *place), f"To {WEAKENED:.0%} of its height"),
        _button(view, Edit("flip", *place)),
    ]
    yield Controls([*buttons, field, *scale])
    if not factor:
        yield Text(f"Give a factor from {_FACTORS[0]:g} to {_FACTORS[1]:,g}, such as 0.5 or 2.", "warning")


def _region_controls(view: View) -> Iterator[Block]:
    region = Field("Or a region", "region", view.text("region"), "chr8:128,700,000-128,800,000")
    if not region.value:
        yield Controls([region])
        return
    try:
        span = parse_region(region.value, view.study.assembly)
    except InputError as error:
        yield Controls([region])
        yield Text(str(error), "warning")
        return
    buttons = [
        _button(view, Edit(action, span.chrom, span.start, span.end), hint.format(span.width))
        for action, hint in _REGION_HINTS.items()
    ]
    field = Field("New bases", "bases", view.text("bases") or _USUAL_INSERTION, _USUAL_INSERTION)
    bases, insert = _number(str(field.value).replace(",", ""), 1, MAX_VIEW), []
    if bases:
        edit = Edit("insert", span.chrom, span.end - 1, span.end, bases=round(bases))
        insert.append(_button(view, edit, f"Adds {edit.bases:,} bp without any site after the region"))
    yield Controls([region, *buttons, field, *insert])
    if not bases:
        yield Text(f"Give the new bases as a number from 1 to {MAX_VIEW:,}, such as {_USUAL_INSERTION}.", "warning")


def edit_controls(view: View) -> Iterator[Block]:
    """The what-if buttons, once a site or a region is chosen, and the edits so far."""
    if view.text("loop"):
        details = "See its bins, scores and reasons below.", "#loop-scores"
        if not view.study.tracks(state.cells(view)[0]):
            details = "See its read pairs below.", "#read-pairs"
        yield Text("A pair is selected.", link=details)
    asked, made = state.asked_site(view), state.edit_texts(view)
    if not (asked or made or view.text("region") or view.text("whatif")):
        return
    cell, site = state.cells(view)[0], state.selected_site(view)
    if not state.genome_model(view, cell):
        raise InputError("What-if needs the genome-wide model, and that needs a peak file of sites.")
    undo = [Button("Undo", link(edits=made[:-1] or None))] if made else []
    close = Button("Close", link(edits=None, site=None, region=None, whatif=None, factor=None, bases=None))
    title = f"What if… site {site[0]}:{site[1] + 1:,}" if site else "What if… click a diamond in the Sites lane"
    explained = sequence_buttons(view, cell, site=f"{site[0]}:{site[1] + 1}") if site else []
    yield Controls([html.Strong(title, className="field"), *explained, *undo, close])
    if site:
        yield from _site_controls(view, *site)
    elif asked and view.peek(Sites(cell)):
        yield Text(f"{cell} has no site within {_REACH} of {asked[0]}:{asked[1] + 1:,}.", "warning")
    yield from _region_controls(view)
    yield from _edit_list(view, cell)


def _changes(view: View, model: Prediction, locus: Locus) -> pd.DataFrame:
    """The pairs in view whose score the edits change visibly, the largest change first."""
    edits = state.edits(view)

    def compare() -> pd.DataFrame:
        changes = WhatIf(view.study, model, view.need).compare(edits, locus).assign(chrom=locus.chrom)
        return visible_changes(changes).sort_values("change", key=abs, ascending=False)

    sources = view.need(model.model).path, view.need(model.landscape).path
    spans = view.study.settings.min_span, view.study.settings.max_span  # a shipped model does not depend on them
    return view.session.cache.remember(compare, "what if", sources, spans, edits, locus)


def change_tables(view: View) -> list[pd.DataFrame]:
    """The changed loops in view, each row with its edits: one table, or none while there is nothing to compare."""
    cell = state.cells(view)[0]
    model = state.genome_model(view, cell)
    if not (state.edits(view) and model and view.peek(model)):
        return []
    locus = state.locus(view)
    if locus.width > MAX_VIEW:
        return []
    changes = with_genes(_changes(view, model, locus), annotated(view, GENES), view.study.assembly)
    table = pair_table(changes, Before=changes["before"], After=changes["after"], Change=changes["change"])
    return [table.assign(**{"Cell line": cell, "Edits": edits_in_words(view)})]


def changed_loops(view: View) -> Iterator[Block]:
    """The table of what the edits change."""
    cell = state.cells(view)[0]
    model = state.genome_model(view, cell) if state.edit_texts(view) else None
    if not model:
        return
    for table in change_tables(view):
        if len(table):
            title = f"Predicted changes in {cell}, {state.locus(view)}, with {edits_in_words(view)}"
            caption = (
                f"Scores of the {model_words(model.model)}, before and after the edits, for pairs that change by at "
                f"least {VISIBLE_CHANGE}. A pair scores 0 if it has lost a site, or has become longer or shorter than "
                "the study's loops may be. Positions are those before any edit."
            )
            data = table.drop(columns=["Cell line", "Edits"])
            yield Table("changes", title, data, caption, link=lambda row: pair_link(row, ""), long=True)


def draw_changes(view: View, figure: LocusFigure, cell: str) -> Iterator[Text]:
    """Adds the lanes of pairs that the edits strengthen and weaken."""
    edits, model = state.edits(view), state.genome_model(view, cell)
    if not (edits and model and view.get(model)):
        return
    try:
        changes = _changes(view, model, figure.locus)
    except InputError as error:
        yield Text(str(error), "warning")
        return
    hover = pd.Series(
        [f", predicted {a:.2f} → {b:.2f}" for a, b in changes[["before", "after"]].to_numpy()], changes.index, dtype=str
    )
    changes = with_links(changes, cell, state.cells(view), figure.locus, hover)
    figure.note(f"What if, in {cell}: {edits_in_words(view)}")
    draw_changed(figure, changes, model.model)
    for edit in (edit for edit in edits if edit.chrom == figure.locus.chrom):
        figure.highlight(edit.start, edit.end, RED)
    yield Text(
        f"Model prediction, not a measurement: after {counted(len(edits), 'edit')}, "
        f"{(changes['change'] < 0).sum()} pairs in view score lower and {(changes['change'] > 0).sum()} higher by at "
        f"least {VISIBLE_CHANGE}. Thicker arcs change more.",
        "finding",
    )
