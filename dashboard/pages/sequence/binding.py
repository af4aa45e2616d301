"""The sections on binding: how well each model tells a track's peaks from other DNA, and by which k-mers."""

from collections.abc import Iterator

import pandas as pd

from ....core.analyses.sequence import analysis
from ....core.analyses.sequence.binding import MOTIF, BindingFit
from ....core.analyses.sequence.network import NETWORK, BindingNet
from ....core.analyses.sequence.table import SequenceScores
from ....core.analyses.sequence.windows import GENOMIC, NEGATIVES, READ_WIDTH, SHUFFLED, BindingWindows, peak_tracks
from ....core.features.sequence_sets import FEATURE_SETS
from ....core.learning.deep import INSTALL_HINT, has_torch
from ....core.study.inputs.genome import GENOME
from ....core.study.shape_tables import FOLDER_VARIABLE, has_shape_tables, shape_tables, uses_shapes
from ...blocks import Block, Button, Chart, Controls, Text
from ...figures.charts import Marks, bars, dots
from ...figures.theme import BLUE, GREEN, GREY, GROUP_COLOURS, ORANGE, PINK, RED
from ...jobs import Job, Lane
from ...view import JOBS, View, link
from ...wording import group_label
from . import state
from .scores import AUROC, CHANCE, INTERVALS, auroc_dots, measures, skipped, summaries

_ESTIMATORS = {"glmnet": "Elastic net", "rf": "Random forest"}
_MODELS = {**_ESTIMATORS, MOTIF: "Motif baseline", NETWORK: "Network"}
_COLOURS = dict(zip(_MODELS.values(), (ORANGE, GREEN, GREY, PINK), strict=True))
_FEATURES = {
    "HelT": "Helix twist",
    "MGW": "Minor groove width",
    "ProT": "Propeller twist",
    "all": "All k-mers and shapes",
}
_AGAINST = {GENOMIC: "matched genomic DNA", SHUFFLED: "their own shuffled DNA"}
_NEGATIVES = {
    GENOMIC: "Each peak is set against a stretch of the genome without one, of like GC content and place among genes.",
    SHUFFLED: "Each peak is set against a sequence redrawn from its own trimers. That is no real DNA, which a model "
    "can notice, so these scores can flatter.",
}
_KMER_SETS = [name for name, chosen in FEATURE_SETS.items() if len(chosen.lengths) == 1 and chosen.lengths[0] > 1]


def controls(view: View) -> Iterator[Block]:
    """The cell line and the track, or what the study lacks."""
    study = view.study
    if not GENOME.source(study.spec):
        yield Text("This page learns from the DNA under your peaks, and this study has no genome.", "lead")
        yield Text("It takes a FASTA or 2bit file, or one from UCSC.", link=("Add it on the Data page.", "/data"))
    elif not analysis.has_sequence_models(study):
        yield Text("This page learns from the DNA under called peaks, and this study has none.", "lead")
        yield Text("It takes a narrowPeak file, for example.", link=("Add it on the Data page.", "/data"))
    else:
        cell = state.cell(view)
        track = view.pick("Peaks of", "track", peak_tracks(study, cell), analysis.main_track(study, cell))
        yield Controls([view.pick("Cell line", "cell", state.cells(view)), track])


def _results(view: View, asking: bool) -> list[SequenceScores | None]:
    """Of the chosen track's models. One section is `asking` for those that are missing and can be built."""
    study, cell = view.study, state.cell(view)
    wanted = analysis.Choice([cell], [state.track(view)])
    offered = wanted.tasks(study) if asking else []
    tasks = [*wanted.binding_tasks(study), *(BindingNet(cell, negatives) for negatives in NEGATIVES)]
    return [view.get(task) if task in offered else view.peek(task) for task in tasks]


def _rows(view: View, results: list[SequenceScores | None]) -> pd.DataFrame:
    rows = summaries(results)
    return rows[rows["target"] == state.track(view)]


def _input_words(model: str, features: str) -> str:
    if model in _ESTIMATORS:
        return _FEATURES.get(features, features)
    return "Best motif match" if model == MOTIF else "The bases themselves"


def _model_words(row: pd.Series) -> str:
    if row["model"] in _ESTIMATORS:
        return f"the {_MODELS[row['model']].lower()} on {_FEATURES.get(row['features'], row['features']).lower()}"
    return "the best motif match" if row["model"] == MOTIF else "the network"


def headline(view: View) -> Iterator[Block]:
    """One sentence: the best model against genomic negatives, and the best of each other kind."""
    cell, track = state.cell(view), state.track_words(view)
    rows = _rows(view, _results(view, asking=False))
    rows = rows[rows["negatives"] == GENOMIC].sort_values("auroc", ascending=False)
    if rows.empty:
        yield Text(f"Can DNA alone tell where the {track} peaks of {cell} lie? No model of that is stored yet.", "lead")
        return
    kinds = rows["model"].where(~rows["model"].isin(list(_ESTIMATORS)), "counts")
    best, *others = (row for _, row in rows[~kinds.duplicated()].iterrows())
    beside = " and ".join(f"{row['auroc']:.3f} for {_model_words(row)}" for row in others)
    yield Text(
        f"In {cell}, {_model_words(best)} tells {best['positives']:,} {track} peaks from {_AGAINST[GENOMIC]} with an "
        f"AUROC of {best['auroc']:.3f}{f', against {beside}' if others else ''}; guessing gives {CHANCE}.",
        "lead",
    )


