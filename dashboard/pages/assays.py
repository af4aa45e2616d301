"""Which assays are worth running: the best few, and what each group adds to the architectural tracks."""

from collections.abc import Iterator

import pandas as pd

from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.selection import Selection
from ...core.features.subsets import ALL, ARCHITECTURAL, additions
from ...core.learning.evaluation import difference
from ...core.learning.uncertainty import Difference
from ..blocks import Block, Chart, Text
from ..figures.charts import HIGH, LOW, Marks, dots, lines, with_level
from ..figures.theme import cell_colours
from ..view import Page, View, link
from ..wording import GROUP_LABELS, cell_title, counted, listed
from .fit_settings import subject
from .measures import INTERVALS, measure

FEW = 3


def best_assays(steps: pd.DataFrame) -> str:
    """The first steps of a selection, as a clause."""
    first = steps.head(FEW)
    return (
        f"{counted(len(first), 'assay')} (most often {listed(first['track'].tolist())}) give an accuracy of "
        f"{first['accuracy'].iloc[-1]:.3f} on held-out chromosomes"
    )


def _curve(view: View, cell: str, steps: pd.DataFrame, whole: float) -> Chart:
    table = pd.DataFrame(
        {
            "Assays": step["assays"],
            "Assay added": step["track"],
            "Folds that had chosen it": f"{step['folds_agreeing']} of {step['folds']}",
            **measure(step),
        }
        for step in steps.to_dict("records")
    )
    drawn = table.assign(**{"Assay added": steps["track"].where(steps["assays"] == 1, "+ " + steps["track"])})
    figure = lines(
        drawn, "Assay added", "Accuracy", Marks(None, {"": cell_colours(view.study.cells)[cell]}), "lines+markers"
    )
    figure = with_level(figure, whole, f"All {len(view.study.tracks(cell))} tracks")
    agreeing = ", ".join(f"{track} {folds}" for track, folds in steps[["track", "folds_agreeing"]].to_numpy())
    caption = (
        f"The most useful track is added at each step. The choice is made in {steps['folds'].iloc[0]} rounds, each "
        f"without the chromosomes that it is tested on; those that had chosen the track by then: {agreeing}. "
        f"{INTERVALS}"
    )
    title = f"Accuracy by number of assays: {subject(view, cell, 'XGBoost')}"
    return Chart(f"assays-{view.study.cells.index(cell) + 1}", title, figure, table, caption)


def selection(view: View) -> Iterator[Block]:
    """The best few assays of each cell line."""
    found: dict[str, tuple[pd.DataFrame, float]] = {}
    for cell in view.mapped_cells:
        selected, fit = view.get(Selection(cell)), view.get(Fit(cell))
        if selected and fit:
            found[cell] = selected.steps, fit.summary["accuracy"]
    for cell, (steps, whole) in found.items():
        words = f"In {cell_title(view.study, cell)}, {best_assays(steps)}, against {whole:.3f} with all tracks."
        yield Text(words, "lead")
    if found:
        words = (
            "For your own cell type, the peaks that give the anchor sites (RAD21 by default) are needed in any case, "
            "and the shipped model predicts loops from CTCF or RAD21 peaks alone."
        )
        first, *others = (steps["track"].head(FEW).tolist() for steps, _ in found.values())
        if others:
            common = [track for track in first if all(track in best for best in others)]
            words = f"Among the best {FEW} in each of {listed(list(found))}: {listed(common) or 'none'}. {words}"
        yield Text(words, "finding")
    for cell, (steps, whole) in found.items():
        yield _curve(view, cell, steps, whole)


def _gains(view: View, cell: str) -> Iterator[tuple[str, Difference, dict[str, float]]]:
    """For each added group: its label, the paired gain, and the accuracies with and without it."""
    subsets = {GROUP_LABELS[group]: subset for group, subset in additions(view.study, cell).items()}
    if len(subsets) > 1:
        subsets["All of these"] = ALL
    reference = view.get(Fit(cell, ARCHITECTURAL)) if subsets else None
    for label, subset in subsets.items():
        result = view.get(Fit(cell, subset))
        if result and reference:
            accuracies = {"Accuracy": result.summary["accuracy"], "Without": reference.summary["accuracy"]}
            yield label, difference(result, reference, "accuracy"), accuracies


def added(view: View) -> Iterator[Block]:
    """What each group adds to the architectural tracks."""
    study, core, rows, verdicts = view.study, view.label(ARCHITECTURAL.name), [], []
    change = f"Accuracy gained over {core}"
    for cell in view.mapped_cells:
        for label, gain, accuracies in _gains(view, cell):
            bounds = {change: gain.value, LOW: gain.low, HIGH: gain.high}
            rows.append({"Added": label, "Cell line": cell, **bounds, **accuracies, "Verdict": gain.verdict})
            if label == GROUP_LABELS["tf"]:
                verdicts.append(f"In {cell}, transcription factors change the accuracy by {gain}.")
    if rows or view.missing:
        yield Text(f"What do other assays add to {core}?", "heading")
    if verdicts:
        yield Text(" ".join(verdicts), "finding", ("Try any other subset.", link("/compare") + "#brush"))
    if rows:
        table = pd.DataFrame(rows)
        drawn = table.assign(Added="+ " + table["Added"])  # in the download a + would read as a formula
        figure = dots(drawn, "Added", change, Marks("Cell line", cell_colours(study.cells)), 0)
        caption = (
            "XGBoost on held-out chromosomes, with and without the group, on the same pairs. An interval "
            f"that crosses 0 is within noise. {INTERVALS}"
        )
        cells = listed([cell_title(study, cell) for cell in table["Cell line"].unique()])
        yield Chart("added", f"What each group adds to {core}: XGBoost, {cells}", figure, table, caption, wide=True)


PAGE = Page("/assays", "Assays", [selection, added], protocol="strict")
