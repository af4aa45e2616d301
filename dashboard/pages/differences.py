"""Which loops differ between two cell lines, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from ...core.analyses.differences.reasons import TELLING_RATIO, UNEXPLAINED, anchor_signals
from ...core.analyses.differences.tasks import Differences, loops_at, shared_once
from ...core.errors import InputError
from ...core.features.site_signal import SiteSignal
from ...core.features.subsets import ALL, ARCHITECTURAL
from ...core.genome.locus import Locus, parse_locus
from ...core.genome.loop_genes import with_genes
from ...core.pairs.coverage import name_some
from ...core.pairs.sites import others_with_sites, require_peak_sites
from ...core.study.inputs.annotations import GENES
from ..blocks import Block, Button, Chart, Controls, Field, Table, Text
from ..figures.charts import Marks, bars, matrix
from ..figures.theme import PALE, cell_colours
from ..view import Page, View, link
from ..wording import counted, length, listed
from .lanes import Signals, annotated_figure, drawable
from .model_names import call_parameters, model_words
from .pair_tables import pair_link, pair_table
from .precision import chosen_precision, precision_slider
from .study_data import annotated

_KINDS = {"observed": "Observed", "predicted": "Predicted"}
_BOTH, _WHY = "In both", "What the other cell line has there"


def _cells(view: View) -> tuple[str, str]:
    cell = view.choice("cell", view.study.cells)
    require_peak_sites(view.study, cell, "Comparing cell lines")
    others = others_with_sites(view.study, cell)
    if not others:
        raise InputError("This page needs a second cell line with a peak file of sites. Add one on the Data page.")
    return cell, view.choice("other", others)


def _kinds(view: View) -> dict[str, str]:
    mapped = set(_cells(view)) <= set(view.study.mapped_cells)
    return {kind: label for kind, label in _KINDS.items() if mapped or kind == "predicted"}


@dataclass(frozen=True)
class _Shown:
    task: Differences
    locus: Locus | None
    loops: pd.DataFrame  # each shared one once
    uncompared: list[str]

    @classmethod
    def of(cls, view: View, asking: bool = False) -> "_Shown | None":
        task = Differences.between(view.study, *_cells(view), view.choice("loops", _kinds(view)) == "predicted")
        result = view.get(task) if asking else view.peek(task)
        if not result:
            return None
        typed = view.text("locus")
        locus = parse_locus(typed, view.study.assembly, annotated(view, GENES)) if typed else None
        pairs = locus.touched_by(result.pairs) if locus else result.pairs
        loops = shared_once(loops_at(pairs, chosen_precision(view)), task.cells[0], view.study.assembly)
        return cls(task, locus, loops, result.uncompared or [])

    @property
    def kind(self) -> str:
        return "predicted" if self.task.predicted else "observed"

    @property
    def differing(self) -> pd.DataFrame:
        return self.loops[~self.loops["shared"]]

    @property
    def shared(self) -> pd.DataFrame:
        return self.loops[self.loops["shared"]]

    def selected(self, view: View) -> pd.Series | None:
        """The loop that was clicked, or else the one with an anchor nearest to the middle, where a typed gene lies."""
        rows = self.differing
        if not self.locus or rows.empty:
            return None
        clicked = np.array([_name(*ends) == view.text("loop") for ends in _ends(rows)])
        if clicked.any():
            return rows.iloc[clicked.argmax()]
        middle = (self.locus.start + self.locus.end) // 2
        return rows.iloc[(rows[["left", "right"]] - middle).abs().min(axis=1).argmin()]


def _ends(loops: pd.DataFrame) -> Iterator[tuple[str, int, int]]:
    return zip(*(loops[column].tolist() for column in ("chrom", "left", "right")), strict=True)


def _name(chrom: str, left: int, right: int) -> str:
    return f"{chrom}:{left + 1}-{right + 1}"


def controls(view: View) -> Iterator[Block]:
    """The place, the two cell lines, and the kind of loops."""
    items: list[Any] = [
        Field("Around a gene or locus", "locus", view.text("locus"), "such as MYC"),
        html.Datalist(id="locus-suggestions"),
        view.pick("Cell line", "cell", view.study.cells),
    ]
    try:
        kinds = view.pick("Loops", "loops", _kinds(view))
    except InputError:
        yield Controls(items)
        raise
    items += [view.pick("Against", "other", others_with_sites(view.study, _cells(view)[0])), kinds]
    if kinds.value == "predicted":
        items.append(precision_slider(view))
    if view.text("locus"):
        items.append(Button("Everywhere", link(locus=None, loop=None)))
    yield Controls(items)


def _caveat(view: View, shown: _Shown) -> str:
    if not shown.task.predicted:
        return (
            "A loop is in both if any loop file of the other line has it, even off its sites. Loop assays miss many "
            "loops, so one that differs on sites about as good may be in both."
        )
    model = shown.task.predictions(view.study)[0].model
    return (
        f"Predictions of one model for both, trained on {listed(list(model.cells))} with "
        f"{listed(list(model.tracks))}. A score just under the threshold counts as lost."
    )


def _settings(view: View, shown: _Shown) -> str:
    """The end of a title."""
    if not shown.task.predicted:
        return ""
    model = shown.task.predictions(view.study)[0].model
    return f", by the {model_words(model)} at a precision of {chosen_precision(view):.2f}"


def _reasons(view: View, shown: _Shown) -> Chart:
    kinds = ("Only in " + shown.loops["cell"].cat.categories).tolist()
    kind = pd.Categorical.from_codes(np.where(shown.loops["shared"], -1, shown.loops["cell"].cat.codes), kinds)
    counts = shown.loops.groupby([kind.add_categories(_BOTH).fillna(_BOTH), "reason"], observed=False).size()
    table = counts.rename_axis(["Loops", _WHY]).reset_index(name="Count").astype({"Loops": str, _WHY: str})
    table["Share of the loops"] = table["Count"] / table.groupby("Loops")["Count"].transform("sum")
    colours = {f"Only in {cell}": colour for cell, colour in cell_colours(view.study.cells).items()} | {_BOTH: PALE}
    caption = (
        f"An anchor is weaker, or the way blocked, where the Xi & Beer formula scores the other cell line's sites at "
        f"least {TELLING_RATIO} times lower; its largest term names the reason. Loops in both show how often that "
        f"happens without a loop being lost. {_caveat(view, shown)}"
    )
    title = f"Why {shown.kind} loops differ between {' and '.join(shown.task.cells)}{_settings(view, shown)}"
    figure = bars(table.dropna(), _WHY, "Share of the loops", Marks("Loops", colours))
    return Chart("reasons", title, figure, table, caption, wide=True)


def _locus(view: View, shown: _Shown, locus: Locus) -> Iterator[Block]:
    cells, colours = _cells(view), cell_colours(view.study.cells)
    figure = annotated_figure(view, locus)
    signals = Signals(view, locus, cells, ARCHITECTURAL.tracks_in(view.study, *cells))
    for cell in cells:
        figure.heading(cell)
        base = figure.arc_lane(f"{_KINDS[shown.kind]} loops")
        for shared, name, colour in ((True, _BOTH, PALE), (False, f"Only in {cell}", colours[cell])):
            loops = shown.shared if shared else shown.differing[shown.differing["cell"] == cell]
            rows, name = drawable(loops, name)
            links = ["" if shared else link(loop=_name(*ends)) for ends in _ends(rows)]
            hover = [length(right - left) for _, left, right in _ends(rows)]
            figure.arcs(rows.assign(link=links, hover=hover), base, name, colour, 1.2 if shared else 1.8)
        signals.draw(figure, cell)
    if shown.task.predicted:
        model = model_words(shown.task.predictions(view.study)[0].model)
        figure.note(f"Predicted by the {model}, aiming for a precision of {chosen_precision(view):.0%}")
    loop = shown.selected(view)
    if loop is not None:
        for anchor in loop[["left", "right"]]:
            figure.highlight(anchor, anchor + 1)

    def numbers() -> pd.DataFrame:
        lines = np.where(shown.loops["shared"], " and ".join(shown.task.cells), shown.loops["cell"])
        arcs = pair_table(shown.loops, **{"Cell line": lines, _BOTH: shown.loops["shared"]})
        return pd.concat([arcs, *signals.tables()], ignore_index=True).convert_dtypes()

    caption = f"Click a coloured arc for its anchors, which are then marked in yellow. {_caveat(view, shown)}"
    title = f"{_KINDS[shown.kind]} loops of {' and '.join(cells)} in {locus}{_settings(view, shown)}"
    yield Chart(
        "locus", title, figure.finish(wheel_zooms=False), numbers, caption, wide=True, for_width=figure.for_width
    )
    yield from signals.warnings()


def summary(view: View) -> Iterator[Block]:
    """How many loops differ, and why; or the loops of a locus."""
    shown = _Shown.of(view, asking=True)
    if not shown:
        return
    (cell, other), differing = _cells(view), shown.differing
    only, explained = differing["cell"].value_counts(), (differing["reason"] != UNEXPLAINED).sum()
    words = (
        f"{f'In {shown.locus}' if shown.locus else 'Over the genome'}, {cell} has "
        f"{counted(only.get(cell, 0), f'{shown.kind} loop')} that {other} lacks and {len(shown.shared):,} that it "
        f"has too; {only.get(other, 0):,} of {other}'s are not in {cell}."
    )
    if len(differing):
        words += f" For {explained:,} of these {len(differing):,}, the other line lacks a site or has worse ones."
    yield Text(words, "lead")
    if shown.uncompared:
        yield Text(f"Left out, as only one of the two has loops called there: {name_some(shown.uncompared)}.")
    if shown.locus:
        yield from _locus(view, shown, shown.locus)
    elif len(shown.loops):
        yield _reasons(view, shown)


def table(view: View) -> Iterator[Block]:
    """The loops that only one line has."""
    shown = _Shown.of(view)
    if not shown or shown.differing.empty:
        return
    rows = shown.differing
    scores = {"Score": rows["score"], "Other's score": rows["other_score"]} if shown.task.predicted else {}
    columns = {"Only in": rows["cell"].astype(str), _WHY: rows["reason"].astype(str), **scores}
    data = pair_table(with_genes(rows, annotated(view, GENES), view.study.assembly), **columns)

    def address(row: Mapping[str, Any]) -> str:
        if shown.locus:
            return link(loop=f"{row['Chromosome']}:{row['Left anchor']}-{row['Right anchor']}") + "#anchors"
        return pair_link(row, "")

    where = f" in {shown.locus}" if shown.locus else ""
    title = f"{_KINDS[shown.kind]} loops in only one of {' and '.join(shown.task.cells)}{where}{_settings(view, shown)}"
    caption = "Click a row for its anchors. Positions are 1-based; genes start within 5 kb of the anchor."
    yield Table("differing", title, data, caption, link=address, long=True)


def _scoring(view: View, shown: _Shown, loop: pd.Series) -> dict[str, Any]:
    """What makes the browser show the model and the calls of this page."""
    if not shown.task.predicted:
        return {}
    calls = loops_at(view.need(shown.task).pairs, chosen_precision(view))
    return call_parameters(view.study, shown.task.predictions(view.study)[0].model, calls)[loop["chrom"]]


def anchors(view: View) -> Iterator[Block]:
    """One such loop's anchors in both lines."""
    shown = _Shown.of(view)
    loop = shown.selected(view) if shown else None
    if not shown or loop is None:
        return
    cell, other = loop["cell"], shown.task.other(loop["cell"])
    place = f"{loop['chrom']}:{loop['left'] + 1:,}-{loop['right'] + 1:,}"
    in_browser = pair_link(pair_table(loop.to_frame().T).iloc[0], cell=cell, stack=other, **_scoring(view, shown, loop))
    yield Text(
        f"The loop {place} is {shown.kind} in {cell} only. There {other} has {loop['reason'].lower()}.",
        "finding",
        ("See both in the browser.", in_browser),
    )
    tracks = ALL.tracks_in(view.study, cell, other)
    scales = [view.get(SiteSignal(line, track)) for line in (cell, other) for track in tracks]
    if not tracks or not all(scales):
        return
    signal = anchor_signals(view.study, loop, other, tracks, view.need)
    signal.columns = [f"{side.capitalize()}: {line}" for side, line in signal.columns]
    caption = (
        "Signal within 100 bp of each anchor, as a percentile of that cell line's sites with any signal; 0 is none. "
        "These are differences that go with the loop, not proven causes."
    )
    figure = matrix(signal.rename_axis(columns="Percentile of the signal at each anchor"), ".0f", lowest=0)
    title = f"The anchors of {place} in {cell} and {other}"
    yield Chart("anchors", title, figure, signal.rename_axis("Track").reset_index(), caption, wide=True)


PAGE = Page("/differences", "Differences", [controls, summary, table, anchors], needs_loops=False, protocol="strict")
