"""The browser's main figure: arcs over tracks and genes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.prediction.confidence import NO_PROMISE, NO_TIER
from ....core.genome.locus import Locus
from ....core.pairs.sites import Sites, has_sites
from ...blocks import Block, Chart, Text
from ...figures.locus import LocusFigure
from ...figures.theme import BLUE, GOLD, GREY, ORANGE, PALE, RED, SKY
from ...view import View, link
from ...wording import counted, length
from ..lane_looks import lane_looks
from ..lanes import Signals, annotated_figure, drawable
from ..pair_tables import pair_table
from ..sequence_lanes import draw_bases
from . import state
from .added_lanes import added_lanes
from .arcs import with_links
from .contact_map import draw_map
from .highlights import draw_highlights
from .what_if import change_tables, draw_changes, edits_in_words

_HIT, _MISS = "Hit (observed and predicted)", "Miss (observed, not predicted)"
_TIER_LOOKS = {  # name, colour and weight; the surest are drawn last, on top
    NO_TIER: ("Below low confidence", PALE, 0.6),
    "low": ("Low confidence", GREY, 0.8),
    "medium": ("Medium confidence", SKY, 1.2),
    "high": ("High confidence", BLUE, 2.0),
}
_OBSERVED_WEIGHT, _SELECTED_WEIGHT = 1.2, 3
_MAX_WARNINGS = 12  # about an address, which may hold any amount of junk


def _in_view(view: View, scored: state.Scored, locus: Locus) -> pd.DataFrame:
    """The observed or called pairs."""
    pairs = scored.with_scores(scored.touching(locus))
    pairs["called"] = pairs["score"] >= state.threshold(view, scored)
    return pairs[pairs["called"] | pairs["label"]]


def _is_assayed(scored: state.Scored, chrom: str) -> bool:
    return bool(scored.pairs["assayed"].to_numpy()[scored.on(chrom)].any())


def _arcs(view: View, figure: LocusFigure, cell: str, scored: state.Scored, pairs: pd.DataFrame) -> None:
    """A lane of observed loops and one of predicted loops. A hit is in both."""
    assayed, observed, called = _is_assayed(scored, figure.locus.chrom), pairs["label"], pairs["called"]
    selected = state.selected_pair(view, scored.pairs) if cell == state.cells(view)[0] else None

    def linked(rows: pd.DataFrame) -> pd.DataFrame:
        hover = rows["score"].map(lambda score: "" if np.isnan(score) else f", score {score:.2f}")
        return with_links(rows, cell, state.cells(view), figure.locus, hover)

    def mark_selected(among: pd.Series, base: float) -> None:
        if selected in pairs.index[among]:
            figure.arcs(linked(pairs.loc[[selected]]), base, "Selected", GOLD, _SELECTED_WEIGHT)

    if assayed:
        base = figure.arc_lane("Observed loops")
        kinds = [(observed & ~called, _MISS, ORANGE), (observed & called, _HIT, BLUE)]
        for wanted, name, colour in [(observed, "Observed", BLUE)] if scored.scores is None else kinds:
            rows, name = drawable(pairs[wanted], name)
            figure.arcs(linked(rows), base, name, colour, _OBSERVED_WEIGHT)
        mark_selected(observed, base)
    if scored.scores is not None:
        base = figure.arc_lane("Predicted loops")
        if scored.confidence and not assayed:
            tiers = scored.confidence.tier_of(pairs["score"].to_numpy())
            for tier, (name, colour, weight) in _TIER_LOOKS.items():
                rows, name = drawable(pairs[called & (tiers == tier)], name)
                figure.arcs(linked(rows), base, name, colour, weight)
        else:
            kinds = [(called & ~observed, "Predicted, not detected", GREY), (called & observed, _HIT, BLUE)]
            for wanted, name, colour in kinds if assayed else [(called, "Predicted", BLUE)]:
                rows, name = drawable(pairs[wanted], name)
                figure.scored_arcs(linked(rows), base, name, colour)
        mark_selected(called, base)
        figure.note(f"Predicted in {cell}: {scored.model}, score ≥ {state.threshold(view, scored):.3f}")


def _sites(view: View, figure: LocusFigure, cell: str) -> None:
    locus = figure.locus
    result = view.get(Sites(cell)) if has_sites(view.study, cell) else None
    if result:
        sites = result.sites
        sites = sites[(sites["chrom"] == locus.chrom) & sites["position"].between(locus.start, locus.end)]
        base = link(cell=cell, stack=next((other for other in state.cells(view) if other != cell), None))
        figure.sites(
            sites.assign(
                hover=[f"Site of height {height:.3g}. Click for what-if" for height in sites["strength"].tolist()],
                link=[f"{base}&site={locus.chrom}:{at + 1}" for at in sites["position"].tolist()],
            )
        )


def _highlight_selection(view: View, figure: LocusFigure, pairs: pd.DataFrame) -> None:
    row = state.selected_pair(view, pairs)
    if row is not None and pairs["chrom"].iloc[row] == figure.locus.chrom:
        for anchor in pairs[["left", "right"]].iloc[row].tolist():
            figure.highlight(anchor, anchor + 1)


def _counts(view: View, cell: str, pairs: pd.DataFrame, scored: state.Scored, chrom: str) -> str:
    observed, predicted = pairs["label"], pairs["called"]
    if scored.scores is None and not _is_assayed(scored, chrom):
        return f"{cell} has no predictions yet"
    if cell not in view.study.mapped_cells:
        return f"{cell} has {counted(predicted.sum(), 'predicted loop')}"
    if not _is_assayed(scored, chrom):
        return f"{cell} has {counted(predicted.sum(), 'predicted loop')} (no loops were called on {chrom})"
    if scored.scores is None:
        return f"{cell} has {counted(observed.sum(), 'observed loop')}"
    both = (observed & predicted).sum()
    return f"{cell} has {counted(observed.sum(), 'observed loop')} and {predicted.sum():,} predicted ({both:,} both)"


def _about_scores(view: View, cell: str, scored: state.Scored, chrom: str) -> list[str]:
    """Sentences for the caption."""
    sentences = []
    if cell in view.study.mapped_cells:
        sentences.append("Observed loops are moved onto the strongest site within 2 kb.")
    if scored.confidence:
        sentences += [NO_PROMISE, scored.confidence.what_tests_found()]
        if chrom in scored.confidence.without_motifs:
            sentences.append(f"No CTCF motif is known on {chrom}; a genome would improve these predictions.")
    elif scored.scores is not None:
        sentences.append("Scores come from models that held this chromosome out.")
    return sentences


def tracks(view: View) -> Iterator[Block]:
    """The figure."""
    locus, cells, scale = state.locus(view), state.cells(view), view.choice("scale", state.SCALES)
    figure, signals = annotated_figure(view, locus, cells), Signals(view, locus, cells, state.shown_tracks(view))
    shown: dict[str, pd.DataFrame] = {}
    notes: list[Text] = []
    counts: list[str] = []
    about_scores: list[str] = []
    looks, (added, file_problems) = lane_looks(view), added_lanes(view)
    problems = [*looks.problems, *file_problems, *draw_highlights(view, figure)]
    problems += draw_bases(view, figure)
    for lane in added:
        lane.draw(figure, looks)
    for cell in cells:
        figure.heading(cell)
        scored = state.scored(view, cell, asking=True)
        if scored:
            shown[cell] = _in_view(view, scored, locus)
        problems += draw_map(view, figure, cell, shown.get(cell))
        if scored:
            _arcs(view, figure, cell, scored, shown[cell])
            counts.append(_counts(view, cell, shown[cell], scored, locus.chrom))
            about_scores += _about_scores(view, cell, scored, locus.chrom)
        if scored and cell == cells[0]:
            notes += draw_changes(view, figure, cell)
            _highlight_selection(view, figure, scored.pairs)
        _sites(view, figure, cell)
        top = view.number("top", 100, *state.TOP_LIMITS) if scale == "fixed" else None
        signals.draw(figure, cell, scale, top, looks)
    site = state.selected_site(view)
    if site and site[0] == locus.chrom:
        figure.highlight(site[1], site[1] + 1, RED)

    def numbers() -> pd.DataFrame:
        arcs = change_tables(view) + [
            pair_table(pairs, **{"Cell line": cell, "Observed": pairs["label"], "Score": pairs["score"]})
            for cell, pairs in shown.items()
        ]
        files = [lane.table(locus) for lane in added]
        return pd.concat([pd.DataFrame(), *arcs, *signals.tables(), *files], ignore_index=True).convert_dtypes()

    caption = " ".join(
        [
            "Drag, scroll or use ← → + − to move. Click an arc for its details, or a site for what-if and its DNA.",
            *dict.fromkeys(about_scores),
            "Tracks show the highest value in each pixel.",
        ]
    )
    width = length(locus.width)
    title = f"In these {width}, {'; '.join(counts)}" if counts else f"Tracks over {width}"
    file, edits = f"{' '.join(cells)} {locus}", edits_in_words(view)
    if edits:
        title, file = f"{title}. What if, in {cells[0]}: {edits}", f"{file} what if {edits}"
    yield Chart("locus", title, figure.finish(), numbers, caption, wide=True, file=file, for_width=figure.for_width)
    yield from (*notes, *signals.warnings())
    yield from (Text(problem, "warning") for problem in problems[:_MAX_WARNINGS])
    if len(cells) > 1:
        address = link("/differences", cell=cells[0], other=cells[1], locus=locus)
        yield Text("", link=("Which of these loops differ between the two, and why?", address))
