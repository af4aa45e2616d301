"""The read pairs under the selected loop."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.genome.locus import Locus
from ....core.pairs.candidates import Candidates
from ....core.pairs.from_read_pairs import pair_files, pairs_between
from ....core.pairs.loops import Loops
from ....core.pairs.snapping import SNAP_REACH
from ...blocks import Block, Chart, Text
from ...figures.read_pairs import pair_cloud
from ...view import View
from ...wording import counted, length
from . import state
from .loop import named, selected

MAX_POINTS = 3000  # more would hide each other, and slow the page
_FLANK = 10_000  # at least this much beside the anchors, which shows the background


def _anchors(view: View, cell: str, pair: pd.DataFrame) -> pd.DataFrame:
    """Those of the call that was moved onto this pair of sites, or else the reach of the two sites."""
    chrom, left, right, left_site, right_site = pair[["chrom", "left", "right", "left_site", "right_site"]].iloc[0]
    snapped = view.need(Candidates(cell)).snapped
    if snapped is not None and pair["label"].iloc[0]:
        own = snapped[(snapped["left_site"] == left_site) & (snapped["right_site"] == right_site)]
        if len(own):
            return own
    starts = {"start1": max(left - SNAP_REACH, 0), "start2": max(right - SNAP_REACH, 0)}
    return pd.DataFrame([{"chrom": chrom, **starts, "end1": left + SNAP_REACH, "end2": right + SNAP_REACH}])


def _around(loop: pd.Series) -> tuple[Locus, Locus]:
    """Two stretches of one width, with an anchor in the middle of each."""
    widest = max(loop["end1"] - loop["start1"], loop["end2"] - loop["start2"])
    reach = widest // 2 + max(_FLANK, widest)
    middles = ((loop[f"start{n}"] + loop[f"end{n}"]) // 2 for n in "12")
    first, second = (Locus(loop["chrom"], int(max(at - reach, 0)), int(at + reach)) for at in middles)
    return first, second


def _other_loops(loops: pd.DataFrame, own: pd.Series, around: tuple[Locus, Locus]) -> pd.DataFrame:
    near = loops[loops["chrom"] == own["chrom"]]
    for n, stretch in enumerate(around, 1):
        near = near[(near[f"start{n}"] < stretch.end) & (near[f"end{n}"] > stretch.start)]
    edges = ["start1", "end1", "start2", "end2"]
    return near[(near[edges].to_numpy() != own[edges].to_numpy()).any(axis=1)]


def _about_anchors(loop: pd.Series, is_called_here: bool) -> str:
    if "strength" not in loop:
        return f"No loop was observed here, so the box reaches {length(SNAP_REACH)} from each site."
    if is_called_here:
        return f"The box is the call: {counted(int(loop['strength']), 'pair')} at an FDR of {loop['fdr']:.2g}."
    return "The box is the loop as its file gives it."


def pairs_under(view: View) -> Iterator[Block]:
    """A point for each read pair around the two anchors."""
    study, cell = view.study, state.cells(view)[0]
    if not study.line(cell).pairs:
        return
    pair = selected(view, cell)
    if pair is None or pair.empty:
        yield Text(f"Click an arc of {cell} to see the read pairs under it.")
        return
    anchors = _anchors(view, cell, pair)
    loop = anchors.iloc[0]
    around, files = _around(loop), [view.need(file) for file in pair_files(study, cell)]
    pairs = pairs_between(files, *around)
    joins = pairs["left"].between(loop["start1"], loop["end1"], "left")
    joins &= pairs["right"].between(loop["start2"], loop["end2"], "left")
    series = "Replicate " + pairs["replicate"].astype(str) if len(files) > 1 else "Read pair"
    drawn = pairs.assign(series=series)
    title = f"Read pairs under {named(pair, cell)}: {joins.sum():,} between its anchors"
    if len(pairs) > MAX_POINTS:
        drawn = drawn.iloc[np.arange(MAX_POINTS) * len(pairs) // MAX_POINTS]
        title += f" ({MAX_POINTS:,} of {len(pairs):,} points drawn)"
    others = _other_loops(view.need(Loops(cell)).loops, loop, around)
    numbers = pd.DataFrame(
        {
            "Chromosome": loop["chrom"],
            "Left end": pairs["left"] + 1,
            "Right end": pairs["right"] + 1,
            "Replicate": pairs["replicate"],
            "Between the anchors": np.where(joins, "yes", "no"),
        }
    )
    caption = (
        "Each point is a read pair, without duplicates and self-ligations. A loop is a dense cloud, while a stripe "
        f"only shows that one end is well covered. {_about_anchors(loop, study.line(cell).calls_loops)}"
    )
    yield Chart("read-pairs", title, pair_cloud(drawn, anchors, others, around, study.assembly.name), numbers, caption)
