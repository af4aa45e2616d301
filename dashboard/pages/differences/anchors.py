"""One loop's anchors in both samples."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ....core.analyses.differences.reasons import anchor_signals
from ....core.analyses.differences.status import UNCLEAR
from ....core.features.site_signal import SiteSignal
from ....core.features.subsets import ALL
from ...blocks import Block, Chart, Text
from ...figures.charts import matrix
from ...view import View
from ..model_names import call_parameters
from ..pair_tables import pair_link, pair_table
from .state import Shown


def _finding(view: View, shown: Shown, rows: pd.DataFrame, place: str) -> Text:
    """`rows` is the one loop."""
    (first, second), loop = shown.cells, rows.iloc[0]
    cell, other = (first, second) if loop["of_a"] else (second, first)
    reason = loop["reason"].lower()
    scoring: dict[str, Any] = {}
    if shown.rule:
        calls = shown.everywhere.assign(score=shown.everywhere[["score_a", "score_b"]].max(axis=1))
        scoring = call_parameters(view.study, shown.comparison.task.model(view.study), calls)[loop["chrom"]]
        status = "unclear" if loop["status"] == UNCLEAR else f"{loop['status']} in {second}"
        words = (
            f"The loop {place} is {status}: it scores {loop['score_a']:.2f} in {first} and {loop['score_b']:.2f} in "
            f"{second}. The reason: {reason} in {other}."
        )
        invitation = "See both in the browser, which scores each on its own."
    else:
        words = f"The loop {place} is observed in {cell} only. There {other} has {reason}."
        invitation = "See both in the browser."
    return Text(words, "finding", (invitation, pair_link(pair_table(rows).iloc[0], cell=cell, stack=other, **scoring)))


def anchors(view: View) -> Iterator[Block]:
    """What became of the selected loop, and every shared track at its anchors."""
    shown = Shown.of(view)
    rows = shown.selected(view) if shown else None
    if not shown or rows is None:
        return
    loop = rows.iloc[0]
    place = f"{loop['chrom']}:{loop['left'] + 1:,}-{loop['right'] + 1:,}"
    yield _finding(view, shown, rows, place)
    tracks = ALL.tracks_in(view.study, *shown.cells)
    scales = [view.get(SiteSignal(cell, track)) for cell in shown.cells for track in tracks]
    if not tracks or not all(scales):
        return
    signal = anchor_signals(view.study, loop, shown.cells, tracks, view.need)
    signal.columns = [f"{side.capitalize()}: {cell}" for side, cell in signal.columns]
    caption = (
        "Signal within 100 bp of each anchor, as a percentile of that cell line's own sites with any signal; 0 is "
        "none. An overall change does not show here. These are differences that go with the loop, not proven causes."
    )
    figure = matrix(signal.rename_axis(columns="Percentile of the signal at each anchor"), ".0f", lowest=0)
    title = f"The anchors of {place} in {' and '.join(shown.cells)}"
    yield Chart("anchors", title, figure, signal.rename_axis("Track").reset_index(), caption, wide=True)
