"""Loops predicted among all candidate pairs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from dash import html

from ...core import api
from ...core.analyses.prediction.calls import called, convergent_share
from ...core.analyses.prediction.quality import OBSERVED, SCORERS, Quality
from ...core.analyses.prediction.tasks import Prediction, default_prediction, teachers
from ...core.engine.parts import Result
from ...core.genome.arrays import Array
from ...core.genome.promoters import with_anchor_genes
from ...core.pairs.candidates import Candidates
from ...core.pairs.sites import has_peak_sites, require_peak_sites
from ..blocks import Block, Button, Chart, Controls, Table, Text
from ..components.controls import attributes
from ..figures.charts import Marks, bars, lines
from ..figures.theme import BLUE, ORANGE, PALE
from ..jobs import Job, Lane
from ..view import JOBS, Page, View, link
from ..wording import counted, listed
from .shared import annotated, chosen_precision, pair_link, pair_table, precision_slider

_COLOURS = dict(zip(SCORERS.values(), (BLUE, ORANGE, PALE), strict=True))


def _cell(view: View) -> str:
    cell = view.choice("cell", view.study.cells)
    require_peak_sites(view.study, cell, "Genome-wide prediction")
    return cell


def _sources(view: View) -> list[str]:
    cell = _cell(view)
    return (
        [cell, *teachers(view.study, cell)]
        if cell in view.study.mapped_cells
        else [" + ".join(teachers(view.study, cell))]
    )


def _prediction(view: View) -> Prediction:
    source = view.choice("source", _sources(view))
    return default_prediction(view.study, _cell(view), [source] if source in view.study.cells else ())


def controls(view: View) -> Iterator[Block]:
    cell = view.pick("Cell line", "cell", view.study.cells)
    if not has_peak_sites(view.study, str(cell.value)):
        yield Controls([cell])
    yield Controls([cell, view.pick("Trained on", "source", _sources(view)), precision_slider(view)])


def _sentence(task: Prediction, pairs: pd.DataFrame, calls: Array) -> str:
    words = (
        f"The model predicts {counted(calls.sum(), 'loop')} among {len(pairs):,} candidate pairs in {task.cell}, from "
        f"{counted(len(task.model.tracks), 'track')}."
    )
    if "label" not in pairs:
        return (
            f"{words} It learnt from {listed(list(task.model.cells))}; the precision holds there, and may be lower "
            "here."
        )
    return (
        f"{words} On held-out chromosomes {pairs['label'][calls].sum() / max(calls.sum(), 1):.0%} of them are "
        f"observed, and they find {calls[pairs['label']].mean():.0%} of the observed loops."
    )


def _curves(assessed: Result, pairs: pd.DataFrame, whose: str) -> Iterator[Block]:
    own, score = assessed["summary"][assessed["summary"]["list"] == OBSERVED], "Score (average precision)"
    named = {scorer: f"{scorer} ({value:.2f})" for scorer, value in own[["scorer", "average_precision"]].to_numpy()}
    points = assessed["curves"][assessed["curves"]["list"] == OBSERVED]
    table = pd.DataFrame(
        {score: points["scorer"].map(named), "Recall": points["recall"], "Precision": points["precision"]}
    )
    marks = Marks(score, {named[name]: colour for name, colour in _COLOURS.items()})
    caption = f"In brackets, average precision. Only {pairs['label'].mean():.1%} of the candidates are observed loops."
    figure = lines(table, "Recall", "Precision", marks, unit=True)
    yield Chart("precision-recall", f"Precision and recall among all candidates, {whose}", figure, table, caption)
    table = assessed["calibration"].set_axis(["Mean score", "Share observed", "Pairs"], axis=1)
    figure = lines(table, "Mean score", "Share observed", None, "lines+markers", unit=True, diagonal=True)
    caption = "Held-out pairs in classes of score. On the dotted line a score is the chance of being observed."
    yield Chart("calibration", f"Calibration, {whose}", figure, table, caption)


def _convergence(sites: pd.DataFrame, pairs: pd.DataFrame, calls: Array, whose: str) -> Iterator[Block]:
    sets = {"All candidates": pairs, "Predicted loops": pairs[calls]}
    sets |= {OBSERVED: pairs[pairs["label"]]} if "label" in pairs else {}
    shares = [convergent_share(each, sites) for each in sets.values()]
    if len(table := pd.DataFrame({"Pairs": list(sets), "Convergent": shares}).dropna()):
        caption = (
            "Of the pairs with a motif at both sites. Chance gives 25%. The model sees the motifs, so this is no "
            "independent test."
        )
        figure = bars(table, "Pairs", "Convergent")
        yield Chart("convergent", f"Share with convergent CTCF motifs, {whose}", figure, table, caption)


def _lists(assessed: Result, calls: Array, whose: str) -> Table:
    table = assessed["summary"].pivot(index=["list", "loops"], columns="scorer", values="average_precision")
    table = table[list(SCORERS.values())].rename_axis(["Loop list", "Its loops on two sites"]).reset_index()
    table["Share predicted"] = [calls[assessed["listed"][name]].mean() for name in table["Loop list"]]
    caption = "Average precision of each score against each list, and the share of the list that is predicted."
    return Table("lists", f"Agreement with loop lists, {whose}", table.rename_axis(columns=None), caption, wide=False)


def _whose(task: Prediction) -> str:
    return task.cell + (f" by the model of {listed(list(task.model.cells))}" if task.model.for_others else "")


def quality(view: View) -> Iterator[Block]:
    task = _prediction(view)
    assessed, pairs = view.need(Quality(task)), view.need(Candidates(task.cell))["pairs"]
    calls = called(view.need(task), chosen_precision(view))
    yield Text(_sentence(task, pairs, calls), "lead")
    if "label" in pairs:
        yield from _curves(assessed, pairs, _whose(task))
    yield from _convergence(view.need(task.landscape)["sites"], pairs, calls, _whose(task))
    if len(assessed["summary"]):
        yield _lists(assessed, calls, _whose(task))


def calls_table(view: View) -> Iterator[Block]:
    if not (result := view.peek(task := _prediction(view))):
        return
    calls = called(result, chosen_precision(view))
    rows = view.need(Candidates(task.cell))["pairs"][calls].assign(score=result["scores"]["score"][calls])
    rows = with_anchor_genes(rows, annotated(view, "genes"), view.study.assembly).sort_values("score", ascending=False)
    observed = {"Observed": np.where(rows["label"], "yes", "no")} if "label" in rows else {}
    table = pair_table(rows, Score=rows["score"], **observed)
    caption = "Positions are 1-based. Genes start within 5 kb of the anchor. Click a row to see it in the browser."
    yield Table(
        "calls",
        f"Predicted loops, {_whose(task)}",
        table,
        caption,
        link=lambda row: pair_link(row, cell=task.cell),
        long=True,
    )


def rank_variants(view: View, file: str) -> str:
    session, cell = view.session, _cell(view)
    path, study = session.inside(session.path.parent / file), view.study

    def work(job: Job, lane: Lane) -> None:
        lane.build(job, study, [default_prediction(study, cell)])
        session.rankings[f"{study.key(default_prediction(study, cell))} {file}"] = lane.call(
            job, api.rank_variants, study.path, cell, path
        )

    session.lanes.asked.add(Job(f"Ranking the variants of {path.name}", work))
    return link(variants=file)


def variants(view: View) -> Iterator[Block]:
    if view.session.read_only:
        return
    cell, file = _cell(view), view.text("variants")
    yield Text("Which variants could change a loop?", "heading")
    yield Controls(
        [html.Button("Upload a BED or VCF", **attributes(data_upload="rank-variants")), html.Span(id="upload-status")]
    )
    view.text(JOBS)
    ranking = view.session.rankings.get(f"{view.study.key(default_prediction(view.study, cell))} {file}")
    if ranking is None:
        yield Controls([Button(f"Rank {file} in {cell}", action=["rank-variants", file])] * bool(file))
        return
    table = ranking.assign(start=ranking["start"] + 1).iloc[:, :9]
    table.columns = [
        "Variant",
        "Chromosome",
        "Start",
        "End",
        "Sites hit",
        "Taken as",
        "Predicted change",
        "Score lost",
        "Score gained",
    ]
    caption = (
        "Model predictions: loop scores summed over nearby pairs if the site is lost. No sequence is modelled, so "
        "for a short variant this is the worst case."
    )
    yield Table(
        "variants",
        f"{len(table):,} variants hit a site in {cell}",
        table,
        caption,
        long=True,
        link=lambda row: link(
            "/browser",
            cell=cell,
            locus=f"{row['Chromosome']}:{max(row['Start'] - 500_000, 1)}-{row['End'] + 500_000}",
            edits=[row["Taken as"]],
        ),
    )


PAGE = Page(
    "/predictions",
    "Predictions",
    [controls, quality, calls_table, variants],
    needs_loops=False,
    protocol="strict",
)
