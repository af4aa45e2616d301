"""What the browser's URL means: the locus, the cell lines, the scores and the selection."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from ....core.analyses.balanced.scoring import CandidateScores, PairScores, matching_threshold
from ....core.analyses.prediction.calls import CallRule
from ....core.analyses.prediction.confidence import DEFAULT_CONFIDENCE, Confidence
from ....core.analyses.prediction.fallback import ShippedModel
from ....core.analyses.prediction.tasks import GenomeScores, Prediction, can_predict, default_prediction
from ....core.analyses.variants.edits import Edit, PlacedEdit, nearest_site, place_edits
from ....core.engine.task import Task
from ....core.genome.arrays import Array
from ....core.genome.locus import Locus, parse_locus, rich_locus
from ....core.learning.metrics import THRESHOLD
from ....core.pairs.candidates import Candidates
from ....core.pairs.sites import Sites, has_peak_sites, has_sites
from ....core.pairs.snapping import SNAP_REACH
from ....core.study.inputs.annotations import GENES
from ....core.study.study import Study
from ...view import RESULTS, View
from ...wording import counted
from ..model_names import OWN_MODEL, carried, model_words
from ..precision import confidence_of
from ..study_data import annotated

SCORE_LABELS = {OWN_MODEL: "Genome-wide", "balanced": "Balanced"}
SCALES = {"auto": "Auto", "shared": "Shared", "fixed": "Fixed", "log": "Log"}
TOP_LIMITS = 1e-9, 1e12  # of a fixed scale
NO_STACK = "nothing"
MAX_EDITS = 20


def cells(view: View) -> list[str]:
    """The chosen cell line, and the one stacked beneath it."""
    cell = view.choice("cell", view.study.cells)
    return [cell, *[other for other in view.study.cells if other == view.text("stack") and other != cell]]


def all_tracks(view: View) -> list[str]:
    """Those of the shown cell lines; a shared one as the first spells it."""
    study, (first, *stacked) = view.study, cells(view)
    tracks = study.tracks(first)
    for cell in stacked:
        shared = study.shared_tracks(cell, first)
        tracks += [track for track in study.tracks(cell) if track not in shared]
    return tracks


def shown_tracks(view: View) -> list[str]:
    """Stacked cell lines start with one track a group, and all the architectural ones, so that both fit."""
    tracks = opening = all_tracks(view)
    if len(cells(view)) > 1:
        group = view.study.group
        first_of_group = {group(track): track for track in reversed(tracks)}
        opening = [track for track in tracks if group(track) == "architectural" or track in first_of_group.values()]
    return view.many("tracks", tracks, opening)


def _own_prediction(view: View, cell: str) -> Prediction | None:
    return default_prediction(view.study, cell) if can_predict(view.study, cell) else None


def _carried_predictions(view: View, cell: str) -> dict[str, Prediction]:
    """By each model of `carried` whose tracks the cell line has."""
    study = view.study
    return {
        name: Prediction(cell, model)
        for name, model in carried(study).items()
        if has_peak_sites(study, cell) and all(study.track_named(cell, track) for track in model.tracks)
    }


def genome_model(view: View, cell: str) -> Prediction | None:
    """The prediction that the browser and what-if use, where there can be one."""
    return _carried_predictions(view, cell).get(view.text("scores")) or _own_prediction(view, cell)


def score_tasks(view: View, cell: str) -> dict[str, Task[Study, GenomeScores | PairScores]]:
    """The ways to score this cell line's candidates; a stored one comes first, and of those the genome-wide one.

    The models of other cell lines come last, where they are stored or the address names them.
    """
    tasks: dict[str, Task[Study, GenomeScores | PairScores]] = {}
    own = _own_prediction(view, cell)
    if own:
        tasks[OWN_MODEL] = own
    if cell in view.study.modelled_cells:
        tasks["balanced"] = CandidateScores(cell)
    unbuilt = [name for name, task in tasks.items() if not view.study.stored(task)]
    if unbuilt:
        view.text(RESULTS)
    tasks = {name: tasks[name] for name in sorted(tasks, key=lambda name: name in unbuilt)}
    for name, task in _carried_predictions(view, cell).items():
        if task != own and (name == view.text("scores") or view.study.stored(task)):
            tasks[name] = task
    return tasks


def chosen_scores(view: View, cell: str) -> str:
    """A key of `score_tasks`, or nothing if there are none."""
    tasks, named = score_tasks(view, cell), _carried_predictions(view, cell).get(view.text("scores"))
    if named:
        return next(name for name, task in tasks.items() if task == named)
    return view.choice("scores", tasks) if tasks else ""


def score_labels(view: View, cell: str) -> dict[str, str]:
    """Short words for each of the `score_tasks`."""
    labels = {}
    for name, task in score_tasks(view, cell).items():
        if isinstance(task, Prediction) and isinstance(task.model, ShippedModel):
            labels[name] = "Shipped model"
        elif isinstance(task, Prediction) and task.model.for_others:
            labels[name] = f"Of {' + '.join(task.model.cells)}, {counted(len(task.model.tracks), 'track')}"
        else:
            labels[name] = SCORE_LABELS[name]
    return labels


@dataclass(frozen=True)
class Scored:
    """A cell line's candidates, which here always have `label` and `assayed`, and their scores if any are stored."""

    pairs: pd.DataFrame
    source: Path  # the stored result that decides all of it
    scores: Array | None = None
    start_threshold: float = THRESHOLD
    model: str = ""  # whose scores they are, in words
    confidence: Confidence | None = None  # where the model is another sample's

    def on(self, chrom: str) -> Array:
        """The rows of a chromosome, by their left anchor."""
        return np.flatnonzero(self.pairs["chrom"] == chrom)

    def touching(self, locus: Locus) -> Array:
        """The rows whose span overlaps the locus."""
        rows = self.on(locus.chrom)
        left, right = (self.pairs[end].to_numpy()[rows] for end in ("left", "right"))
        return np.asarray(rows[(left < locus.end) & (right >= locus.start)])

    def with_scores(self, rows: Array) -> pd.DataFrame:
        """These pairs with their `score`, which is NaN while none is stored."""
        return self.pairs.iloc[rows].assign(score=np.nan if self.scores is None else self.scores[rows])