def _without_shapes(view: View) -> Iterator[Block]:
    spec = view.study.spec
    if not uses_shapes(spec):
        yield Text(
            "The models of DNA shape need DNAshape's tables, and a simulated study downloads nothing. For them, set "
            f"{FOLDER_VARIABLE} to a folder with the tables, and start the dashboard again."
        )
        return
    view.text(JOBS)
    yield Text(
        "The models of DNA shape need DNAshape's four small tables, which are downloaded once. Without the internet, "
        f"set {FOLDER_VARIABLE} to a folder with a copy, and start the dashboard again."
    )
    if not view.session.read_only:
        yield Controls([Button("Get the shape tables", action=["shape-tables"])])


def by_features(view: View) -> Iterator[Block]:
    """Every model of the track, with the two kinds of negatives side by side on one scale."""
    cell, track, results = state.cell(view), state.track(view), _results(view, asking=True)
    rows = _rows(view, results)
    inputs = [_input_words(model, features) for model, features in rows[["model", "features"]].to_numpy()]
    table = measures(rows, Input=inputs, Model=rows["model"].map(_MODELS))
    table = table.sort_values("Model", key=lambda models: models.map(list(_COLOURS).index), kind="stable")
    motif = "".join(f" The motif is {name}." for name in rows["features"][rows["model"] == MOTIF].unique())
    for negatives, of_kind in table.groupby("Negatives"):
        figure = auroc_dots(of_kind, table, _COLOURS)
        title = f"{cell}: {state.track_words(view)} peaks against {_AGAINST[negatives]}"
        caption = f"{_NEGATIVES[negatives]}{motif} {INTERVALS}"
        yield Chart(f"auroc-{negatives}", title, figure, of_kind, caption, settings=state.settings(view))
    windows = view.peek(BindingWindows(cell, track))
    if windows:
        how = f"Models read {READ_WIDTH} bp around each summit, and are tested on DNA that they never saw."
        yield Text(f"{how} {cell} {state.track_words(view)} {windows.report}")
    yield from skipped(result for result in results if result and result.summary.empty)
    if not has_shape_tables(view.study.spec) and not rows["features"].eq("all").any():
        yield from _without_shapes(view)


def kmers(view: View) -> Iterator[Block]:
    """The words that one model leans on most."""
    cell, track = state.cell(view), state.track(view)
    model, features = view.pick("Model", "model", _ESTIMATORS), view.pick("Words", "words", _KMER_SETS, _KMER_SETS[-1])
    result = view.get(BindingFit(cell, track, GENOMIC, str(model.value), str(features.value)))
    yield Text("Which short words of DNA tell most?", "heading")
    yield Controls([model, features])
    if not result or result.kmers is None:
        return
    words, ratio = result.kmers, "Log2 of its count in peaks over that in matched DNA"
    if words.empty:
        yield Text(f"This model found no use for any of the {features.value}.")
        return
    columns = {
        "Word": words["kmer"] + " / " + words["reverse_complement"],
        "Direction": words["direction"].map({"bound": "More common in peaks", "unbound": "Less common in peaks"}),
        "Importance": words["importance"],
        ratio: words["log2_ratio"],
        "Folds agreeing": words["folds_agreeing"],
        "Folds": words["folds"],
    }
    table = pd.DataFrame(columns)
    marks = Marks("Direction", {"More common in peaks": RED, "Less common in peaks": BLUE})
    about = f"{state.track_words(view)} peaks of {cell}, {_ESTIMATORS[str(model.value)].lower()}"
    settings = state.settings(view)
    yield Chart(
        "kmers",
        f"The most telling {features.value}: {about}",
        bars(table, "Word", "Importance", marks, ".2~g"),
        table,
        f"How much the model leans on each word, against {_AGAINST[GENOMIC]}. A word counts on both strands.",
        settings=settings,
    )
    yield Chart(
        "kmer-counts",
        f"How common those {features.value} are: {about}",
        bars(table, "Word", ratio, marks, ".1f"),
        table,
        "1 is twice as common in peaks, and −1 half as common.",
        settings=settings,
    )


def by_track(view: View) -> Iterator[Block]:
    """The one network's score for each peak track."""
    cell = state.cell(view)
    result = state.deep(view, BindingNet(cell))
    yield Text("Which tracks can a network read from the DNA?", "heading")
    if not has_torch():
        yield Text(INSTALL_HINT, "warning")
    rows = summaries([result]).sort_values("auroc", ascending=False)
    if len(rows):
        groups = [group_label(view.study, track) for track in rows["target"]]
        table = measures(rows, Track=rows["target"], Group=groups)
        marks = Marks("Group", GROUP_COLOURS, lambda row: link(track=row["Track"]) + "#explained")
        yield Chart(
            "network",
            f"The network by track: peaks of {cell} against {_AGAINST[GENOMIC]}",
            dots(table, "Track", AUROC, marks, CHANCE),
            table,
            f"One network predicts all peak tracks at once. Click a dot to see a site of that track. {INTERVALS}",
            wide=True,
            settings=state.settings(view),
        )
    yield from skipped([result])


def get_shape_tables(view: View) -> None:
    """Queues their download."""

    def work(job: Job, lane: Lane) -> None:
        shape_tables(job.report)

    view.session.lanes.asked.add(Job("Getting the shape tables", work))
