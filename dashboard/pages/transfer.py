"""Models trained on one cell line and tested on another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.transfer.fits import HomeFit, Transfer, sources_for
from ...core.errors import InputError
from ...core.features.subsets import ALL, Subset
from ...core.learning.algorithms.registry import ALGORITHMS
from ...core.learning.evaluation import Classification, difference
from ...core.pairs.sites import require_peak_sites
from ..blocks import Block, Chart, Controls, More, Text
from ..figures.charts import Marks, dots, matrix
from ..figures.theme import GREY, cell_colours
from ..view import Page, View, link
from ..wording import METRIC_WORDS, MODEL_LABELS, TESTED_ON, counted
from .fit_settings import subject
from .measures import COMPARABLE, INTERVALS, measure, subset_columns
from .protocol import pick_protocol

_HELD_OUT = {
    "strict": "The tested chromosomes are held out in the source cell line too.",
    "paper": "Trained on the source's whole sample, which covers the same loci as the test.",
}


def _routes(view: View) -> dict[str, tuple[str, ...]]:
    """What a model for the chosen cell line can be trained on, by name."""
    require_peak_sites(view.study, view.cell, "Transfer")
    routes = {" + ".join(sources): sources for sources in sources_for(view.study, view.cell)}
    if not routes:
        raise InputError(
            "Transfer needs a second cell line with loops and a peak file of sites. Add one on the Data page."
        )
    return routes


def _sources(view: View) -> tuple[str, ...]:
    return _routes(view)[view.choice("source", _routes(view))]


def _subsets(view: View) -> dict[str, Subset]:
    subsets = view.subsets(view.cell, *_sources(view))
    if not subsets:
        raise InputError("These cell lines share no track. Give the same assay the same name in both.")
    return subsets


def controls(view: View) -> Iterator[Block]:
    """The two cell lines, the algorithm and the metric."""
    tested = view.pick("Tested in", "cell", view.mapped_cells)
    try:
        source = view.pick("Trained on", "source", list(_routes(view)))
    except InputError:
        yield Controls([tested])
        raise
    metric = view.pick("Metric", "metric", COMPARABLE)
    yield Controls([tested, source, view.pick_algorithm(), metric, More([pick_protocol(view)])])


def _route(view: View) -> str:
    tested = subject(view, view.cell, tracks="shared tracks", protocol=view.protocol)
    return f"trained on {' + '.join(_sources(view))} and tested in {tested}"


def _verdict(view: View, transferred: Classification, home: Classification | None, metric: str) -> Text:
    shared = counted(len(ALL.tracks_in(view.study, view.cell, *_sources(view))), "shared track")
    words = (
        f"Trained on the {shared} of {' + '.join(_sources(view))}, {MODEL_LABELS[view.algorithm()]} reaches an "
        f"{METRIC_WORDS[metric]} of {transferred.summary[metric]:.3f} in {view.cell} {TESTED_ON[view.protocol]}"
    )
    if home:
        words += f", against {home.summary[metric]:.3f} for {view.cell}'s own model on the same tracks"
        if view.protocol == "strict":
            words += f": a change of {difference(transferred, home, metric)}"
    return Text(f"{words}.", "lead")


def _best_subset(view: View, transferred: dict[str, Classification], metric: str) -> Text:
    best = max(transferred, key=lambda name: transferred[name].summary[metric])
    words = (
        f"Of {len(transferred)} subsets, “{view.label(best)}” carries over best, with "
        f"{transferred[best].summary[metric]:.3f}. Guessing gives 0.5"
    )
    baseline = view.peek(Baseline(view.cell, "strength", view.protocol))
    if baseline:
        words += f", and {view.cell}'s own anchor strength and distance {baseline.summary[metric]:.3f}"
    genome_wide = link("/predictions", cell=view.cell, source=_sources(view)[0])
    return Text(f"{words}.", "finding", ("And among all candidate pairs?", genome_wide))


def by_subset(view: View) -> Iterator[Block]:
    """The transferred model beside the cell line's own, on each subset of the shared tracks."""
    sources, metric, algorithm = _sources(view), view.choice("metric", COMPARABLE), view.algorithm()
    source, transferred, homes = " + ".join(sources), {}, {}
    for name, subset in _subsets(view).items():
        transfer = Transfer(sources, Fit(view.cell, subset, algorithm, view.protocol))
        result, home = view.get_if_standard(subset, transfer), view.get_if_standard(subset, HomeFit(transfer))
        if result:
            transferred[name] = result
        if result and home:
            homes[name] = home
    if ALL.name in transferred:
        yield _verdict(view, transferred[ALL.name], homes.get(ALL.name), metric)
    if len(transferred) > 1:
        yield _best_subset(view, transferred, metric)
    rows = [
        {**subset_columns(view, name), "Trained on": trained_on, **measure(result.summary, metric)}
        for trained_on, results in ((view.cell, homes), (source, transferred))
        for name, result in results.items()
    ]
    if rows:
        table, label = pd.DataFrame(rows), f"{COMPARABLE[metric]} in {view.cell}"
        marks = Marks("Trained on", {source: GREY} | cell_colours(view.study.cells), titled=True)
        figure = dots(table.rename(columns={COMPARABLE[metric]: label}), "Subset", label, marks, 0.5)
        caption = (
            "Every model uses the tracks that the cell lines share, each as percentiles of its own line's sites. "
            f"{_HELD_OUT[view.protocol]} {INTERVALS}"
        )
        title = f"{MODEL_LABELS[algorithm]} {_route(view)}"
        if homes:
            title += f", beside {view.cell}'s own model"
        yield Chart("transfer", title, figure, table, caption, wide=True)


def every_model(view: View) -> Iterator[Block]:
    """Every algorithm on every subset."""
    sources, metric, subsets = _sources(view), view.choice("metric", COMPARABLE), _subsets(view)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for algorithm, (name, subset) in product(ALGORITHMS, subsets.items()):
        result = view.get_if_standard(
            subset, Transfer(sources, Fit(view.cell, subset, algorithm, view.protocol)), algorithm
        )
        if result:
            found[MODEL_LABELS[algorithm]][view.label(name)] = result.summary[metric]
    if found:
        table, names = pd.DataFrame(found), {label: name for name, label in MODEL_LABELS.items()}
        figure = matrix(table, link=lambda subset, label: link(algorithm=names[label]) + "#transfer")
        title = f"{COMPARABLE[metric]} of each model {_route(view)}"
        yield Chart("transfer-matrix", title, figure, table.rename_axis("Subset").reset_index(), wide=True)


def scaling(view: View) -> Iterator[Block]:
    """The transfer with and without the common scale."""
    metric = view.choice("metric", COMPARABLE)
    fit = Fit(view.cell, _subsets(view)["all"], view.algorithm(), view.protocol)
    yield Text("Does it matter that the tracks are turned into percentiles?", "heading")
    raw, scaled = view.get(Transfer(_sources(view), fit, scaled=False)), view.get(Transfer(_sources(view), fit))
    if raw and scaled:
        yield Text(
            f"With the shared tracks in their files' own units, the {METRIC_WORDS[metric]} of "
            f"{MODEL_LABELS[fit.algorithm]} is {raw.summary[metric]:.3f}. "
            f"Percentiles, which sequencing depth cannot change, alter it by {difference(scaled, raw, metric)}.",
            "finding",
        )


PAGE = Page("/transfer", "Transfer", [controls, by_subset, every_model, scaling])
