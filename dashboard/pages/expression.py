"""What the marks and loops say about gene expression."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations, product
from typing import Any

import pandas as pd

from ...core.analyses.expression.bins import GENE_BINS, bin_label
from ...core.analyses.expression.fits import (
    LOOPS,
    LOOPS_CONTROL,
    MARK_SUBSETS,
    MODELS,
    TRANSFERRED_MODELS,
    TWO_STEP,
    ExpressionFit,
)
from ...core.analyses.expression.inputs import Partners
from ...core.analyses.expression.scores import by_class
from ...core.errors import InputError
from ...core.genome.locus import GENE_VIEW, around
from ...core.learning.evaluation import difference
from ...core.study.inputs.expression import ReadExpression, has_expression
from ..blocks import Block, Chart, Controls, Table, Text
from ..figures.charts import Marks, bars, dots, scatter
from ..figures.genes import correlation_map
from ..figures.theme import GROUP_COLOURS, cell_colours
from ..view import Page, View, link, stored
from ..wording import group_label, listed
from .measures import INTERVALS, measure

R = "Pearson r"
_NAMES = {"pearson": R, "rmse": "RMSE", "on_off_auroc": "On/off AUROC", "genes": "Genes", "class": "Class"}
_METRICS = ("pearson", "rmse", "on_off_auroc")
_MEASURED, _PREDICTED = "Measured, log2(value + 0.1)", "Predicted, log2(value + 0.1)"
_ERROR = "Error"
_DRAWN = 1500  # genes in the scatter; more would only hide each other
_WORST_DRAWN = 100  # of those, the ones with the largest errors, which a random draw would miss


def _cells(view: View) -> list[str]:
    if not has_expression(view.study.spec):
        raise InputError("This page needs a gene file and an expression table. Add them on the Data page.")
    table = view.study.stored(ReadExpression.of(view.study.spec))
    return [cell for cell in view.study.cells if not table or table.has(cell)]


def _cell(view: View) -> str:
    return view.choice("cell", _cells(view))


def _fit(view: View) -> ExpressionFit:
    return ExpressionFit(_cell(view), view.choice("model", MODELS))


def _gene_link(cell: str, row: Mapping[str, Any]) -> str:
    locus = around(row["Chromosome"], row["Start"], row["End"], GENE_VIEW)
    return link("/browser", cell=cell, locus=locus, gene=row["Gene"])


def _drawn_genes(table: pd.DataFrame) -> pd.DataFrame:
    worst = table[_ERROR].abs().nlargest(_WORST_DRAWN).index
    others = table.drop(worst)
    return pd.concat([table.loc[worst], others.sample(min(len(others), _DRAWN - _WORST_DRAWN), random_state=0)])


def controls(view: View) -> Iterator[Block]:
    """The cell line and the model."""
    yield Controls([view.pick("Cell line", "cell", _cells(view)), view.pick("Model", "model", MODELS)])


def accuracy(view: View) -> Iterator[Block]:
    """Predicted against measured expression."""
    fit = _fit(view)
    result = view.need(fit)
    summary, genes = result.summary, result.genes
    yield Text(
        f"In {fit.cell}, chromatin predicts the expression of {summary['genes']:,} genes on held-out chromosomes with "
        f"r = {summary['pearson']:.3f} and a typical error (RMSE) of {summary['rmse']:.2f} log2 units. The model is "
        f"“{MODELS[fit.model]}”.",
        "lead",
    )
    table = genes.assign(start=genes["start"] + 1)[["name", "chrom", "start", "end", "class", "measured", "predicted"]]
    table.columns = ["Gene", "Chromosome", "Start", "End", "Class", _MEASURED, _PREDICTED]
    table = table.assign(**{_ERROR: table[_PREDICTED] - table[_MEASURED]})
    drawn, gene_link, about = _drawn_genes(table), partial(_gene_link, fit.cell), f"{fit.cell}, {MODELS[fit.model]}"
    figure = scatter(
        drawn, _PREDICTED, _MEASURED, "Gene", Marks(None, {"": cell_colours(view.study.cells)[fit.cell]}, gene_link)
    )
    caption = "Click a gene to open it."
    if len(drawn) < len(table):
        caption = (
            f"The {_WORST_DRAWN} genes with the largest errors and {len(drawn) - _WORST_DRAWN:,} others at random, so "
            f"the cloud's fringe looks denser than it is. The statistics and the download have all. {caption}"
        )
    yield Chart(
        "predicted",
        f"Predicted expression: {about}, r = {summary['pearson']:.3f}, RMSE {summary['rmse']:.2f}",
        figure,
        table,
        caption,
    )
    yield Table(
        "classes",
        f"By class of gene: {about}",
        by_class(genes).rename(columns=_NAMES).dropna(axis=1, how="all"),
        wide=False,
    )
    caption = "The error is predicted minus measured. Sort by it for the genes that chromatin explains least."
    yield Table("genes", f"Genes: {about}", table, caption, link=gene_link, long=True)


def models(view: View) -> Iterator[Block]:
    """The models side by side, and what loops add."""
    cell = _cell(view)
    yield Text("Do loops add anything?", "heading")
    results = stored({model: ExpressionFit(cell, model) for model in MODELS}, view.get)
    if LOOPS in results and LOOPS_CONTROL in results:
        partners = view.basis(results[LOOPS], Partners(cell))
        yield Text(
            f"Signal at the sites that {partners.report.layout} loops bring to "
            f"{partners.partners['gene'].nunique():,} promoters, against as many unlooped sites at matched distances, "
            f"changes r by {difference(results[LOOPS], results[LOOPS_CONTROL], 'pearson'):.4f}.",
            "finding",
        )
    if results:
        table = pd.DataFrame(
            {"Model": MODELS[model], **{_NAMES[name]: result.summary[name] for name in (*_METRICS, "genes")}}
            for model, result in results.items()
        )
        names = {label: name for name, label in MODELS.items()}
        yield Table(
            "models",
            f"Models of expression: {cell}",
            table,
            "On held-out chromosomes; with loops, only where those were called. RNA tracks are never predictors.",
            link=lambda row: link(model=names[row["Model"]]) + "#predicted",
        )


def marks(view: View) -> Iterator[Block]:
    """What the two-step model relies on."""
    cell = _cell(view)
    result = view.peek(ExpressionFit(cell))
    if not result or result.tracks is None:
        return
    yield Text("Which marks, and where?", "heading")
    tracks, about = result.tracks, f"{cell}, {MODELS[TWO_STEP]}"
    for step, title, caption in (
        (
            "on_off",
            "Step 1, on or off",
            f"The forest's importance. Its AUROC is {result.summary['on_off_auroc']:.3f}.",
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
            f"{title}: {about}",
            bars(table, "Track", "Share of importance", Marks("Group", GROUP_COLOURS)),
            table,
            caption,
        )
    table = pd.DataFrame(
        result.correlations, pd.Index(tracks["track"], name="Track"), list(map(bin_label, range(GENE_BINS)))
    )
    figure = correlation_map(table, tracks["best_bin"].tolist())
    yield Chart(
        "by-bin",
        f"Correlation with expression by bin, {cell}",
        figure,
        table.reset_index(),
        "On the genes that the model learnt from. Circles mark each track's best bin.",
        wide=True,
    )


def _by_group(view: View) -> Iterator[Block]:
    rows = []
    for subset, cell in product(MARK_SUBSETS, _cells(view)):
        fit = ExpressionFit(cell, subset=subset)
        tracks = fit.tracks(view.study)
        result = view.get(fit) if tracks else None
        if result:
            about = {"Marks": subset, "Cell line": cell, "Tracks": ", ".join(tracks)}
            rows.append(about | measure(result.summary, "pearson", R))
    if rows:
        table, marks = pd.DataFrame(rows), Marks("Cell line", cell_colours(view.study.cells))
        caption = f"Groups as in Dong et al. 2012. {INTERVALS}"
        title = f"Expression from groups of marks: {listed(table['Cell line'].unique().tolist())}, {MODELS[TWO_STEP]}"
        yield Chart("groups", title, dots(table, "Marks", R, marks), table, caption)


def _transfers(view: View) -> Iterator[Block]:
    rows, routes, cells = [], [], _cells(view)
    for (cell, source), model in product(permutations(cells, 2), TRANSFERRED_MODELS):
        fit = ExpressionFit(cell, model, trained_on=source)
        results = stored({cell: fit.home, source: fit}, view.get) if fit.tracks(view.study) else {}
        if source in results:
            routes.append(f"{source} to {cell}")
            tested = f"{cell}, {model}" if len(cells) == 2 else f"{cell} (tracks of {source}), {model}"
            for trained_on, result in results.items():
                rows.append({"Tested in": tested, "Trained on": trained_on, **measure(result.summary, "pearson", R)})
    if rows:
        table, marks = pd.DataFrame(rows), Marks("Trained on", cell_colours(view.study.cells), titled=True)
        caption = (
            "Both models of a row use the tracks that the two cell lines share, on one scale. The tested chromosomes "
            f"are held out in both. {INTERVALS}"
        )
        title = f"Transfer of expression models: {listed(list(dict.fromkeys(routes)))}"
        yield Chart("transfer", title, dots(table, "Tested in", R, marks), table, caption)


def groups(view: View) -> Iterator[Block]:
    """Groups of marks, and transfer between cell lines."""
    yield from _by_group(view)
    yield from _transfers(view)


PAGE = Page(
    "/expression", "Expression", [controls, accuracy, models, marks, groups], needs_loops=False, protocol="strict"
)
