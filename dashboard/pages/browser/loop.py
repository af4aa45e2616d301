"""One loop in detail, and the table of all loops."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.balanced.fits import Fit
from ....core.analyses.balanced.scoring import CandidateScores, explain
from ....core.features.columns import bin_pairs
from ....core.genome.promoters import with_anchor_genes
from ....core.genome.windows import BINS
from ....core.learning.algorithms.registry import ALGORITHMS
from ...blocks import Block, Button, Chart, Controls, Table, Text
from ...figures.charts import Marks, bars
from ...figures.theme import BLUE, RED, SEQUENTIAL
from ...figures.window import Shading, by_bin, heat_map
from ...view import View, link
from ...wording import MODEL_LABELS, TESTED_ON, length
from ..shared import annotated, pair_link, pair_table
from . import state

_SHAP = "Contribution to the log-odds"
_REASONS = 10


def _scores(view: View, cell: str, row: int) -> Iterator[Block]:
    scores = {}
    for name in ALGORITHMS if cell in view.study.mapped_cells else ():
        result = view.peek(Fit(cell, algorithm=name, protocol=view.protocol))
        held = result["scores"].set_index("candidate")["score"] if result else pd.Series()
        scores[MODEL_LABELS[name]] = float(held.get(row, np.nan))
    for kind, task in state.score_tasks(view, cell).items():
        if (result := view.peek(task)) and (kind == "genome" or view.protocol == "strict"):
            scores["XGBoost" if isinstance(task, CandidateScores) else "Genome-wide model"] = float(
                result["scores"]["score"].iloc[row]
            )
    caption = (
        f"Scores {TESTED_ON[view.protocol]}. A dash means that the pair is not among those tested in the balanced "
        "sample. Balanced scores assume that half of all pairs loop; only the genome-wide score is a calibrated "
        "chance."
    )
    yield Table("loop-scores", "Each model's score", pd.DataFrame([scores]), caption)


def _reasons(view: View, cell: str, pair: pd.DataFrame) -> Iterator[Block]:
    why = explain(view.study, cell, view.need(Fit(cell)), pair)
    caption = (
        f"SHAP values of the balanced XGBoost model, each spread over its column's bins. From {why.start:+.2f} they "
        f"add up to log-odds {why.log_odds:+.2f}, a score of {why.score:.2f}."
    )
    figure = heat_map(list(why.columns["track"].unique()), why.by_bin(), Shading(_SHAP, "+.2f", signed=True))
    numbers = why.columns.set_axis(["Track", "First bin", "Bin after the last", _SHAP], axis=1)
    yield Chart("loop-shap", "Why XGBoost scored it so: by position", figure, numbers, caption, wide=True)
    blocks = why.by_region()
    blocks.index = [f"{track}, {region.lower()}" for track, region in blocks.index]
    top = blocks[blocks.abs().nlargest(_REASONS).index].rename_axis("Track and region").reset_index(name=_SHAP)
    top["Speaks"] = np.where(top[_SHAP] > 0, "for a loop", "against")
    yield Chart(
        "loop-reasons",
        "The largest reasons",
        bars(top, "Track and region", _SHAP, Marks("Speaks", {"for a loop": RED, "against": BLUE}), "+.2f"),
        top,
        wide=True,
    )


def loop_detail(view: View) -> Iterator[Block]:
    cell = state.cells(view)[0]
    if not view.text("loop") or not (own := state.scored(view, cell)):
        return
    if (row := state.selected_pair(view, own)) is None:
        yield Text(
            f"The selected pair is no candidate in {cell}: its sites lie elsewhere or are missing.",
            link=("Clear the selection.", link(loop=None)),
        )
        return
    pair, tracks = own.pairs.iloc[[row]], view.study.tracks(cell)
    chrom, left, right = pair[["chrom", "left", "right"]].iloc[0]
    status = (
        "an observed loop" if own.labels[row] else "not detected" if cell in view.study.mapped_cells else "a candidate"
    )
    yield Text(f"{chrom}:{left + 1:,} to {right + 1:,} ({length(right - left)}), {status} in {cell}", "heading")
    yield Controls(
        [
            Button("Zoom to its window", pair_link(pair_table(pair).iloc[0], "")),
            Button("Clear the selection", link(loop=None)),
        ]
    )
    yield from _scores(view, cell, row)
    bins = np.vstack([bin_pairs(view.study, cell, track, pair, range(BINS + 1)) for track in tracks])
    relative = np.abs(bins) / np.maximum(np.abs(bins).max(axis=1, keepdims=True), 1e-30)
    figure = heat_map(
        tracks, relative, Shading("Share of the track's highest bin", ".0%", np.max, scale=[SEQUENTIAL[0], [1, BLUE]])
    )
    yield Chart(
        "loop-bins",
        "Its tracks over the 1,500 bins",
        figure,
        lambda: by_bin(tracks, **{"Mean signal": bins}),
        wide=True,
    )
    if cell in view.study.mapped_cells:
        yield from _reasons(view, cell, pair)


def loop_table(view: View) -> Iterator[Block]:
    cell = state.cells(view)[0]
    if not (own := state.scored(view, cell)):
        return
    genes = annotated(view, "genes")

    def make() -> pd.DataFrame:
        scores = np.full(len(own.labels), np.nan) if own.scores is None else own.scores
        rows = np.flatnonzero(own.labels | (scores >= own.start_threshold))
        pairs = with_anchor_genes(own.pairs.iloc[rows], genes, view.study.assembly)
        return pair_table(pairs, Score=scores[rows], Observed=np.where(own.labels[rows], "yes", "no"))

    table = view.study.remember(("loop table", cell, own.kind, genes is None), make)
    caption = (
        "Observed loops, and those predicted at the starting threshold. Sort by a header, filter beneath it, and click "
        "a row to go there."
    )
    yield Table(
        "loops",
        f"All {len(table):,} observed or predicted loops of {cell}",
        table,
        caption,
        link=lambda row: pair_link(row, ""),
        long=True,
    )
