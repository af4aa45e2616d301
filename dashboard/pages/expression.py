"""What the marks and loops say about gene expression."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ...core.analyses.expression.bins import GENE_BINS, bin_label
from ...core.analyses.expression.fits import MARK_SUBSETS, MODELS, ExpressionFit
from ...core.analyses.expression.inputs import Partners
from ...core.analyses.expression.scores import by_class
from ...core.errors import InputError
from ...core.genome.locus import GENE_VIEW, around
from ...core.learning.evaluation import difference
from ...core.study.inputs.expression import ReadExpression
from ..blocks import Block, Chart, Controls, Table, Text
from ..figures.charts import Marks, bars, dots, scatter
from ..figures.genes import correlation_map
from ..figures.theme import GROUP_COLOURS, cell_colours
from ..view import Page, View, link
from ..wording import group_label
from .shared import INTERVALS, measure

R = "Pearson r"
_NAMES = {"pearson": R, "rmse": "RMSE", "on_off_auroc": "On/off AUROC", "genes": "Genes", "class": "Class"}
_MEASURED, _PREDICTED = "Measured, log2(value + 0.1)", "Predicted, log2(value + 0.1)"
_DRAWN = 1500


def _cells(view: View) -> list[str]:
    if not (view.study.spec.expression and view.study.spec.genes):
        raise InputError("This page needs a gene file and an expression table. Add them on the Data page.")
    table = view.peek(ReadExpression())
    return [cell for cell in view.study.cells if not table or f"value:{cell}" in table["genes"]]


def _cell(view: View) -> str:
    return view.choice("cell", _cells(view))


def _fit(view: View) -> ExpressionFit:
    return ExpressionFit(_cell(view), view.choice("model", MODELS))


def _gene_link(row: Mapping[str, Any]) -> str:
    return link("/browser", locus=around(row["Chromosome"], row["Start"], row["End"], GENE_VIEW), gene=row["Gene"])


def controls(view: View) -> Iterator[Block]:
    yield Controls([view.pick("Cell line", "cell", _cells(view)), view.pick("Model", "model", MODELS)])


def accuracy(view: View) -> Iterator[Block]:
    fit = _fit(view)
    result = view.need(fit)
    summary, genes = result["summary"], result["genes"]
    yield Text(
        f"In {fit.cell}, chromatin predicts the expression of {summary['genes']:,} genes on held-out chromosomes with "
        f"r = {summary['pearson']:.3f} and RMSE {summary['rmse']:.2f}.",
        "lead",
    )
    table = genes.assign(start=genes["start"] + 1)[["name", "chrom", "start", "end", "class", "measured", "predicted"]]
    table.columns = ["Gene", "Chromosome", "Start", "End", "Class", _MEASURED, _PREDICTED]
    drawn = table.sample(min(len(table), _DRAWN), random_state=0)
    figure = scatter(
        drawn, _PREDICTED, _MEASURED, "Gene", Marks(None, {"": cell_colours(view.study.cells)[fit.cell]}, _gene_link)
    )
    caption = f"{len(drawn):,} genes drawn at random; the statistics and the download have all. " * (
        len(drawn) < len(table)
    )
    yield Chart(
        "predicted",
        f"{MODELS[fit.model]}, {fit.cell}: r = {summary['pearson']:.3f}, RMSE {summary['rmse']:.2f}",
        figure,
        table,
        f"{caption}Click a gene to open it.",
    )
    yield Table(
        "classes", "By class of gene", by_class(genes).rename(columns=_NAMES).dropna(axis=1, how="all"), wide=False
    )
    yield Table("genes", "Genes", table, link=_gene_link, long=True)


def models(view: View) -> Iterator[Block]:
    cell = _cell(view)
    yield Text("Do loops add anything?", "heading")
    results = {model: result for model in MODELS if (result := view.get(ExpressionFit(cell, model)))}
    if {"loops", "loops-control"} <= results.keys():
        partners = view.need(Partners(cell))
        yield Text(
            f"Signal at the sites that {partners['report']['layout']} loops bring to "
            f"{partners['partners']['gene'].nunique():,} promoters changes r by "
            f"{difference(results['loops'], results['loops-control'], 'pearson'):.4f}, against as many unlooped "
            "sites at matched distances.",
            "finding",
        )
    if results:
        table = pd.DataFrame(
            {"Model": MODELS[model], **{_NAMES[k]: result["summary"][k] for k in list(_NAMES)[:3]}}
            for model, result in results.items()
        )
        names = {label: name for name, label in MODELS.items()}
        yield Table(
            "models",
            f"The models, {cell}",
            table,
            "Five folds of chromosomes. RNA tracks are never predictors.",
            link=lambda row: link(model=names[row["Model"]]) + "#predicted",
        )


def marks(view: View) -> Iterator[Block]:
    cell = _cell(view)
    if not (result := view.peek(ExpressionFit(cell))):
        return
    yield Text("Which marks, and where?", "heading")
    tracks = result["tracks"]
    for step, title, caption in (
        (
            "on_off",
            "Step 1, on or off",
            f"The forest's importance. Its AUROC is {result['summary']['on_off_auroc']:.3f}.",
        ),
        (
            "level",
            "Step 2, the level of expressed genes",
            "Each track's part of the variance that the regression explains.",
        ),
    ):
        table = pd.DataFrame(
            {
                "Track": tracks["track"],
                "Group": [group_label(view.study, track) for track in tracks["track"]],
                "Best bin": tracks["best_bin"].map(bin_label),
                "Pseudocount": tracks["pseudocount"],
                "Share of importance": tracks[f"{step}_importance"],
            }
        ).sort_values("Share of importance", ascending=False)
        yield Chart(
            f"importance-{step}",
            f"{title}: {cell}",
            bars(table, "Track", "Share of importance", Marks("Group", GROUP_COLOURS)),
            table,
            caption,
        )
    table = pd.DataFrame(
        result["correlations"], pd.Index(tracks["track"], name="Track"), list(map(bin_label, range(GENE_BINS)))
    )
    figure = correlation_map(table, tracks["best_bin"].tolist())
    yield Chart(
        "by-bin",
        f"Correlation with expression by bin, {cell}",
        figure,
        table.reset_index(),
        "On training genes, averaged over folds. Circles mark each track's best bin.",
        wide=True,
    )


def groups(view: View) -> Iterator[Block]:
    cells = _cells(view)
    colours = cell_colours(view.study.cells)
    rows = [
        {"Marks": subset, "Cell line": cell, "Tracks": ", ".join(tracks), **measure(result, "pearson", R)}
        for subset in MARK_SUBSETS
        for cell in cells
        if (tracks := (fit := ExpressionFit(cell, subset=subset)).tracks(view.study)) and (result := view.get(fit))
    ]
    if rows:
        table = pd.DataFrame(rows)
        yield Chart(
            "groups",
            "Groups of marks",
            dots(table, "Marks", R, Marks("Cell line", colours)),
            table,
            f"The two-step model; groups as in Dong et al. 2012. {INTERVALS}",
        )
    rows = [
        {"Tested in": f"{cell}, {model}", "Trained on": source, **measure(result, "pearson", R)}
        for cell in cells
        for model in list(MODELS)[:2]
        for source in cells
        if len(cells) > 1
        and (fit := ExpressionFit(cell, model, trained_on=None if source == cell else source)).tracks(view.study)
        and (result := view.get(fit))
    ]
    if rows:
        table = pd.DataFrame(rows)
        figure = dots(table, "Tested in", R, Marks("Trained on", colours, titled=True))
        yield Chart(
            "transfer",
            "Transfer between cell lines",
            figure,
            table,
            f"The tested chromosomes are held out in both. {INTERVALS}",
        )


PAGE = Page(
    "/expression", "Expression", [controls, accuracy, models, marks, groups], needs_loops=False, protocol="strict"
)
