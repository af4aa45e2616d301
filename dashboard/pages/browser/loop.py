"""One loop in detail."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....core.analyses.balanced.fits import Fit
from ....core.analyses.balanced.fold_models import held_out_score, models_task
from ....core.analyses.balanced.scoring import explain
from ....core.analyses.prediction.confidence import NO_PROMISE
from ....core.analyses.prediction.tasks import Prediction
from ....core.engine.parts import Result
from ....core.errors import InputError
from ....core.features.columns import bin_pairs
from ....core.genome.windows import BINS
from ....core.learning.algorithms.registry import ALGORITHMS, DEFAULT_ALGORITHMS
from ....core.pairs.candidates import Candidates
from ...blocks import Block, Button, Chart, Controls, Table, Text
from ...figures.charts import Marks, bars
from ...figures.theme import BLUE, RED, SEQUENTIAL
from ...figures.window import Shading, by_bin, heat_map
from ...view import NotBuilt, View, link
from ...wording import MODEL_LABELS, length
from ..model_names import model_words
from ..pair_tables import observed_words, pair_link, pair_table
from . import state
from .to_sequence import sequence_buttons

_SHAP = "Contribution to the log-odds"
_REASONS = 10
_NOT_BUILT = "not built yet"
_STATUS = {"yes": "an observed loop", "no": "not detected", "unknown": "a candidate"}


def named(pair: pd.DataFrame, cell: str) -> str:
    """A table's one pair, for a title."""
    chrom, left, right = pair[["chrom", "left", "right"]].iloc[0]
    return f"{chrom}:{left + 1:,}-{right + 1:,} in {cell}"


def _row(view: View, result: Result, cell: str) -> int | None:
    """The selected pair's row among the candidates that this result was made from."""
    return state.selected_pair(view, view.basis(result, Candidates(cell)).pairs)


def _balanced_score(view: View, cell: str, algorithm: str, pair: pd.DataFrame) -> float | str:
    """The fit's own score where the pair was in its sample, else that of its models; or why there is none."""
    fit = view.peek(Fit(cell, algorithm=algorithm))
    if fit:
        tested = fit.scores["score"][fit.scores["candidate"] == _row(view, fit, cell)]
        if len(tested):
            return float(tested.iloc[0])
    models = view.get(models_task(cell, algorithm))
    if not models:
        return _NOT_BUILT
    key = "held-out score", models.path, *pair[["chrom", "left", "right"]].iloc[0]
    try:
        return view.session.cache.remember(lambda: held_out_score(view.study, cell, algorithm, pair, view.need), *key)
    except NotBuilt:
        return _NOT_BUILT
    except InputError:  # the figure of its bins names the file
        return "needs the track files"


def _genome_score(view: View, prediction: Prediction) -> float | str:
    result = view.get(prediction)
    row = _row(view, result, prediction.cell) if result else None
    return _NOT_BUILT if result is None or row is None else float(result.scores["score"].iloc[row])


def _scores(view: View, cell: str, pair: pd.DataFrame) -> Iterator[Block]:
    scores: dict[str, float | str] = {}
    caption = "Every score is from a model that left this chromosome out."
    if cell in view.study.modelled_cells:
        names = [name for name in ALGORITHMS if name in DEFAULT_ALGORITHMS or view.peek(Fit(cell, algorithm=name))]
        scores = {MODEL_LABELS[name]: _balanced_score(view, cell, name, pair) for name in names}
        caption += " The algorithms' balanced scores assume that half of all pairs loop."
    prediction = state.genome_model(view, cell)
    if prediction:
        words = model_words(prediction.model)
        scores[words[0].upper() + words[1:]] = _genome_score(view, prediction)
        if cell not in view.study.mapped_cells:
            caption = f"The score ranks the pairs. {NO_PROMISE}"
        elif not prediction.model.for_others:
            caption += " Only the genome-wide score is a calibrated chance."
    if not scores:
        return
    numbers = {label: np.nan if isinstance(score, str) else score for label, score in scores.items()}
    shown = {label: score if isinstance(score, str) else f"{score:.3f}" for label, score in scores.items()}
    title = f"Each model's score of {named(pair, cell)}"
    yield Table("loop-scores", title, pd.DataFrame([numbers]), caption, shown=pd.DataFrame([shown]))


