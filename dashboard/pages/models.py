"""The algorithms side by side."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline, baselines_of
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.tables import by_length
from ...core.features.subsets import Subset
from ...core.learning.algorithms.registry import ALGORITHMS, DEFAULT_ALGORITHMS, TREES
from ...core.learning.evaluation import Classification
from ...core.learning.metrics import confusion, curves
from ...core.pairs.sample import DEFAULT_NEGATIVES, Sample, negatives_of
from ..blocks import Block, Chart, Controls, More, Table, Text
from ..figures.charts import HIGH, LOW, Marks, dots, lines, matrix
from ..figures.theme import MODEL_COLOURS
from ..view import Page, View, link, stored
from ..wording import METRIC_LABELS, MODEL_LABELS, TESTED_ON, counted
from .fit_settings import chosen_layout, chosen_negatives, pick_layout, pick_negatives, subject
from .measures import INTERVALS, NAME, measure, subset_columns
from .protocol import pick_protocol


def _fit(view: View, cell: str, subset: Subset, algorithm: str) -> Fit:
    return Fit(cell, subset, algorithm, view.protocol, chosen_negatives(view), chosen_layout(view))


def _subject(view: View, cell: str, model: str = "", tracks: str = "") -> str:
    negatives, layout = chosen_negatives(view), chosen_layout(view)
    return subject(view, cell, model, tracks, protocol=view.protocol, negatives=negatives, layout=layout)


def _cells(view: View) -> list[str]:
    """Those that can have the chosen kind of undetected pairs."""
    return [cell for cell in view.mapped_cells if chosen_negatives(view) in negatives_of(view.study, cell)]


def _results(view: View, cell: str, asking: bool = False) -> dict[str, Classification]:
    """The stored algorithms and baselines. One section of a page is `asking` for the missing default ones."""
    tasks: dict[str, Fit | Baseline] = {name: _fit(view, cell, view.subset, name) for name in ALGORITHMS}
    for kind in baselines_of(view.study, cell):
        tasks[kind] = Baseline(cell, kind, view.protocol, chosen_negatives(view))
    if asking:
        for name, task in tasks.items():
            if name in DEFAULT_ALGORITHMS or isinstance(task, Baseline):
                view.get(task)
    return stored(tasks, view.peek)


def controls(view: View) -> Iterator[Block]:
    """The cell line and the fit's settings, and which algorithm does best."""
    more = More([pick_protocol(view), pick_negatives(view), pick_layout(view)])
    yield Controls([view.pick_cell(), view.pick_subset(), more])
    fitted = {name: result.summary for name, result in _results(view, view.cell).items() if name in ALGORITHMS}
    if fitted:
        best = max(fitted, key=lambda name: fitted[name]["accuracy"])
        if len(fitted) == 1:
            standing = "is the only algorithm run so far"
        elif len(fitted) < len(DEFAULT_ALGORITHMS):
            standing = f"does best of the {len(fitted)} algorithms run so far"
        else:
            standing = f"does best of the {len(fitted)} algorithms"
        where = subject(view, view.cell, negatives=chosen_negatives(view), layout=chosen_layout(view))
        yield Text(
            f"In {where}, {MODEL_LABELS[best]} {standing} on "
            f"“{view.label(view.subset.name)}”, with an accuracy of {fitted[best]['accuracy']:.3f} "
            f"{TESTED_ON[view.protocol]}.",
            "lead",
        )


def _caption(view: View, cell: str, result: Classification) -> str:
    sample = view.basis(result, Sample(cell, chosen_negatives(view)))
    loops = f"{sample.report.kept:,} loops"
    if "above max_loops" in sample.report.dropped:
        loops += f" (drawn at random; {sample.report.dropped['above max_loops']:,} more exist)"
    spread = "; ± is the SD between the groups of them" if view.protocol == "strict" else ""
    return (
        f"The sample is balanced: {loops} and as many undetected pairs of anchor sites on "
        f"{counted(sample.pairs['chrom'].nunique(), 'chromosome')}, whatever the subset. Among all candidates "
        f"precision is far lower. Tested {TESTED_ON[view.protocol]}{spread}. Precision, recall and F1 are for loops. "
        "Of several algorithms the best is marked. Rows in italics are simple rules to compare with; distance alone "
        "does no better than guessing, since the pairs are matched on it."
    )


def _table(view: View, cell: str, results: dict[str, Classification]) -> Table:
    summaries = pd.DataFrame([result.summary for result in results.values()])
    data = pd.DataFrame({"Algorithm": [MODEL_LABELS[name] for name in results]})
    shown, models = data.copy(), [place for place, name in enumerate(results) if name in ALGORITHMS]
    for metric, label in METRIC_LABELS.items():
        data[label], data[f"{label} SD"] = summaries[metric], summaries[f"{metric}_sd"]
        shown[label] = [
            f"{value:.3f} ± {sd:.3f}" if pd.notna(sd) else f"{value:.3f}"
            for value, sd in zip(data[label], data[f"{label} SD"], strict=True)
        ]
    data[f"Accuracy {LOW.lower()}"] = summaries["accuracy_low"]
    data[f"Accuracy {HIGH.lower()}"] = summaries["accuracy_high"]
    data["Fit time (s)"] = [result.seconds for result in results.values()]
    bounds = summaries[["accuracy_low", "accuracy_high"]].to_numpy()
    shown.insert(2, "95% interval", [f"{low:.3f}–{high:.3f}" if pd.notna(low) else "–" for low, high in bounds])
    shown["Fit time"] = [f"{seconds:.1f} s" for seconds in data["Fit time (s)"]]
    if len({result.method for result in results.values()}) > 1:
        data["Made by"] = shown["Made by"] = [f"{result.method} method" for result in results.values()]
    names = {label: name for name, label in MODEL_LABELS.items() if name in ALGORITHMS}
    return Table(
        f"metrics-{view.study.cells.index(cell) + 1}",
        f"Algorithms compared: {_subject(view, cell, tracks=view.label(view.subset.name))}",
        data,
        _caption(view, cell, min(results.values(), key=lambda result: result.earlier)),
        shown=shown,
        link=lambda row: (
            link(cell=cell, algorithm=names[row["Algorithm"]]) + "#confusion" if row["Algorithm"] in names else None
        ),
        best=frozenset(
            (int(data[label][models].idxmax()), label)
            for label in METRIC_LABELS.values()
            if data[label][models].count() > 1
        ),
        muted=frozenset(range(len(results))) - set(models),
    )


