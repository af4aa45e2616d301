"""A picture of the study, what it found, and where to go next."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import importance_task
from ...core.analyses.balanced.profiles import AT_ANCHORS, Profile
from ...core.analyses.balanced.selection import Selection
from ...core.analyses.prediction.calls import CallRule
from ...core.analyses.prediction.quality import Quality
from ...core.analyses.prediction.tasks import can_predict, default_prediction
from ...core.errors import InputError
from ...core.features.subsets import ALL, ARCHITECTURAL, STANDARD
from ...core.genome.windows import BINS
from ...core.learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM
from ...core.learning.evaluation import difference
from ...core.pairs.candidates import Candidates
from ...core.pairs.sample import Sample
from ...core.pairs.sites import Sites, has_peak_sites, has_sites
from ..blocks import Block, Chart, Controls, More, Table, Text
from ..figures.charts import Marks, dots
from ..figures.theme import cell_colours
from ..figures.window_drawing import window_drawing, window_parts
from ..view import PAGE as PAGE_PATH
from ..view import RESULTS, STUDY, Page, View, joined, link, stored
from ..wording import MODEL_LABELS, TESTED_ON, cell_title, counted, listed
from .assays import FEW
from .browser import drawing, state
from .measures import INTERVALS, NAME, measure, subset_columns
from .model_names import model_words
from .precision import confidence_of, motif_advice, tier_table
from .protocol import pick_protocol
from .questions import is_of_sequence_alone, questions

_PICTURED_TRACKS = 4
_FIRST_COLUMN = "What was found"


def _predicted_in_words(view: View) -> str:
    """For a study without loop calls. It is empty until a prediction is stored."""
    study, counts, peaks, rule = view.study, [], set[str](), None
    for cell in (cell for cell in study.cells if can_predict(study, cell)):
        task = default_prediction(study, cell)
        result = view.peek(task)
        if result:
            rule = CallRule.asked(confidence_of(view, task, result))
            counts.append(f"{counted(rule.calls(result.scores).sum(), 'loop')} in {cell}")
            peaks.update(task.model.tracks)
    if not counts:
        return ""
    return (
        f"From {listed(sorted(peaks))} peaks, the shipped model predicts {listed(counts)}, {rule}. The study has no "
        "observed loops to check them against."
    )


def opening(view: View) -> Iterator[Block]:
    """The study in a sentence."""
    study = view.study
    predicted = "" if study.mapped_cells else _predicted_in_words(view)
    if predicted:
        yield Text(predicted, "lead")
        return
    candidates = [view.peek(Candidates(cell)) for cell in study.mapped_cells]
    counts = [pairs.report.kept for pairs in candidates if pairs and pairs.report]
    loops = f"{sum(counts):,} loops in " if counts and len(counts) == len(candidates) else ""
    samples = [f"{loops}{listed(study.mapped_cells)}"] if study.mapped_cells else []
    unmapped = [cell for cell in study.cells if cell not in study.mapped_cells]
    if unmapped:
        samples.append(f"{listed(unmapped)} without observed loops")
    most = max(len(study.tracks(cell)) for cell in study.cells)
    bound = "up to " if len(study.cells) > 1 else ""
    each = " a cell line" if len(study.cells) > 1 else ""
    tracks = f"with {bound}{counted(most, 'track')}{each}" if most else "called from read pairs"
    yield Text(f"The study has {', and '.join(samples)}, {tracks}.", "lead")


def _pictured_tracks(view: View, cell: str) -> list[str]:
    """Two of CTCF and cohesin, then one of each other group. Other factors bind sparsely, so they come last."""
    study = view.study
    architectural = ARCHITECTURAL.tracks_in(study, cell)
    first_of_group: dict[str, str] = {}
    for track in sorted(study.tracks(cell), key=lambda track: study.group(track) == "tf"):
        if track not in architectural:
            first_of_group.setdefault(study.group(track), track)
    return [*architectural[:2], *first_of_group.values()][:_PICTURED_TRACKS]


def picture(view: View) -> Iterator[Block]:
    """The locus on which the Browser opens, with a few tracks."""
    study = view.study
    if is_of_sequence_alone(study):
        return
    cell = (study.mapped_cells or [cell for cell in study.cells if can_predict(study, cell)] or study.cells)[0]
    predicted = "A predicted one comes from a model that was not trained on this chromosome."
    if not study.mapped_cells:
        predicted = "These are predictions, not measurements."
    elif cell not in study.modelled_cells:
        predicted = "These were called from read pairs."
    # The picture ignores this page's address, and leaves it to the Browser to ask for what is not built.
    server_state = {name: view.text(name) for name in (PAGE_PATH, STUDY, RESULTS)}
    chosen = {"cell": cell, "tracks": joined(_pictured_tracks(view, cell))}
    browsing = replace(view, parameters=server_state | chosen, read={}, missing=[])
    locus = state.locus(browsing)
    for block in drawing.tracks(browsing):
        if isinstance(block, Chart) and block.name == "locus":
            yield replace(
                block,
                name="picture",
                figure=block.figure | {"config": {"staticPlot": True}},
                caption=f"An arc joins the two anchors of a loop. {predicted}",
            )
            yield Text("", link=("Open this locus in the Browser", link("/browser", cell=cell, locus=locus)))
        elif isinstance(block, Text) and block.kind == "warning":
            yield block


def window(view: View) -> Iterator[Block]:
    """What the models are given, where there are loops to train them on."""
    if not view.study.modelled_cells:
        return
    caption = (
        f"A drawing, not data. For a pair of anchors L apart, each track is cut into {BINS:,} bins, from L before the "
        "left anchor to L after the right one. Loops of any length then line up. Models learn from these bins which "
        "pairs loop, and Importance shows which bins they used."
    )
    yield Chart("window", "The 3L window: what a model sees of a pair", window_drawing(), window_parts(), caption)


def holdings(view: View) -> Iterator[Block]:
    """Counts of tracks, sites and loops."""
    study, rows = view.study, []
    for cell in study.cells:
        sites, pairs = (view.get(Sites(cell)), view.get(Candidates(cell))) if has_sites(study, cell) else (None, None)
        sample = view.get(Sample(cell)) if cell in study.modelled_cells else None
        rows.append(
            {
                "Cell line": cell,
                "Tracks": len(study.tracks(cell)),
                "Sites": len(sites.sites) if sites else None,
                "Candidate pairs": len(pairs.pairs) if pairs else None,
                "Loops on two sites": pairs.report.kept if pairs and pairs.report else None,
                "Chromosomes with loop calls": len(pairs.chromosomes()) if pairs and pairs.report else None,
                "Loops in the balanced sample": sample.report.kept if sample else None,
            }
        )
    table = pd.DataFrame(rows, dtype=object)
    if not study.mapped_cells:
        table = table[["Cell line", "Tracks", "Sites", "Candidate pairs"]]
    yield Table(
        "study",
        "What the study holds",
        table,
        study.spec.description,
        link=lambda row: link("/browser", cell=row["Cell line"]),
    )


class _Finding(NamedTuple):
    """A row of the findings. `answer` gives None for a cell line to which it does not apply, or while it is unbuilt."""

    words: str
    path: str
    answer: Callable[[View, str], str | None]


def _main_accuracy(view: View, cell: str) -> str | None:
    fit = view.get(Fit(cell, protocol=view.protocol))
    return f"{fit.summary['accuracy']:.3f}" if fit else None


def _baseline(view: View, cell: str) -> str | None:
    baseline = view.peek(Baseline(cell, "strength", view.protocol)) if has_peak_sites(view.study, cell) else None
    return f"{baseline.summary['accuracy']:.3f}" if baseline else None


def _best_algorithm(view: View, cell: str) -> str | None:
    fits = stored({name: Fit(cell, ALL, name, view.protocol) for name in ALGORITHMS}, view.peek)
    if not fits:
        return None
    accuracies = {name: fit.summary["accuracy"] for name, fit in fits.items()}
    highest = max(accuracies.values())
    best = listed([MODEL_LABELS[name] for name, accuracy in accuracies.items() if accuracy == highest])
    among = "the only one run" if len(fits) == 1 else f"best of {len(fits)} run"
    return f"{best}, {highest:.3f} ({among})"


def _profile(view: View, cell: str) -> Profile | None:
    importance = view.peek(importance_task(cell, ALL, MAIN_ALGORITHM, view.protocol))
    return Profile.of(view.study, cell, ALL, importance) if importance else None


def _top_tracks(view: View, cell: str) -> str | None:
    profile = _profile(view, cell)
    if not profile:
        return None
    return ", ".join(f"{track} {share:.0%}" for track, share in profile.by_track().nlargest(FEW).items())


def _at_anchors(view: View, cell: str) -> str | None:
    profile = _profile(view, cell)
    return f"{profile.by_zone()[AT_ANCHORS]:.0%}" if profile else None


def _added_by_other_tracks(view: View, cell: str) -> str | None:
    tracks = ARCHITECTURAL.tracks_in(view.study, cell)
    if not 0 < len(tracks) < len(view.study.tracks(cell)):
        return None
    whole, alone = (view.peek(Fit(cell, subset, protocol=view.protocol)) for subset in (ALL, ARCHITECTURAL))
    return f"{difference(whole, alone, 'accuracy')}" if whole and alone else None


def _best_assays(view: View, cell: str) -> str | None:
    selection = view.peek(Selection(cell))
    if not selection:
        return None
    first = selection.steps.head(FEW)
    return f"{listed(first['track'].tolist())}: {first['accuracy'].iloc[-1]:.3f}"


def _precision(view: View, cell: str) -> str | None:
    quality = view.peek(Quality(default_prediction(view.study, cell))) if has_peak_sites(view.study, cell) else None
    if not quality:
        return None
    precision = quality.average_precisions()
    return f"{precision['score']:.2f} (Xi & Beer formula: {precision['formula']:.2f})"


def _findings(view: View) -> list[_Finding]:
    main, core = MODEL_LABELS[MAIN_ALGORITHM], view.label(ARCHITECTURAL.name)
    return [
        _Finding(f"Accuracy of {main}, with all tracks", "/models", _main_accuracy),
        _Finding("Accuracy from anchor strength and distance alone", "/models", _baseline),
        _Finding("The most accurate algorithm", "/models", _best_algorithm),
        _Finding(f"Tracks that matter most to {main}", "/importance", _top_tracks),
        _Finding("Share of the importance at the anchors", "/importance", _at_anchors),
        _Finding(f"Accuracy that all other tracks add to {core}", "/compare", _added_by_other_tracks),
        _Finding("The best few assays, and their accuracy*", "/assays", _best_assays),
        _Finding("Average precision among all candidate pairs*", "/predictions", _precision),
    ]


def _tier_link(cell: str, row: Mapping[str, Any]) -> str:
    return link("/predictions", cell=cell, confidence=row["Confidence"])


def _predictions(view: View) -> Iterator[Block]:
    """What stands in for the findings in a study without loop calls."""
    tables: list[Block] = []
    notes: list[Block] = []
    for number, cell in enumerate(view.study.cells, 1):
        try:
            task = default_prediction(view.study, cell)
        except InputError as error:
            notes.append(Text(str(error), "warning"))
            continue
        result = view.get(task)
        confidence = confidence_of(view, task, result) if result else None
        if result and confidence:
            table = tier_table(
                confidence, result.scores["score"].to_numpy(), f"{cell} by the {model_words(task.model)}"
            )
            tables.append(replace(table, name=f"tiers-{number}", link=partial(_tier_link, cell)))
            notes += motif_advice(confidence)
    yield from (*dict.fromkeys(notes), *tables)
    if len(tables) > 1:
        words = (
            "These counts also follow each sample's tracks and sequencing depth, so a lower one shows no loss of loops."
        )
        yield Text(words, "finding", ("Compare the samples on equal terms.", "/differences"))
    words = (
        "Importance, Models, Compare subsets, Assays, Transfer and the checks learn from loop calls, so they are off."
    )
    yield Text(words, link=("Add a loop file on the Data page.", "/data"))


def findings(view: View) -> Iterator[Block]:
    """The stored answers, with a column for each cell line that has loops."""
    cells = view.study.modelled_cells
    if is_of_sequence_alone(view.study):
        words = "This study has no loop calls, and no CTCF or RAD21 peaks to predict loops from."
        yield Text(words, "finding", ("See what in the DNA explains its peaks.", "/sequence"))
        return
    if not view.study.mapped_cells:
        yield from _predictions(view)
        return
    if not cells:
        words = "Models learn loops from tracks, such as CTCF or RAD21 peaks, so without tracks they are off."
        yield Text(words, link=("Add tracks on the Data page.", "/data"))
        return
    yield Controls([More([pick_protocol(view)])])
    rows, paths = [], {}
    for finding in _findings(view):
        answers = [finding.answer(view, cell) for cell in cells]
        if any(answers):
            rows.append([finding.words, *(answer or "–" for answer in answers)])
            paths[finding.words] = finding.path
    if rows:
        yield Table(
            "findings",
            f"Main findings, tested {TESTED_ON[view.protocol]}",
            pd.DataFrame(rows, columns=[_FIRST_COLUMN, *(cell_title(view.study, cell) for cell in cells)]),
            "Accuracy is for telling loops from as many undetected pairs, so guessing gives 0.5. A dash is a result "
            "that is not built or does not apply. Rows marked * are always tested on held-out chromosomes.",
            link=lambda row: paths[row[_FIRST_COLUMN]],
        )


def summary(view: View) -> Iterator[Block]:
    """XGBoost's accuracy on each standard subset."""
    rows = []
    for (name, subset), cell in product(STANDARD.items(), view.study.modelled_cells):
        result = view.peek(Fit(cell, subset, protocol=view.protocol)) if subset.tracks_in(view.study, cell) else None
        if result:
            rows.append({**subset_columns(view, name), "Cell line": cell, **measure(result.summary)})
    if rows:
        marks = Marks(
            "Cell line",
            cell_colours(view.study.cells),
            lambda row: link("/models", cell=row["Cell line"], subset=row[NAME]),
        )
        table = pd.DataFrame(rows)
        yield Chart(
            "accuracy",
            f"XGBoost by subset of tracks, {TESTED_ON[view.protocol]}",
            dots(table, "Subset", "Accuracy", marks, 0.5),
            table,
            f"Guessing gives 0.5. {INTERVALS}",
        )


PAGE = Page("/", "Overview", [opening, picture, findings, window, summary, questions, holdings], needs_loops=False)
