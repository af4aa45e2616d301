"""Loops predicted among all candidate pairs."""

from collections.abc import Iterator

import pandas as pd

from ...core.analyses.prediction.calls import CallRule, convergent_share, precision_and_recall
from ...core.analyses.prediction.fallback import ShippedModel
from ...core.analyses.prediction.quality import OBSERVED, SCORERS, Assessment, Quality
from ...core.analyses.prediction.tasks import Prediction, default_prediction, training_lines
from ...core.errors import InputError
from ...core.genome.arrays import Array
from ...core.genome.loop_genes import with_genes
from ...core.pairs.candidates import Candidates
from ...core.pairs.coverage import name_some
from ...core.pairs.sites import require_peak_sites
from ...core.study.inputs.annotations import GENES
from ..blocks import Block, Chart, Controls, Table, Text
from ..figures.charts import Marks, bars, lines
from ..figures.theme import BLUE, ORANGE, PALE
from ..view import Page, View
from ..wording import counted, listed
from .model_names import call_parameters, model_words
from .pair_tables import observed_words, pair_link, pair_table
from .pileups import pileup_panel
from .precision import chosen_rule, motif_advice, pick_confidence, precision_slider, tier_table
from .study_data import annotated

_COLOURS = dict(zip(SCORERS.values(), (BLUE, ORANGE, PALE), strict=True))


def _cell(view: View) -> str:
    cell = view.choice("cell", view.study.cells)
    require_peak_sites(view.study, cell, "Genome-wide prediction")
    return cell


def _sources(view: View) -> list[str]:
    cell = _cell(view)
    return (
        [cell, *training_lines(view.study, cell)]
        if cell in view.study.mapped_cells
        else [" + ".join(training_lines(view.study, cell))]
    )


def _prediction(view: View) -> Prediction:
    sources = _sources(view)
    source = view.choice("source", sources)
    return default_prediction(view.study, _cell(view), () if source == sources[0] else [source])


def controls(view: View) -> Iterator[Block]:
    """The cell line, the model, and the precision or confidence."""
    cell = view.pick("Cell line", "cell", view.study.cells)
    try:
        across_samples = _prediction(view).model.for_others
    except InputError:
        yield Controls([cell])
        raise
    cut_off = pick_confidence(view) if across_samples else precision_slider(view)
    yield Controls([cell, view.pick("Trained on", "source", _sources(view)), cut_off])


def _sentence(task: Prediction, pairs: pd.DataFrame, calls: Array, rule: CallRule) -> str:
    model, loops = task.model, counted(calls.sum(), "loop")
    among = f"among {len(pairs):,} candidate pairs in {task.cell}"
    if isinstance(model, ShippedModel):
        return (
            f"The shipped model predicts {loops} {rule} {among}, from its {listed(list(model.tracks))} peaks. "
            f"It learnt from the loops of {listed(list(model.cells))}."
        )
    tracks = counted(len(model.tracks), "track")
    words = f"The model predicts {loops} {among}, from {tracks}."
    if model.for_others:
        words = f"The model of {listed(list(model.cells))} predicts {loops} {rule} {among}, from {tracks}."
    if "label" not in pairs:
        return words
    precision, recall = precision_and_recall(pairs, calls)
    words += (
        f" On held-out chromosomes {precision:.0%} of them are observed, and they find {recall:.0%} of the observed "
        "loops."
    )
    unknown = list(pairs["chrom"][~pairs["assayed"]].unique())
    if unknown:
        words += f" Those shares leave out {name_some(unknown)}, where no loops were called."
    return words


def _curves(assessed: Assessment, pairs: pd.DataFrame, whose: str) -> Iterator[Block]:
    if assessed.curves is None or assessed.calibration is None:
        return
    score = "Score (average precision)"
    named = {SCORERS[name]: f"{SCORERS[name]} ({value:.2f})" for name, value in assessed.average_precisions().items()}
    points = assessed.curves[assessed.curves["list"] == OBSERVED]
    table = pd.DataFrame(
        {score: points["scorer"].map(named), "Recall": points["recall"], "Precision": points["precision"]}
    )
    marks = Marks(score, {named[name]: colour for name, colour in _COLOURS.items()})
    prevalence = pairs["label"][pairs["assayed"]].mean()
    caption = f"In brackets, average precision. Only {prevalence:.1%} of the candidates are observed loops."
    figure = lines(table, "Recall", "Precision", marks, unit=True)
    yield Chart("precision-recall", f"Precision and recall among all candidates, {whose}", figure, table, caption)
    table = assessed.calibration.set_axis(["Mean score", "Share observed", "Pairs"], axis=1)
    figure = lines(table, "Mean score", "Share observed", None, "lines+markers", unit=True, diagonal=True)
    caption = "Held-out pairs in classes of score. On the dotted line a score is the chance of being observed."
    yield Chart("calibration", f"Calibration, {whose}", figure, table, caption)


