"""Both samples' loops and signal over a locus."""

from collections.abc import Iterator

import pandas as pd

from ....core.analyses.differences.status import GAINED, KEPT, LOST, UNCLEAR
from ....core.features.subsets import ARCHITECTURAL
from ....core.genome.locus import Locus
from ...blocks import Block, Chart
from ...figures.locus import LocusFigure
from ...view import View, link
from ...wording import length
from ..lanes import Signals, annotated_figure, drawable
from ..model_names import model_words
from ..pair_tables import pair_table
from .state import IN_BOTH, Shown, loop_names

_KEPT_WIDTH, _DIFFERING_WIDTH = 1.2, 1.8


def _draw_loops(view: View, shown: Shown, figure: LocusFigure, cell: str) -> None:
    """The kept loops, and those that this sample has while the other does not or may not."""
    loops, base = shown.loops, figure.arc_lane(f"{shown.kind.capitalize()} loops")
    own = loops[(loops["status"] == KEPT) | (shown.comparison.having(loops) == cell)]
    for status in (KEPT, UNCLEAR, LOST, GAINED):
        if (own["status"] == status).any():
            rows, name = drawable(own[own["status"] == status], shown.labels[status])
            links = ["" if status == KEPT else link(loop=loop) for loop in loop_names(rows)]
            rows = rows.assign(link=links, hover=[length(span) for span in rows["right"] - rows["left"]])
            width = _KEPT_WIDTH if status == KEPT else _DIFFERING_WIDTH
            figure.arcs(rows, base, name, shown.colours(view)[status], width)


def _arc_table(shown: Shown) -> pd.DataFrame:
    loops = shown.loops
    kept = loops["status"] == KEPT
    lines = shown.comparison.having(loops).mask(kept, " and ".join(shown.cells))
    more = {"Status": loops["status"]} if shown.rule else {}
    return pair_table(loops, **{"Cell line": lines, IN_BOTH: kept, **more})


def locus_blocks(view: View, shown: Shown, locus: Locus) -> Iterator[Block]:
    """The figure, and what could not be drawn in it."""
    figure = annotated_figure(view, locus)
    signals = Signals(view, locus, shown.cells, ARCHITECTURAL.tracks_in(view.study, *shown.cells))
    for cell in shown.cells:
        figure.heading(cell)
        _draw_loops(view, shown, figure, cell)
        signals.draw(figure, cell)
    if shown.rule:
        figure.note(f"Predicted by the {model_words(shown.comparison.task.model(view.study))}; signal as in the files")
    loop = shown.selected(view)
    if loop is not None:
        for anchor in loop[["left", "right"]].iloc[0]:
            figure.highlight(anchor, anchor + 1)

    def numbers() -> pd.DataFrame:
        return pd.concat([_arc_table(shown), *signals.tables()], ignore_index=True).convert_dtypes()

    caption = f"Click a coloured arc for its anchors, which are then marked in yellow. {shown.caveat(view)}"
    title = f"{shown.kind.capitalize()} loops of {shown.subject(view)}"
    yield Chart(
        "locus", title, figure.finish(wheel_zooms=False), numbers, caption, wide=True, for_width=figure.for_width
    )
    yield from signals.warnings()