def _labelled(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs if "label" in pairs else pairs.assign(label=False, assayed=False)


def scored(view: View, cell: str, asking: bool = False) -> Scored | None:
    """None without sites, or until the candidates are built. One section is `asking` for what is missing."""
    if not has_sites(view.study, cell):
        return None
    look = view.get if asking else view.peek
    task = score_tasks(view, cell).get(chosen_scores(view, cell))
    result = look(task) if task else None
    if result is None:
        candidates = look(Candidates(cell))
        return Scored(_labelled(candidates.pairs), candidates.path) if candidates else None
    pairs, scores = _labelled(view.basis(result, Candidates(cell)).pairs), result.scores

    def start_threshold() -> float:
        """It gives as many calls as there are observed loops where those were called, or else the usual tiers."""
        if confidence and not pairs["label"].any():
            return confidence.least_score(DEFAULT_CONFIDENCE)
        return matching_threshold(scores["score"].to_numpy()[pairs["assayed"]], int(pairs["label"].sum()))

    confidence = confidence_of(view, task, result) if isinstance(task, Prediction) else None
    start = view.session.cache.remember(start_threshold, "threshold", result.path)
    model = model_words(task.model) if isinstance(task, Prediction) else "balanced XGBoost model"
    return Scored(pairs, result.path, scores["score"].to_numpy(), round(start, 3), model, confidence)


def threshold(view: View, candidates: Scored) -> float:
    """The score from which a pair is drawn as predicted."""
    return view.number("threshold", candidates.start_threshold, 0, 1)


def _opening_loops(view: View) -> pd.DataFrame:
    """Observed or else predicted. They are the same for every cell line, so that switching stays in place."""
    study = view.study
    if study.mapped_cells:
        first = view.peek(Candidates(study.mapped_cells[0]))
        return first.pairs[first.pairs["label"]] if first and "label" in first.pairs else pd.DataFrame()
    task = next(filter(None, (_own_prediction(view, cell) for cell in study.cells)), None)
    result = view.peek(task) if task else None
    if not (task and result):
        return pd.DataFrame()
    confidence = confidence_of(view, task, result)
    calls = view.basis(result, Candidates(task.cell)).pairs[CallRule.asked(confidence).calls(result.scores)]
    surer = calls[~calls["chrom"].isin(confidence.without_motifs if confidence else [])]
    return surer if len(surer) else calls


def locus(view: View) -> Locus:
    """The typed one, or else a stretch that is rich in loops."""
    study, typed = view.study, view.text("locus")
    if typed:
        return parse_locus(typed, study.assembly, annotated(view, GENES))
    return rich_locus(_opening_loops(view), study.assembly)


def selected_pair(view: View, pairs: pd.DataFrame) -> int | None:
    """The selected loop's row among these candidates. If it was chosen in another cell line, the nearest in 2 kb."""
    match = re.fullmatch(r"(\S+):(\d{1,10})-(\d{1,10})", view.text("loop"))
    if not match:
        return None
    left, right, lefts = int(match[2]) - 1, int(match[3]) - 1, pairs["left"].to_numpy()
    rows = np.flatnonzero((lefts >= left - SNAP_REACH) & (lefts <= left + SNAP_REACH))
    near = pairs.iloc[rows]
    offsets = np.abs(near[["left", "right"]].to_numpy(dtype=np.int64) - [left, right])
    same = (offsets.max(axis=1) <= SNAP_REACH) & (near["chrom"] == view.study.assembly.match(match[1])).to_numpy()
    return int(rows[same][offsets[same].sum(axis=1).argmin()]) if same.any() else None


def asked_site(view: View) -> tuple[str, int] | None:
    """The chromosome and position that the address names, which may be those of another cell line's site."""
    match = re.fullmatch(r"(\S+):(\d{1,10})", view.text("site"))
    return (view.study.assembly.match(match[1]) or match[1], int(match[2]) - 1) if match else None


def selected_site(view: View) -> tuple[str, int] | None:
    """The chromosome and position of the chosen cell line's own site there, if it has one."""
    asked = asked_site(view)
    result = view.peek(Sites(cells(view)[0])) if asked else None
    if not (asked and result):
        return None
    (chrom, position), sites = asked, result.sites
    own = nearest_site(position, sites["position"][sites["chrom"] == chrom].to_numpy())
    return None if own is None else (chrom, own)


def edit_texts(view: View) -> list[str]:
    """The edits as the address has them. Unlike other lists this one has repeats: a second flip undoes the first."""
    return [unquote(text) for text in view.text("edits").split(",") if text]


def placed_edits(view: View) -> list[PlacedEdit]:
    """The what-if edits on the chosen cell line's sites, in the order in which they were made."""
    parsed = [Edit.parse(text) for text in edit_texts(view)[:MAX_EDITS]]
    asked = [replace(edit, chrom=view.study.assembly.match(edit.chrom) or edit.chrom) for edit in parsed]
    result = view.peek(Sites(cells(view)[0])) if asked else None
    return place_edits(asked, result.sites) if result else []


def edits(view: View) -> list[Edit]:
    """Those that change anything."""
    return [edit.made for edit in placed_edits(view) if edit.sites_hit or edit.made.rearranges]