def tables(view: View) -> Iterator[Block]:
    """Each cell line's metrics, the chosen one's first."""
    for cell in sorted(_cells(view), key=lambda cell: cell != view.cell):
        results = _results(view, cell, asking=True) if view.subset.tracks_in(view.study, cell) else {}
        if results:
            yield _table(view, cell, results)


def trade_offs(view: View) -> Iterator[Block]:
    """The ROC and precision-recall curves."""
    points = [
        curves(result.scores["label"].to_numpy(), result.scores["score"].to_numpy()).assign(
            Algorithm=MODEL_LABELS[name]
        )
        for name, result in _results(view, view.cell).items()
    ]
    if points:
        names = {
            "threshold": "Score",
            "recall": "Recall",
            "false_rate": "Share of undetected pairs taken for loops",
            "precision": "Precision",
        }
        table, marks = pd.concat(points).rename(columns=names), Marks("Algorithm", MODEL_COLOURS)
        about = _subject(view, view.cell, tracks=view.label(view.subset.name))
        roc = lines(table, names["false_rate"], "Recall", marks, unit=True, diagonal=True)
        yield Chart(
            "roc",
            f"Loops found against false calls (ROC): {about}",
            roc,
            table,
            f"Tested {TESTED_ON[view.protocol]}. The nearer a curve comes to the top left, the better.",
        )
        yield Chart(
            "precision-recall",
            f"Precision and recall: {about}",
            lines(table, "Recall", "Precision", marks, unit=True),
            table,
            "On as many loops as undetected pairs. Among all candidates precision is far lower.",
        )


def one_algorithm(view: View) -> Iterator[Block]:
    """One algorithm's errors, overall and by loop length."""
    algorithm = view.algorithm()
    yield Controls([view.pick_algorithm()])
    fit = _fit(view, view.cell, view.subset, algorithm)
    result = view.get(fit)
    if result:
        scores, title = result.scores, _subject(view, view.cell, MODEL_LABELS[algorithm], view.label(fit.subset.name))
        counts = pd.DataFrame(
            confusion(scores["label"].to_numpy(), scores["score"].to_numpy())[::-1, ::-1],
            pd.Index(["Loop", "Undetected"], name="Observed"),
            pd.Index(["Predicted to loop", "Not predicted"], name="Model (score above 0.5)"),
        )
        figure = matrix(counts, ",d", lowest=0)
        figure["layout"]["height"] = 300
        yield Chart(
            "confusion",
            f"Right and wrong calls: {title}",
            figure,
            counts.reset_index(),
            f"Numbers of pairs, tested {TESTED_ON[view.protocol]} (a confusion matrix).",
        )
        classes = by_length(scores).rename(columns=METRIC_LABELS)
        classes["Loop length (kb)"] = [
            f"{low / 1000:,.0f}–{high / 1000:,.0f}" for low, high in classes[["shortest", "longest"]].to_numpy()
        ]
        table = classes.melt(["Loop length (kb)", "pairs"], ["Accuracy", "AUROC"], "Metric", "Value")
        yield Chart(
            "by-length",
            f"By loop length: {title}",
            lines(table, "Loop length (kb)", "Value", Marks("Metric"), "lines+markers"),
            table,
        )
        if algorithm in TREES and fit.negatives == DEFAULT_NEGATIVES and fit.layout is None:  # as Importance has it
            yield Text(
                "",
                link=(
                    "What does this model rely on?",
                    link("/importance", cell=fit.cell, subset=view.subset.name, algorithm=algorithm),
                ),
            )


def subsets(view: View) -> Iterator[Block]:
    """Every subset and algorithm at a glance."""
    metric = view.choice("metric", METRIC_LABELS)
    yield Controls([view.pick("Metric", "metric", METRIC_LABELS)])
    for cell in _cells(view):
        rows = []
        for (name, subset), algorithm in product(view.subsets(cell).items(), ALGORITHMS):
            result = view.get_if_standard(subset, _fit(view, cell, subset, algorithm), algorithm)
            if result:
                named = subset_columns(view, name) | {"Algorithm": MODEL_LABELS[algorithm]}
                rows.append(named | measure(result.summary, metric))
        if rows:
            table = pd.DataFrame(rows)
            marks = Marks("Algorithm", MODEL_COLOURS, lambda row: link(cell=cell, subset=row[NAME]) + "#app")  # noqa: B023
            figure = dots(table, "Subset", METRIC_LABELS[metric], marks, 0.5)
            yield Chart(
                f"subsets-{view.mapped_cells.index(cell) + 1}",
                f"{METRIC_LABELS[metric]} by subset and algorithm: {_subject(view, cell)}",
                figure,
                table,
                INTERVALS if LOW in table else "",
            )


PAGE = Page("/models", "Models", [controls, tables, trade_offs, one_algorithm, subsets])
