"""Subsets side by side on the same folds, and new subsets."""

import re
from collections.abc import Iterator

import pandas as pd
from dash import dcc

from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import Importance, importance_task
from ...core.engine.task import AnyTask
from ...core.errors import InputError
from ...core.features.subsets import MAX_NAME, STANDARD, Subset, custom_subset, save_subset
from ...core.genome.windows import ANCHOR_RANGES, BINS, WHOLE, Ranges
from ...core.learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM, TREES
from ...core.learning.evaluation import Classification, difference
from ...core.learning.uncertainty import Difference
from ..blocks import Block, Button, Chart, Choice, Controls, Field, Interactive, Table, Text
from ..figures.charts import HIGH, LOW, Marks, dots
from ..figures.theme import MODEL_COLOURS
from ..figures.window import brush
from ..view import Page, View, link, stored
from ..wording import GROUP_LABELS, METRIC_WORDS, MODEL_LABELS, TESTED_ON, cell_title, group_label, listed
from .measures import COMPARABLE, INTERVALS, NAME, measure, subset_columns
from .study_data import track_colours

_NAMED_ONE_BY_ONE, _LISTED_TRACKS = 3, 5
_LABELS = {name: MODEL_LABELS[name] for name in ALGORITHMS}


def _typed(ranges: Ranges) -> str:
    return ", ".join(f"{start}-{stop - 1}" for start, stop in ranges)


