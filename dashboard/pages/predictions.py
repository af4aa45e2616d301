"""Loops predicted among all candidate pairs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from ...core import api
from ...core.candidates import Candidates
from ...core.locus import parse_locus
from ...core.prediction.calls import DEFAULT_PRECISION, LOWEST_PRECISION, called, convergent_share
from ...core.prediction.contrast import Contrast, called_in_one
from ...core.prediction.quality import SCORERS
from ...core.prediction.tasks import Prediction, Quality, default_prediction, others_with_sites, teachers
from ...core.promoters import with_anchor_genes
from ...core.sites import has_peak_sites, require_peak_sites
from ..blocks import Block, Button, Chart, Controls, Field, Table, Text
from ..components.controls import attributes
from ..figures.charts import Marks, bars, lines
from ..figures.theme import BLUE, ORANGE, PALE
from ..jobs import Job, Lane
from ..view import JOBS, Page, View, link
from ..wording import listed
from .shared import annotated, pair_link, pair_table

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


def _precision(view: View) -> float:
    return view.number("precision", DEFAULT_PRECISION, LOWEST_PRECISION, 0.95)


def controls(view: View) -> Iterator[Block]:
    cell = view.pick("Cell line", "cell", view.study.cells)
    if not has_peak_sites(view.study, str(cell.value)):
        yield Controls([cell])
    hint = "The share of calls that should be observed loops"
    yield Controls(
        [
            cell,
            view.pick("Trained on", "source", _sources(view)),
            Field(
                "Precision of the calls", "precision", f"{_precision(view):.2f}", hint, (LOWEST_PRECISION, 0.95, 0.05)
            ),
        ]
    )


def quality(view: View) -> Iterator[Block]:
    task, cell = _prediction(view), _cell(view)
    assessed, pairs = view.need(Quality(task)), view.need(Candidates(cell))["pairs"]
    calls, summary = called(view.need(task), _precision(view)), assessed["summary"]
    words = (
        f"The model calls {calls.sum():,} loops among {len(pairs):,} candidate pairs in {cell}, from "
        f"{len(task.model.tracks)} tracks."
    )
    if "label" in pairs:
        words += (
            f" On held-out chromosomes {pairs['label'][calls].sum() / max(calls.sum(), 1):.0%} of the calls are "
            f"observed, and they find {calls[pairs['label']].mean():.0%} of the observed loops."
        )
    else:
        words += f" It learnt from {' and '.join(task.model.cells)}; the precision holds there, and may be lower here."
    yield Text(words, "lead", ("See them as arcs.", link("/browser", cell=cell)))
    if "label" in pairs:
        own = summary[summary["list"] == "Observed loops"]
        named = {scorer: f"{scorer} ({value:.2f})" for scorer, value in own[["scorer", "average_precision"]].to_numpy()}
        table = assessed["curves"].query("list == 'Observed loops'")
        table = pd.DataFrame(
            {
                "Score (average precision)": table["scorer"].map(named),
                "Recall": table["recall"],
                "Precision": table["precision"],
            }
        )
        marks = Marks("Score (average precision)", {named[name]: colour for name, colour in _COLOURS.items()})
        caption = (
            f"In brackets, average precision. Only {pairs['label'].mean():.1%} of the candidates are observed loops."
        )
        yield Chart(
            "precision-recall",
            f"Precision and recall among all candidates, {cell}",
            lines(table, "Recall", "Precision", marks, unit=True),
            table,
            caption,
        )
        table = assessed["calibration"].set_axis(["Mean score", "Share observed", "Pairs"], axis=1)
        figure = lines(table, "Mean score", "Share observed", None, "lines+markers", unit=True, diagonal=True)
        yield Chart(
            "calibration",
            "Calibration",
            figure,
            table,
            "Held-out pairs in classes of score. On the dotted line a score is the chance of being observed.",
        )
    sites = view.need(task.landscape)["sites"]
    sets = {"All candidates": pairs, "Calls": pairs[calls]} | (
        {"Observed loops": pairs[pairs["label"]]} if "label" in pairs else {}
    )
    table = pd.DataFrame(
        {"Pairs": list(sets), "Convergent": [convergent_share(each, sites) for each in sets.values()]}
    ).dropna()
    if len(table):
        yield Chart(
            "convergent",
            "Share with convergent CTCF motifs",
            bars(table, "Pairs", "Convergent"),
            table,
            "Of the pairs with a motif at both sites. Chance gives 25%. The model sees the motifs, so this is no "
            "independent test.",
        )
    if len(summary):
        table = summary.pivot(index=["list", "loops"], columns="scorer", values="average_precision")[
            list(SCORERS.values())
        ].reset_index()
        table = table.rename(columns={"list": "Loop list", "loops": "Its loops on two sites"}).rename_axis(columns=None)
        table["Share called"] = [calls[assessed["listed"][name]].mean() for name in table["Loop list"]]
        yield Table(
            "lists",
            "Agreement with loop lists",
            table,
            "Average precision of each score against each list, and the share of the list that the calls find.",
            wide=False,
        )


def calls_table(view: View) -> Iterator[Block]:
    if not (result := view.peek(task := _prediction(view))):
        return
    calls = called(result, _precision(view))
    rows = view.need(Candidates(task.cell))["pairs"][calls].assign(score=result["scores"]["score"][calls])
    rows = with_anchor_genes(rows, annotated(view, "genes"), view.study.assembly).sort_values("score", ascending=False)
    observed = {"Observed": np.where(rows["label"], "yes", "no")} if "label" in rows else {}
    table = pair_table(rows, Score=rows["score"], **observed)
    caption = "Positions are 1-based. Genes start within 5 kb of the anchor. Click a row to see it in the browser."
    yield Table(
        "calls",
        f"Predicted loops, {task.cell}",
        table,
        caption,
        link=lambda row: pair_link(row, cell=task.cell),
        long=True,
    )


def differences(view: View) -> Iterator[Block]:
    study, cell = view.study, _cell(view)
    if not (others := others_with_sites(study, cell)):
        return
    task, near = Contrast(cell, view.choice("other", others)), view.text("near")
    yield Text("Loops gained and lost", "heading")
    yield Controls([view.pick("Against", "other", others), Field("Only around", "near", near, "a gene or locus")])
    rows, genes = called_in_one(view.need(task)["pairs"], _precision(view)), annotated(view, "genes")
    if near:
        locus = parse_locus(near, study.assembly, genes)
        rows = rows[(rows["chrom"] == locus.chrom) & (rows["right"] >= locus.start) & (rows["left"] < locus.end)]
    rows = with_anchor_genes(rows, genes, study.assembly).sort_values("score", ascending=False)
    absent = rows["other_score"].isna()
    columns = {"Called in": rows["cell"], "Score": rows["score"], "Other's score": rows["other_score"]}
    table = pair_table(rows, **columns, **{"The other": np.where(absent, "lacks a site", "scores it lower")})
    yield Text(
        f"{f'In {locus}, ' if near else ''}{(rows['cell'] == cell).sum():,} predicted loops are called in {cell} "
        f"only and {(rows['cell'] != cell).sum():,} in {task.other} only. For {absent.sum():,} of them the other "
        "cell line lacks a site at an anchor.",
        "finding",
    )
    model = task.predictions(study)[0].model
    caption = (
        f"Predictions of one model for both, trained on {listed(list(model.cells))} with "
        f"{listed(list(model.tracks))}. A score just under the threshold counts as lost, so compare the two scores. "
        "Click a row to see both cell lines there."
    )

    def both_lines(row: Mapping[str, Any]) -> str:
        return pair_link(row, cell=row["Called in"], stack=task.other if row["Called in"] == cell else cell)

    yield Table(
        "gained-lost", f"Called in only one of {cell} and {task.other}", table, caption, link=both_lines, long=True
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
    [controls, quality, calls_table, differences, variants],
    needs_loops=False,
    protocol="strict",
)
