"""Models trained on one cell line and tested on another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.transfer.fits import Transfer, routes
from ...core.engine.parts import Result
from ...core.errors import InputError
from ...core.features.subsets import Subset
from ...core.learning.algorithms.registry import ALGORITHMS
from ...core.learning.evaluation import difference
from ...core.pairs.sites import require_peak_sites
from ..blocks import Block, Chart, Controls, Text
from ..figures.charts import Marks, dots, matrix
from ..figures.theme import GREY, cell_colours
from ..view import Page, View, link
from ..wording import METRIC_WORDS, MODEL_LABELS
from .shared import INTERVALS, RESAMPLED, measure, subset_columns

_HELD_OUT = {
    "strict": "The tested chromosomes are held out in the source cell line too.",
    "paper": "Trained on the source's whole sample, which covers the same loci as the test.",
}


def _routes(view: View) -> dict[str, tuple[tuple[str, ...], str]]:
    """Those into the chosen cell line."""
    require_peak_sites(view.study, view.cell, "Transfer")
    if not (
        found := {
            " + ".join(sources): (sources, target) for sources, target in routes(view.study) if target == view.cell
        }
    ):
        raise InputError(
            "Transfer needs a second cell line with loops and a peak file of sites. Add one on the Data page."
        )
    return found


def _sources(view: View) -> tuple[str, ...]:
    return _routes(view)[view.choice("source", _routes(view))][0]


def _subsets(view: View) -> dict[str, Subset]:
    if not (subsets := view.subsets(view.cell, *_sources(view))):
        raise InputError("These cell lines share no track. Give the same assay the same name in both.")
    return subsets


def controls(view: View) -> Iterator[Block]:
    tested = view.pick("Tested in", "cell", view.mapped_cells)
    try:
        source = view.pick("Trained on", "source", list(_routes(view)))
    except InputError:
        yield Controls([tested])
        raise
    yield Controls([tested, source, view.pick_algorithm(), view.pick("Metric", "metric", RESAMPLED)])


def _verdict(view: View, homes: dict[str, Result], aways: dict[str, Result], metric: str) -> Iterator[Block]:
    home, away, word = homes["all"], aways["all"], METRIC_WORDS[metric]
    change = f": a change of {difference(away, home, metric)}" if view.protocol == "strict" else ""
    yield Text(
        f"Trained on all tracks of {' + '.join(_sources(view))}, {MODEL_LABELS[view.algorithm()]} reaches an {word} of "
        f"{away['summary'][metric]:.3f} in {view.cell}, against {home['summary'][metric]:.3f} for {view.cell}'s own "
        f"model{change}.",
        "lead",
    )
    best = max(aways, key=lambda name: aways[name]["summary"][metric])
    words = f"“{view.label(best)}” carries over best, with {aways[best]['summary'][metric]:.3f}. Guessing gives 0.5"
    if baseline := view.peek(Baseline(view.cell, "strength", view.protocol)):
        words += f", and {view.cell}'s own anchor strength and distance {baseline['summary'][metric]:.3f}"
    genome_wide = link("/predictions", cell=view.cell, source=_sources(view)[0])
    yield Text(f"{words}.", "finding", ("And among all candidate pairs?", genome_wide))


def by_subset(view: View) -> Iterator[Block]:
    sources, metric, algorithm = _sources(view), view.choice("metric", RESAMPLED), view.algorithm()
    source, homes, aways = " + ".join(sources), dict[str, Result](), dict[str, Result]()
    for name, subset in _subsets(view).items():
        fit = Fit(view.cell, subset, algorithm, view.protocol)
        homes |= {name: result} if (result := view.get_if_standard(subset, fit)) else {}
        aways |= {name: result} if (result := view.get_if_standard(subset, Transfer(sources, fit))) else {}
    if "all" in homes and "all" in aways:
        yield from _verdict(view, homes, aways, metric)
    rows = [
        {**subset_columns(view, name), "Trained on": on, **measure(result, metric)}
        for on, results in ((view.cell, homes), (source, aways))
        for name, result in results.items()
    ]
    if rows:
        table, label = pd.DataFrame(rows), f"{RESAMPLED[metric]} in {view.cell}"
        marks = Marks("Trained on", {source: GREY} | cell_colours(view.study.cells), titled=True)
        figure = dots(table.rename(columns={RESAMPLED[metric]: label}), "Subset", label, marks, 0.5)
        caption = (
            "On the tracks that both have, each as percentiles of its own cell line's sites. "
            f"{_HELD_OUT[view.protocol]} {INTERVALS}"
        )
        title = f"{MODEL_LABELS[algorithm]} trained on {source} and tested in {view.cell}"
        yield Chart("transfer", title, figure, table, caption, wide=True)


def every_model(view: View) -> Iterator[Block]:
    sources, metric, subsets = _sources(view), view.choice("metric", RESAMPLED), _subsets(view)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for algorithm, (name, subset) in product(ALGORITHMS, subsets.items()):
        if result := view.get_if_standard(subset, Transfer(sources, Fit(view.cell, subset, algorithm, view.protocol))):
            found[MODEL_LABELS[algorithm]][view.label(name)] = result["summary"][metric]
    if found:
        table, names = pd.DataFrame(found), {label: name for name, label in MODEL_LABELS.items()}
        figure = matrix(table, link=lambda subset, label: link(algorithm=names[label]) + "#transfer")
        title = f"{RESAMPLED[metric]} of every model: {' + '.join(sources)} → {view.cell}"
        yield Chart("transfer-matrix", title, figure, table.rename_axis("Subset").reset_index(), wide=True)


def scaling(view: View) -> Iterator[Block]:
    metric = view.choice("metric", RESAMPLED)
    fit = Fit(view.cell, _subsets(view)["all"], view.algorithm(), view.protocol)
    yield Text("Does it matter that the tracks are turned into percentiles?", "heading")
    raw, scaled = view.get(Transfer(_sources(view), fit, scaled=False)), view.get(Transfer(_sources(view), fit))
    if raw and scaled:
        yield Text(
            f"With all tracks in their files' own units, the {METRIC_WORDS[metric]} is {raw['summary'][metric]:.3f}. "
            f"Percentiles, which sequencing depth cannot change, alter it by {difference(scaled, raw, metric)}.",
            "finding",
        )


PAGE = Page("/transfer", "Transfer", [controls, by_subset, every_model, scaling])