def _convergence(sites: pd.DataFrame, pairs: pd.DataFrame, calls: Array, whose: str) -> Iterator[Block]:
    sets = {"All candidates": pairs, "Predicted loops": pairs[calls]}
    if "label" in pairs:
        sets[OBSERVED] = pairs[pairs["label"]]
    shares = [convergent_share(chosen, sites) for chosen in sets.values()]
    table = pd.DataFrame({"Pairs": list(sets), "Convergent": shares}).dropna()
    if len(table):
        caption = (
            "Of the pairs with a motif at both sites. Chance gives 25%. The model sees the motifs, so this is no "
            "independent test."
        )
        figure = bars(table, "Pairs", "Convergent")
        yield Chart("convergent", f"Share with convergent CTCF motifs, {whose}", figure, table, caption)


def _lists(assessed: Assessment, on_lists: pd.DataFrame, calls: Array, whose: str) -> Table:
    table = assessed.summary.pivot(index=["list", "loops"], columns="scorer", values="average_precision")
    table = table[list(SCORERS.values())].rename_axis(["Loop list", "Its loops on two sites"]).reset_index()
    table["Share predicted"] = [calls[on_lists[name]].mean() for name in table["Loop list"]]
    caption = "Average precision of each score against each list, and the share of the list that is predicted."
    return Table("lists", f"Agreement with loop lists, {whose}", table.rename_axis(columns=None), caption, wide=False)


def _whose(task: Prediction) -> str:
    if isinstance(task.model, ShippedModel):
        return f"{task.cell} by the {model_words(task.model)}"
    return task.cell + (f" by the model of {listed(list(task.model.cells))}" if task.model.for_others else "")


def quality(view: View) -> Iterator[Block]:
    """How well the predictions agree with loop lists."""
    task = _prediction(view)
    assessed = view.need(Quality(task))
    pairs = view.basis(assessed, Candidates(task.cell)).pairs
    scores, rule = view.basis(assessed, task).scores, chosen_rule(view, task, assessed)
    calls = rule.calls(scores)
    yield Text(_sentence(task, pairs, calls, rule), "lead")
    if rule.confidence:
        yield from motif_advice(rule.confidence)
        yield tier_table(rule.confidence, scores["score"].to_numpy(), _whose(task))
    yield from _curves(assessed, pairs, _whose(task))
    yield from _convergence(view.basis(assessed, task.landscape).sites, pairs, calls, _whose(task))
    if assessed.listed is not None:
        yield _lists(assessed, assessed.listed, calls, _whose(task))


def contact_map(view: View) -> Iterator[Block]:
    """Whether the predicted loops show in the cell line's contact map."""
    task = _prediction(view)
    yield from pileup_panel(view, task, _whose(task))


def calls_table(view: View) -> Iterator[Block]:
    """The predicted loops, the best first."""
    task = _prediction(view)
    result = view.peek(task)
    if not result:
        return
    rule = chosen_rule(view, task, result)
    calls = rule.calls(result.scores)
    rows = view.basis(result, Candidates(task.cell)).pairs[calls].assign(score=result.scores["score"][calls])
    rows = with_genes(rows, annotated(view, GENES), view.study.assembly).sort_values("score", ascending=False)
    observed = {"Observed": observed_words(rows)} if "label" in rows else {}
    tiers = {"Confidence": rule.confidence.tier_of(rows["score"].to_numpy()).astype(str)} if rule.confidence else {}
    table = pair_table(rows, Score=rows["score"], **tiers, **observed)
    called_by = call_parameters(view.study, task.model, rows)
    caption = "Positions are 1-based. Genes start within 5 kb of the anchor. Click a row to see it in the browser."
    yield Table(
        "calls",
        f"Predicted loops {rule}, {_whose(task)}",
        table,
        caption,
        link=lambda row: pair_link(row, cell=task.cell, **called_by[row["Chromosome"]]),
        long=True,
    )


PAGE = Page(
    "/predictions",
    "Predictions",
    [controls, quality, contact_map, calls_table],
    needs_loops=False,
    protocol="strict",
)
