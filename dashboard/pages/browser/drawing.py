"""The browser's main figure: arcs over tracks and genes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.variants.what_if import WhatIf
from ....core.errors import InputError
from ....core.genome.locus import Locus
from ....core.io.contacts import read_contacts
from ....core.pairs.sites import Sites
from ...blocks import Block, Chart, Text
from ...figures.locus import ARC_HEIGHT, LocusFigure
from ...figures.theme import BLUE, GOLD, GREEN, ORANGE, PALE, RED
from ...view import View, link
from ...wording import counted, length
from ..lanes import Signals, annotated_figure, drawable
from ..shared import pair_table
from . import state

_VISIBLE_CHANGE = 0.03


def _linked(pairs: pd.DataFrame, cell: str, stacked: list[str], locus: Locus, hover: pd.Series) -> pd.DataFrame:
    # Clicking an arc of the lower cell line brings that line to the top, where its details are.
    base = link(cell=cell, stack=next((other for other in stacked if other != cell), None))
    ends = zip(pairs["left"].tolist(), pairs["right"].tolist(), hover, strict=True)
    words = [(f"{base}&loop={locus.chrom}:{a + 1}-{b + 1}", f"{length(b - a)}{text}") for a, b, text in ends]
    return pairs.assign(link=[each[0] for each in words], hover=[each[1] for each in words])


def _in_view(view: View, own: state.Scored, locus: Locus) -> pd.DataFrame:
    """The observed or called pairs."""
    rows = own.touching(view, locus)
    scores = np.full(len(rows), np.nan) if own.scores is None else own.scores[rows]
    calls = scores >= state.threshold(view, own)
    kept = calls | own.labels[rows]
    return own.pairs.iloc[rows[kept]].assign(label=own.labels[rows[kept]], score=scores[kept], called=calls[kept])


def _arcs(view: View, figure: LocusFigure, cell: str, own: state.Scored, pairs: pd.DataFrame) -> None:
    mapped, label, called = cell in view.study.mapped_cells, pairs["label"], pairs["called"]
    base = figure.lane("Observed loops", ARC_HEIGHT) + ARC_HEIGHT if mapped else figure.lane("", 1)
    kinds = [(label, True, "Observed", BLUE)]
    if own.scores is not None:
        figure.lane("Predicted", ARC_HEIGHT, f"score ≥ {state.threshold(view, own):.2f}")
        kinds = [
            (label & ~called, True, "Miss (observed, not predicted)", ORANGE),
            (~label & called, False, "Predicted, not detected" if mapped else "Predicted", PALE if mapped else BLUE),
            *((label & called, upward, "Hit (observed and predicted)", BLUE) for upward in (True, False)),
        ]
    chosen = (
        pairs.index == state.selected_pair(view, own)
        if cell == state.cells(view)[0]
        else np.zeros(len(pairs), dtype=bool)
    )
    selection = [(label & chosen, True, "Selected", GOLD), (called & chosen, False, "Selected", GOLD)]
    for wanted, upward, name, colour in kinds + selection:
        if wanted.any():
            rows, name = drawable(pairs[wanted], name)
            hover = rows["score"].map(lambda score: "" if np.isnan(score) else f", score {score:.2f}")
            figure.arcs(
                _linked(rows, cell, state.cells(view), figure.locus, hover),
                base,
                upward,
                name,
                colour,
                3 if name == "Selected" else 1.2,
            )


def _what_if(view: View, figure: LocusFigure, cell: str) -> Iterator[Text]:
    if not (edits := state.edits(view)) or not (model := state.genome_model(view, cell)) or not view.get(model):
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
    changes = _linked(changes, cell, state.cells(view), figure.locus, hover)
    for upward, name, colour in ((True, "Predicted stronger", GREEN), (False, "Predicted weaker", RED)):
        own = changes[(changes["change"] > 0) == upward]
        for width, rows in own.groupby((1 + own["change"].abs() * 5).round()):
            figure.arcs(rows, base, upward, name, colour, width)
    for edit in (edit for edit in edits if edit.chrom == figure.locus.chrom):
        figure.highlight(edit.start, edit.end, RED)
    yield Text(
        f"Model prediction, not a measurement: after {counted(len(edits), 'edit')}, "
        f"{(changes['change'] < 0).sum()} pairs in view score lower and {(changes['change'] > 0).sum()} higher by at "
        f"least {_VISIBLE_CHANGE}. Thicker arcs change more.",
        "finding",
    )


def _sites(view: View, figure: LocusFigure, cell: str) -> None:
    locus = figure.locus
    if result := view.get(Sites(cell)):
        sites = view.study.remember(
            ("sites", cell, locus.chrom), lambda: result["sites"][result["sites"]["chrom"] == locus.chrom]
        )
        sites = sites[sites["position"].between(locus.start, locus.end)]
        base = link(cell=cell, stack=next((other for other in state.cells(view) if other != cell), None))
        figure.sites(
            sites.assign(
                hover=[f"Site of height {height:.3g}. Click for what-if" for height in sites["strength"].tolist()],
                link=[f"{base}&site={locus.chrom}:{at + 1}" for at in sites["position"].tolist()],
            )
        )


def _highlight_selection(view: View, figure: LocusFigure, own: state.Scored) -> None:
    if (row := state.selected_pair(view, own)) is not None and own.pairs["chrom"].iloc[row] == figure.locus.chrom:
        for anchor in own.pairs[["left", "right"]].iloc[row].tolist():
            figure.highlight(anchor, anchor + 1)


def _contacts(view: View, figure: LocusFigure, cell: str, problems: list[str]) -> None:
    study, locus = view.study, figure.locus
    if contacts := study.line(cell).contacts:
        try:
            square = read_contacts(study.existing(contacts), study.assembly, locus.chrom, locus.start, locus.end)
            figure.contacts(*square)
        except InputError as error:
            problems.append(str(error))


def _counts(view: View, cell: str, pairs: pd.DataFrame, scored: bool) -> str:
    observed, predicted = pairs["label"], pairs["called"]
    if cell not in view.study.mapped_cells:
        return f"{cell} has {counted(predicted.sum(), 'predicted loop')}"
    if not scored:
        return f"{cell} has {counted(observed.sum(), 'observed loop')}"
    both = (observed & predicted).sum()
    return f"{cell} has {counted(observed.sum(), 'observed loop')} and {predicted.sum():,} predicted ({both:,} both)"


def tracks(view: View) -> Iterator[Block]:
    locus, cells, scale = state.locus(view), state.cells(view), view.choice("scale", state.SCALES)
    figure, signals = annotated_figure(view, locus), Signals(view, locus, cells, state.shown_tracks(view))
    shown: dict[str, pd.DataFrame] = {}
    notes: list[Text] = []
    counts: list[str] = []
    for cell in cells:
        figure.heading(cell)
        _contacts(view, figure, cell, signals.problems)
        if own := state.scored(view, cell, asking=True):
            shown[cell] = _in_view(view, own, locus)
            _arcs(view, figure, cell, own, shown[cell])
            counts.append(_counts(view, cell, shown[cell], own.scores is not None))
        if cell == cells[0] and own:
            notes += _what_if(view, figure, cell)
            _highlight_selection(view, figure, own)
        _sites(view, figure, cell)
        signals.draw(figure, cell, scale, view.number("top", 100, 1e-9, 1e12) if scale == "fixed" else None)
    if (site := state.selected_site(view)) and site[0] == locus.chrom:
        figure.highlight(site[1], site[1] + 1, RED)

    def numbers() -> pd.DataFrame:
        arcs = [
            pair_table(pairs, **{"Cell line": cell, "Observed": pairs["label"], "Score": pairs["score"]})
            for cell, pairs in shown.items()
        ]
        return pd.concat([pd.DataFrame(), *arcs, *signals.tables()], ignore_index=True).convert_dtypes()

    caption = (
        "Drag, scroll or use ← → + − to move. Click an arc for its details, or a site for what-if. Observed loops "
        "are moved onto the strongest site within 2 kb. Scores come from models that held this chromosome out. "
        "Tracks show the highest value in each pixel."
    )
    title = f"In these {length(locus.width)}" + (f", {'; '.join(counts)}" if counts else "")
    yield Chart("locus", title, figure.finish(), numbers, caption, wide=True, file=f"{' '.join(cells)} {locus}")
    yield from (*notes, *signals.warnings())
    if len(cells) > 1:
        address = link("/differences", cell=cells[0], other=cells[1], locus=locus)
        yield Text("", link=("Which of these loops differ between the two, and why?", address))
