"""The tables and figures of Vanhaeren et al. 2020, redone on this study."""

from collections.abc import Iterator

import pandas as pd

from ...core.analyses.balanced import published
from ...core.analyses.balanced.fits import Fit
from ...core.features.subsets import STANDARD
from ...core.learning.algorithms.networks import DeepNetwork, DropoutNetwork
from ...core.learning.algorithms.registry import MAIN_ALGORITHM
from ..blocks import Block, Table, Text
from ..view import Page, View, link, stored
from ..wording import METRIC_LABELS, MODEL_LABELS
from .fit_settings import subject

_FIGURES = {
    "Figure 1": ("Loops and tracks at a locus", link("/browser", protocol="paper")),
    "Figure 3": ("The ten most important bins", link("/importance", protocol="paper", top=10) + "#top-bins"),
    "Figures 4 and 5": ("Importance by position, for each cell line", link("/importance", protocol="paper")),
    "Figure 6": (
        "The same without CTCF and RAD21",
        link("/importance", protocol="paper", subset="transcription", top=10),
    ),
    "Figure 7": ("Accuracy by subset and algorithm", link("/models", protocol="paper") + "#subsets-1"),
    "Figure 8": ("Transfer between cell lines", link("/transfer", protocol="paper")),
}


def _by_cell(values: dict[str, float]) -> str:
    return ", ".join(f"{value:.3f} in {cell}" for cell, value in values.items())


def introduction(view: View) -> Iterator[Block]:
    """The paper's headline beside this study's, and links to its figures."""
    fits = stored({cell: Fit(cell, protocol="paper") for cell in view.study.modelled_cells}, view.peek)
    row, column = published.ALGORITHMS.index(MAIN_ALGORITHM), published.METRICS.index("accuracy")
    theirs = {cell: table.rows[row][column] for (cell, subset), table in published.TABLES.items() if subset == "all"}
    words = f"{published.SOURCE} published an XGBoost accuracy of {_by_cell(theirs)}."
    if fits:
        ours = {cell: result.summary["accuracy"] for cell, result in fits.items()}
        words += f" Their protocol (a random split, and each bin by itself) on this study gives {_by_cell(ours)}."
    yield Text(words, "lead")
    yield Text(
        "This page always uses their protocol: all 1,500 bins and one random 80/20 split. The data differ. They "
        "counted reads of 23 tracks over 3,290 (K562) and 5,486 (GM12878) ENCODE loops, and do not say where they "
        "measured L from; here anchors are snapped to the sites, which alone can lower accuracy a great deal. "
        f"{view.study.spec.description}",
        link=("See the anchor-offset check.", "/trust#anchor-offset"),
    )
    figures = pd.DataFrame([(name, what) for name, (what, _) in _FIGURES.items()], columns=["In the paper", "Shows"])
    yield Table("figures", "Their figures, on this study", figures, link=lambda row: _FIGURES[row["In the paper"]][1])


def _table(view: View, cell: str, subset: str) -> Table:
    theirs = None if view.study.spec.simulated else published.TABLES.get((cell.upper(), subset))
    rows = []
    for place, algorithm in enumerate(published.ALGORITHMS):
        result = view.get(Fit(cell, STANDARD[subset], algorithm, "paper"))
        row: dict[str, object] = {"Algorithm": MODEL_LABELS[algorithm]}
        for column, metric in enumerate(published.METRICS):
            label = METRIC_LABELS[metric]
            row[f"{label}, this study"] = (
                result.summary[metric if metric == "accuracy" else f"macro_{metric}"] if result else None
            )
            if theirs:
                row[f"{label}, published"] = theirs.rows[place][column]
        rows.append(row)
    source = f"Published: Table {theirs.number} of {published.SOURCE}, on their data. " if theirs else ""
    return Table(
        f"{subset}-{view.study.cells.index(cell) + 1}",
        f"The paper's protocol: {subject(view, cell, tracks=view.label(subset))}",
        pd.DataFrame(rows),
        f"{source}Precision, recall and F1 are means over both classes here, as theirs appear to be; other pages "
        "give those of the loop class.",
        link=lambda row: link("/models", cell=cell, subset=subset, protocol="paper"),
    )


def tables(view: View) -> Iterator[Block]:
    """The paper's four tables beside this study's."""
    for subset in ("all", "transcription"):
        yield from (
            _table(view, cell, subset)
            for cell in view.study.modelled_cells
            if STANDARD[subset].tracks_in(view.study, cell)
        )


def dropout(view: View) -> Iterator[Block]:
    """The paper's network with dropout, on the cell line that it was tried on, or else on the first."""
    tried = [cell for cell in view.mapped_cells if cell.upper() in published.DROPOUT_ACCURACY]
    cell = (tried or view.mapped_cells)[0]
    with_dropout = view.get(Fit(cell, algorithm=DropoutNetwork.name, protocol="paper"))
    without = view.peek(Fit(cell, algorithm=DeepNetwork.name, protocol="paper"))
    row: dict[str, float | None] = {}
    shown = {}
    for column, result in (("with dropout", with_dropout), ("without dropout", without)):
        label = f"Accuracy {column}, this study"
        row[label] = result.summary["accuracy"] if result else None
        shown[label] = f"{row[label]:.3f}" if result else "not built"
    if tried and not view.study.spec.simulated:
        label = "Accuracy with dropout, published"
        row[label] = published.DROPOUT_ACCURACY[cell.upper()]
        shown[label] = f"{row[label]:.2f}"
    theirs = ", ".join(f"{accuracy:.2f} in {name}" for name, accuracy in published.DROPOUT_ACCURACY.items())
    yield Table(
        "dropout",
        f"The paper's network with dropout: {subject(view, cell, tracks=view.label('all'))}",
        pd.DataFrame([row]),
        "The paper's layers have 120, 30 and 10 units. In training, a fifth of the first two are silenced at random. "
        f"{published.SOURCE} published an accuracy of {theirs}, on their data. A default build leaves it out.",
        shown=pd.DataFrame([shown]),
    )


PAGE = Page("/paper", "The paper", [introduction, tables, dropout])