def _ranges(view: View) -> Ranges:
    parts = [
        re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", part)
        for part in view.text("bins").split(",")
        if part.strip()
    ]
    ranges = tuple((int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part)
    if len(ranges) < len(parts) or not all(start < stop <= BINS for start, stop in ranges):
        raise InputError(f"Write bins as ranges from 0 to {BINS - 1}, such as {_typed(ANCHOR_RANGES)}.")
    return ranges or WHOLE


def _compared(view: View) -> list[Subset]:
    """The reference comes first."""
    known = view.subsets(view.cell)
    names = view.many("subsets", known, ["architectural", "all", "tf", "transcription"])
    reference = view.choice("reference", names) if names else None
    return [known[name] for name in sorted(names, key=lambda name: name != reference)]


def _ticked(view: View) -> list[str]:
    tracks = view.study.tracks(view.cell)
    return view.many("ticked", tracks, [track for track in tracks if view.study.group(track) == "architectural"])


def _automatic_name(view: View, tracks: list[str], ranges: Ranges) -> str:
    """After its tracks, with a whole group of more than three under the group's name."""
    study, parts = view.study, []
    for track in tracks:
        members = [other for other in study.tracks(view.cell) if study.group(other) == study.group(track)]
        parts.append(
            group_label(study, track) if len(members) > _NAMED_ONE_BY_ONE and set(members) <= set(tracks) else track
        )
    name = "+".join(dict.fromkeys(parts)) + (f" {_typed(ranges)}" if ranges != WHOLE else "")
    return name if 0 < len(name) <= MAX_NAME else f"Subset {len(view.subsets(view.cell)) + 1}"


def run_new_subset(view: View) -> str:
    """Saves the subset that the form describes, and queues its fits."""
    tracks, ranges = _ticked(view), _ranges(view)
    subset = custom_subset(view.text("name") or _automatic_name(view, tracks, ranges), tracks, ranges)
    algorithms = view.many("algorithms", ALGORITHMS, [MAIN_ALGORITHM])
    if not algorithms:
        raise InputError("Tick at least one algorithm.")
    save_subset(view.study, subset)
    view.session.build(f"Subset {subset.name}", [Fit(view.cell, subset, name, view.protocol) for name in algorithms])
    importances: list[AnyTask] = []
    for name in (name for name in algorithms if name in TREES):
        importances.append(importance_task(view.cell, subset, name, view.protocol))
        importances.append(Importance(view.cell, subset, name, shuffled=True))
    if importances:
        view.session.build(f"Importance of {subset.name}", importances)
    shown = dict.fromkeys([*(compared.name for compared in _compared(view)), subset.name])
    return link(subsets=list(shown), name=None, algorithm=view.algorithm(algorithms)) + "#app"


def controls(view: View) -> Iterator[Block]:
    """The cell line, the algorithm, the metric and the subsets."""
    labels = {name: view.label(name) for name in view.subsets(view.cell)}
    compared = [subset.name for subset in _compared(view)]
    items = [view.pick_cell(), view.pick_algorithm(), view.pick("Metric", "metric", COMPARABLE)]
    if compared:
        items.append(Choice("Reference", "reference", {name: labels[name] for name in compared}, compared[0]))
    yield Controls([*items, Choice("Subsets", "subsets", labels, compared)])


def _table(view: View, results: dict[str, Classification], changes: dict[str, Difference], metric: str) -> Table:
    known, label, rows = view.subsets(view.cell), COMPARABLE[metric], []
    short_lists = []
    for name, result in results.items():
        tracks = known[name].tracks_in(view.study, view.cell)
        about = {"Tracks": ", ".join(tracks), "Bins": _typed(known[name].ranges), label: result.summary[metric]}
        gain = changes.get(name)
        change = {"Difference": gain.value, LOW: gain.low, HIGH: gain.high, "Verdict": gain.verdict} if gain else {}
        short_lists.append(", ".join(tracks) if len(tracks) <= _LISTED_TRACKS else f"{len(tracks)} tracks")
        rows.append(subset_columns(view, name) | about | change)
    data = pd.DataFrame(rows)
    shown = data[["Subset", "Tracks", "Bins", label]].assign(
        Tracks=short_lists,
        Difference=[format(changes.get(name, "reference")) for name in results],
    )
    caption = (
        "Click a subset for its importance profile. Every subset is asked about the same pairs of anchor sites, so "
        "those sites help even a subset without their track."
    )
    algorithm = view.algorithm()
    return Table(
        "subsets",
        f"The subsets, {view.cell}",
        data,
        caption,
        shown=shown,
        link=lambda row: link("/importance", subset=row[NAME], algorithm=algorithm),
    )


def comparison(view: View) -> Iterator[Block]:
    """The subsets' scores, and their paired differences from the reference."""
    metric, algorithm, subsets = view.choice("metric", COMPARABLE), view.algorithm(), _compared(view)
    results = stored({subset.name: Fit(view.cell, subset, algorithm, view.protocol) for subset in subsets}, view.get)
    if len(subsets) < 2:
        yield Text("Tick two or more subsets to compare them.")
    if not results:
        return
    (reference, *others), label = results, COMPARABLE[metric]
    changes = {name: difference(results[name], results[reference], metric) for name in others}
    if others:
        newest = [name for name in others if name not in STANDARD][-1:]  # the one that was just asked about
        told = max(newest or others, key=lambda name: changes[name].value)
        yield Text(
            f"In {cell_title(view.study, view.cell)}, going from “{view.label(reference)}” to “{view.label(told)}” "
            f"changes the {METRIC_WORDS[metric]} by {changes[told]}.",
            "lead",
        )
    marks = Marks("Algorithm", MODEL_COLOURS, lambda row: link("/models", subset=row[NAME]))
    named = {name: subset_columns(view, name) | {"Algorithm": _LABELS[algorithm]} for name in results}
    table = pd.DataFrame(named[name] | measure(result.summary, metric) for name, result in results.items())
    title = f"{_LABELS[algorithm]} {TESTED_ON[view.protocol]}, {view.cell}"
    yield Chart("comparison", title, dots(table, "Subset", label, marks), table, INTERVALS)
    if others:
        change = f"{label} gained over {view.label(reference)}"
        paired = pd.DataFrame(
            named[name] | {change: gain.value, LOW: gain.low, HIGH: gain.high} for name, gain in changes.items()
        )
        caption = "Every subset is tested on the same pairs and folds. An interval that crosses 0 is within noise."
        figure = dots(paired, "Subset", change, marks, 0)
        yield Chart("differences", f"Paired differences: {_LABELS[algorithm]}, {view.cell}", figure, paired, caption)
    yield _table(view, results, changes, metric)


def new_subset(view: View) -> Iterator[Block]:
    """The form for a subset of one's own."""
    if view.session.read_only:
        return
    study, ticked = view.study, _ticked(view)
    tracks = study.tracks(view.cell)
    yield Text("Try your own subset", "heading")
    groups = []
    for group in dict.fromkeys(map(study.group, tracks)):
        members = [track for track in tracks if study.group(track) == group]
        whole = set(members) <= set(ticked)
        after = [track for track in ticked if track not in members] + ([] if whole else members)
        groups.append(
            Button(
                f"{'−' if whole else '+'} {GROUP_LABELS[group]}",
                link(ticked=after),
                hint=f"{'Untick' if whole else 'Tick'} {listed(members)}",
            )
        )
    yield Controls(
        [
            Choice("Tracks", "ticked", {track: track for track in tracks}, ticked, track_colours(view, view.cell)),
            *groups,
        ]
    )
    yield Controls(
        [
            Field("Bins (type, or drag on the strip below)", "bins", view.text("bins"), "the whole window"),
            Button("Whole window", link(bins=None)),
            Button("Anchors only", link(bins=_typed(ANCHOR_RANGES))),
        ]
    )
    strip = brush(_ranges(view), view.text("bins"))
    yield Interactive(
        dcc.Graph(
            id="brush",
            figure=strip,
            config={"displayModeBar": False},
            className="panel wide",
            style={"height": "150px"},
        )
    )
    yield Controls(
        [
            Choice("Algorithms", "algorithms", _LABELS, view.many("algorithms", ALGORITHMS, [MAIN_ALGORITHM])),
            Field("Name", "name", view.text("name"), "named after its tracks"),
            Button("Save and run", action=["run-subset"], primary=True),
        ]
    )
    saved = [name for name, subset in view.subsets(view.cell).items() if subset.tracks]
    if saved:
        yield Controls(
            [Button(f"Delete {name}", action=["delete-subset", name], hint="Its stored results stay") for name in saved]
        )


PAGE = Page("/compare", "Compare subsets", [controls, comparison, new_subset])
