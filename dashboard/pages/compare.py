"""Subsets side by side on the same folds, and new subsets."""

import re
from collections.abc import Iterator

import pandas as pd
from dash import dcc

from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import Importance, importance_task
from ...core.engine.task import AnyTask
from ...core.errors import InputError
from ...core.features.subsets import (
    MAX_NAME,
    STANDARD,
    Subset,
    custom_subset,
    delete_subset,
    save_subset,
    save_under_free_name,
    saved_subsets,
)
from ...core.genome.windows import ANCHOR_RANGES, BINS, WHOLE, Ranges
from ...core.learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM, TREES
from ...core.learning.evaluation import Classification, difference
from ...core.learning.uncertainty import Difference
from ..blocks import Block, Button, Chart, Choice, Controls, Field, Interactive, More, Table, Text
from ..figures.charts import HIGH, LOW, Marks, dots
from ..figures.theme import MODEL_COLOURS
from ..figures.window import brush
from ..view import Page, View, link, stored
from ..wording import GROUP_LABELS, METRIC_WORDS, MODEL_LABELS, TESTED_ON, cell_title, counted, group_label, listed
from .fit_settings import subject
from .measures import COMPARABLE, INTERVALS, NAME, measure, subset_columns
from .protocol import pick_protocol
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
    return name if 0 < len(name) <= MAX_NAME and name not in STANDARD else counted(len(tracks), "track")


def run_new_subset(view: View) -> str:
    """Saves the subset that the form describes, and queues its fits."""
    tracks, ranges = _ticked(view), _ranges(view)
    subset = custom_subset(view.text("name") or _automatic_name(view, tracks, ranges), tracks, ranges)
    algorithms = view.many("algorithms", ALGORITHMS, [MAIN_ALGORITHM])
    if not algorithms:
        raise InputError("Tick at least one algorithm.")
    if view.text("name"):
        save_subset(view.study, subset)
    else:
        subset = save_under_free_name(view.study, subset)
    view.session.build(f"Subset {subset.name}", [Fit(view.cell, subset, name, view.protocol) for name in algorithms])
    importances: list[AnyTask] = []
    for name in (name for name in algorithms if name in TREES):
        importances.append(importance_task(view.cell, subset, name, view.protocol))
        importances.append(Importance(view.cell, subset, name, shuffled=True))
    if importances:
        view.session.build(f"Importance of {subset.name}", importances)
    shown = dict.fromkeys([*(compared.name for compared in _compared(view)), subset.name])
    return link(subsets=list(shown), name=None, algorithm=view.algorithm(algorithms)) + "#app"


def delete_saved_subset(view: View, name: str) -> str | None:
    """Deletes a subset so that it can be restored, and takes it out of the comparison."""
    subset = saved_subsets(view.study).get(name)
    if subset is None:
        return None
    view.session.deleted_subsets[name] = subset
    delete_subset(view.study, name)
    others = [other for other in view.items("subsets") if other != name]
    reference = view.text("reference")
    return link(subsets=others or None, reference=None if reference == name else reference)


def restore_subset(view: View, name: str) -> str | None:
    """Undoes a deletion, and puts the subset back into the comparison."""
    subset = view.session.deleted_subsets.get(name)
    if subset is None:
        return None
    if name in saved_subsets(view.study):
        name = save_under_free_name(view.study, subset).name
    else:
        save_subset(view.study, subset)
    view.session.deleted_subsets.pop(subset.name, None)
    return link(subsets=list(dict.fromkeys([*(compared.name for compared in _compared(view)), name])))


def controls(view: View) -> Iterator[Block]:
    """The cell line, the algorithm, the metric and the subsets."""
    labels = {name: view.label(name) for name in view.subsets(view.cell)}
    compared = [subset.name for subset in _compared(view)]
    items = [view.pick_cell(), view.pick_algorithm(), view.pick("Metric", "metric", COMPARABLE)]
    if compared:
        items.append(Choice("Reference", "reference", {name: labels[name] for name in compared}, compared[0]))
    yield Controls([*items, More([pick_protocol(view)]), Choice("Subsets", "subsets", labels, compared)])


def _subject(view: View) -> str:
    return subject(view, view.cell, _LABELS[view.algorithm()], protocol=view.protocol)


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
    data, reference = pd.DataFrame(rows), _compared(view)[0].name
    shown = data[["Subset", "Tracks", "Bins", label]].assign(
        Tracks=short_lists,
        Difference=["reference" if name == reference else format(changes.get(name, "–")) for name in results],
    )
    caption = (
        "Click a subset for its importance profile. Every subset is asked about the same pairs of anchor sites, so "
        "those sites help even a subset without their track."
    )
    # Only trees have a profile; the others have the test that scrambles a track.
    model = {"algorithm" if view.algorithm() in TREES else "permuted": view.algorithm()}
    return Table(
        "subsets",
        f"The subsets: {_subject(view)}",
        data,
        caption,
        shown=shown,
        link=lambda row: link("/importance", cell=view.cell, subset=row[NAME], **model),
    )


def comparison(view: View) -> Iterator[Block]:
    """The subsets' scores, and their paired differences from the reference."""
    metric, algorithm, subsets = view.choice("metric", COMPARABLE), view.algorithm(), _compared(view)
    results = stored({subset.name: Fit(view.cell, subset, algorithm, view.protocol) for subset in subsets}, view.get)
    if len(subsets) < 2:
        yield Text("Tick two or more subsets to compare them.")
    if not results:
        return
    reference, label = subsets[0].name, COMPARABLE[metric]
    others = [name for name in results if name != reference]
    if reference not in results:
        yield Text(f"The reference, “{view.label(reference)}”, is not built yet, so nothing is compared.", "warning")
        others = []
    changes = {name: difference(results[name], results[reference], metric) for name in others}
    if others:
        newest = [name for name in others if name not in STANDARD][-1:]  # the one that was just asked about
        told = max(newest or others, key=lambda name: changes[name].value)
        yield Text(
            f"In {cell_title(view.study, view.cell)}, going from “{view.label(reference)}” to “{view.label(told)}” "
            f"changes the {METRIC_WORDS[metric]} of {_LABELS[algorithm]} {TESTED_ON[view.protocol]} by "
            f"{changes[told]}.",
            "lead",
        )
    marks = Marks(
        "Algorithm", MODEL_COLOURS, lambda row: link("/models", cell=view.cell, subset=row[NAME], algorithm=algorithm)
    )
    named = {name: subset_columns(view, name) | {"Algorithm": _LABELS[algorithm]} for name in results}
    table = pd.DataFrame(named[name] | measure(result.summary, metric) for name, result in results.items())
    title, caption = f"{label} by subset: {_subject(view)}", f"Tested {TESTED_ON[view.protocol]}. {INTERVALS}"
    yield Chart("comparison", title, dots(table, "Subset", label, marks), table, caption)
    if others:
        change = f"{label} gained over {view.label(reference)}"
        paired = pd.DataFrame(
            named[name] | {change: gain.value, LOW: gain.low, HIGH: gain.high} for name, gain in changes.items()
        )
        caption = "Every subset is tested on the same pairs. An interval that crosses 0 is within noise."
        figure = dots(paired, "Subset", change, marks, 0)
        yield Chart("differences", f"{change}: {_subject(view)}", figure, paired, caption)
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
    for name, subset in list(view.session.deleted_subsets.items()):
        if subset != saved_subsets(study).get(name):
            yield Controls([Button(f"Undo deleting {name}", action=["restore-subset", name])])


PAGE = Page("/compare", "Compare subsets", [controls, comparison, new_subset])