def _reasons(view: View, cell: str, pair: pd.DataFrame) -> Iterator[Block]:
    why = explain(view.study, cell, pair, view.need)
    caption = (
        f"SHAP values of the balanced XGBoost model, each spread over its column's bins. From {why.start:+z.2f} they "
        f"add up to log-odds {why.log_odds:+z.2f}, a score of {why.score:.2f}."
    )
    figure = heat_map(list(why.columns["track"].unique()), why.by_bin(), Shading(_SHAP, "+.2f", signed=True))
    numbers = why.columns.set_axis(["Track", "First bin", "Bin after the last", _SHAP], axis=1)
    title = f"Why XGBoost scored {named(pair, cell)} so: by position"
    yield Chart("loop-shap", title, figure, numbers, caption, wide=True)
    blocks = why.by_region()
    blocks.index = [f"{track}, {region.lower()}" for track, region in blocks.index]
    top = blocks[blocks.abs().nlargest(_REASONS).index].rename_axis("Track and region").reset_index(name=_SHAP)
    top["Speaks"] = np.where(top[_SHAP] > 0, "for a loop", "against")
    yield Chart(
        "loop-reasons",
        f"XGBoost's largest reasons for {named(pair, cell)}",
        bars(top, "Track and region", _SHAP, Marks("Speaks", {"for a loop": RED, "against": BLUE}), "+.2f"),
        top,
        wide=True,
    )


def selected(view: View, cell: str) -> pd.DataFrame | None:
    """The selected pair as a table of one row, or of none if the cell line lacks it."""
    scored = state.scored(view, cell) if view.text("loop") else None
    if not scored:
        return None
    row = state.selected_pair(view, scored.pairs)
    return scored.pairs.iloc[[] if row is None else [row]]


def loop_scores(view: View) -> Iterator[Block]:
    """The selected pair's scores. In a section of their own, the button for a missing one lies right beneath them."""
    cell = state.cells(view)[0]
    pair = selected(view, cell)
    if pair is None:
        return
    if pair.empty:
        yield Text(
            f"The selected pair is no candidate in {cell}: its sites lie elsewhere or are missing.",
            link=("Clear the selection.", link(loop=None)),
        )
        return
    chrom, left, right = pair[["chrom", "left", "right"]].iloc[0]
    status = _STATUS[observed_words(pair)[0]]
    yield Text(f"{chrom}:{left + 1:,} to {right + 1:,} ({length(right - left)}), {status} in {cell}", "heading")
    yield Controls(
        [
            Button("Zoom to its window", pair_link(pair_table(pair).iloc[0], "")),
            *sequence_buttons(view, cell, loop=f"{chrom}:{left + 1}-{right + 1}"),
            Button("Clear the selection", link(loop=None)),
        ]
    )
    yield from _scores(view, cell, pair)


def loop_detail(view: View) -> Iterator[Block]:
    """The selected pair's bins and reasons."""
    cell = state.cells(view)[0]
    pair = selected(view, cell)
    tracks = view.study.tracks(cell)
    if pair is None or pair.empty or not tracks:
        return
    bins = np.vstack([bin_pairs(view.study.signal(cell, track, view.need), pair, range(BINS + 1)) for track in tracks])
    relative = np.abs(bins) / np.maximum(np.abs(bins).max(axis=1, keepdims=True), 1e-30)
    figure = heat_map(
        tracks, relative, Shading("Share of the track's highest bin", ".0%", np.max, scale=[SEQUENTIAL[0], [1, BLUE]])
    )
    yield Chart(
        "loop-bins",
        f"The tracks over the 1,500 bins of {named(pair, cell)}",
        figure,
        lambda: by_bin(tracks, **{"Mean signal": bins}),
        wide=True,
    )
    if cell in view.study.mapped_cells:
        yield from _reasons(view, cell, pair)
