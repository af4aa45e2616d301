"""One loop in detail, and the table of all loops."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.balanced.fits import Fit
from ....core.analyses.balanced.scoring import explain
from ....core.engine.parts import Result
from ....core.features.columns import bin_pairs
from ....core.genome.promoters import with_anchor_genes
from ....core.genome.windows import BINS
from ....core.learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM
from ....core.pairs.candidates import Candidates
from ....core.study.inputs.annotations import GENES
from ...blocks import Block, Button, Chart, Controls, Table, Text
from ...figures.charts import Marks, bars
from ...figures.theme import BLUE, RED, SEQUENTIAL
from ...figures.window import Shading, by_bin, heat_map
from ...view import View, link, stored
from ...wording import MODEL_LABELS, TESTED_ON, length
from ..pair_tables import observed_words, pair_link, pair_table
from ..study_data import annotated
from . import state

_SHAP = "Contribution to the log-odds"
_REASONS = 10
_STATUS = {"yes": "an observed loop", "no": "not detected", "unknown": "a candidate"}


def _row(view: View, result: Result, cell: str) -> int | None:
    """The selected pair's row among the candidates that this result was made from."""
    return state.selected_pair(view, view.basis(result, Candidates(cell)).pairs)


def _scores(view: View, cell: str) -> Iterator[Block]:
    scores = {}
    if cell in view.study.mapped_cells:
        scores = {algorithm.label: np.nan for algorithm in ALGORITHMS.values()}
        fits = {name: Fit(cell, algorithm=name, protocol=view.protocol) for name in ALGORITHMS}
        for name, fit in stored(fits, view.peek).items():
            tested = fit.scores["score"][fit.scores["candidate"] == _row(view, fit, cell)]
            scores[MODEL_LABELS[name]] = float(tested.iloc[0]) if len(tested) else np.nan
    for kind, result in stored(state.score_tasks(view, cell), view.peek).items():
        row = _row(view, result, cell)
        if row is not None and (kind == "genome" or view.protocol == "strict"):
            label = "Genome-wide model" if kind == "genome" else MODEL_LABELS[MAIN_ALGORITHM]
            scores[label] = float(result.scores["score"].iloc[row])
    caption = (
        f"Scores {TESTED_ON[view.protocol]}. A dash means that the pair is not among those tested in the balanced "
        "sample. Balanced scores assume that half of all pairs loop; only the genome-wide score is a calibrated "
        "chance."
    )
    yield Table("loop-scores", "Each model's score", pd.DataFrame([scores]), caption)


def _reasons(view: View, cell: str, pair: pd.DataFrame) -> Iterator[Block]:
    why = explain(view.study, cell, pair, view.need)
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
    """The selected pair's scores, bins and reasons."""
    cell = state.cells(view)[0]
    scored = state.scored(view, cell) if view.text("loop") else None
    if not scored:
        return
    row = state.selected_pair(view, scored.pairs)
    if row is None:
        yield Text(
            f"The selected pair is no candidate in {cell}: its sites lie elsewhere or are missing.",
            link=("Clear the selection.", link(loop=None)),
        )
        return
    pair, tracks = scored.pairs.iloc[[row]], view.study.tracks(cell)
    chrom, left, right = pair[["chrom", "left", "right"]].iloc[0]
    status = _STATUS[observed_words(pair)[0]]
    yield Text(f"{chrom}:{left + 1:,} to {right + 1:,} ({length(right - left)}), {status} in {cell}", "heading")
    yield Controls(
        [
            Button("Zoom to its window", pair_link(pair_table(pair).iloc[0], "")),
            Button("Clear the selection", link(loop=None)),
        ]
    )
    yield from _scores(view, cell)
    bins = np.vstack([bin_pairs(view.study.signal(cell, track, view.need), pair, range(BINS + 1)) for track in tracks])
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
    """All observed or predicted loops of the cell line."""
    cell = state.cells(view)[0]
    scored = state.scored(view, cell)
    if not scored:
        return
    genes, gene_task = annotated(view, GENES), GENES.task(view.study.spec)

    def make() -> pd.DataFrame:
        kept = scored.pairs["label"].to_numpy()
        if scored.scores is not None:
            kept = kept | (scored.scores >= scored.start_threshold)
        pairs = with_anchor_genes(scored.with_scores(np.flatnonzero(kept)), genes, view.study.assembly)
        return pair_table(pairs, Score=pairs["score"], Observed=observed_words(pairs))

    gene_source = view.need(gene_task).path if gene_task and genes is not None else None
    table = view.session.cache.remember(make, "loop table", scored.source, gene_source)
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
