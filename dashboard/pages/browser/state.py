"""What the browser's URL means: the locus, the cell lines, the scores and the selection."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....core.analyses.balanced.scoring import CandidateScores, matching_threshold
from ....core.analyses.prediction.calls import DEFAULT_PRECISION, called
from ....core.analyses.prediction.tasks import Prediction, can_predict, default_prediction
from ....core.analyses.variants.edits import Edit
from ....core.engine.task import Task
from ....core.genome.arrays import Array
from ....core.genome.locus import Locus, parse_locus, rich_locus
from ....core.pairs.candidates import Candidates
from ...view import View
from ..shared import annotated

SCORE_LABELS = {"genome": "Genome-wide", "balanced": "Balanced"}
SCALES = {"auto": "Auto", "shared": "Shared", "fixed": "Fixed", "log": "Log"}
NO_STACK = "nothing"
MAX_EDITS = 20


def cells(view: View) -> list[str]:
    """The chosen cell line, and the one stacked beneath it."""
    cell = view.choice("cell", view.study.cells)
    return [cell, *[other for other in view.study.cells if other == view.text("stack") and other != cell]]


def all_tracks(view: View) -> list[str]:
    return list(dict.fromkeys(track for cell in cells(view) for track in view.study.tracks(cell)))


def shown_tracks(view: View) -> list[str]:
    """Stacked cell lines start with one track a group, and all the architectural ones, so that both fit."""
    tracks, group = all_tracks(view), view.study.group
    few = [
        t
        for t in tracks
        if group(t) == "architectural" or t == next(each for each in tracks if group(each) == group(t))
    ]
    return view.many("tracks", tracks, few if len(cells(view)) > 1 else tracks)


def genome_model(view: View, cell: str) -> Prediction | None:
    return default_prediction(view.study, cell) if can_predict(view.study, cell) else None


def score_tasks(view: View, cell: str) -> dict[str, Task]:
    """The ways to score this cell line's candidates; a stored one comes first, and of those the genome-wide one."""
    tasks = {
        "genome": genome_model(view, cell),
        "balanced": CandidateScores(cell) if cell in view.study.mapped_cells else None,
    }
    found = {name: task for name, task in tasks.items() if task}
    return dict(sorted(found.items(), key=lambda item: (view.peek(item[1]) is None, item[0] == "balanced")))


@dataclass(frozen=True)
class Scored:
    pairs: pd.DataFrame
    axis: Array  # of the left anchors
    labels: Array
    scores: Array | None = None
    kind: str = ""
    start_threshold: float = 0.5

    def touching(self, view: View, locus: Locus) -> Array:
        origin = view.study.assembly.linear([locus.chrom], 0)[0]
        rows = np.arange(
            *np.searchsorted(self.axis, [origin + locus.start - view.study.settings.max_span, origin + locus.end])
        )
        return np.asarray(rows[self.pairs["right"].to_numpy()[rows] >= locus.start])


def scored(view: View, cell: str, asking: bool = False) -> Scored | None:
    look = view.get if asking else view.peek
    if not (candidates := look(Candidates(cell))):
        return None
    tasks = score_tasks(view, cell)
    kind = view.choice("scores", tasks) if tasks else ""
    result = look(tasks[kind]) if tasks else None

    def make() -> Scored:
        pairs = candidates["pairs"]
        axis = view.study.assembly.linear(pairs["chrom"], pairs["left"])
        labels = pairs["label"].to_numpy() if "label" in pairs else np.zeros(len(pairs), dtype=bool)
        if not result:
            return Scored(pairs, axis, labels)
        scores = result["scores"]["score"].to_numpy()
        loops = labels.sum() if labels.any() else called(result, DEFAULT_PRECISION).sum()
        return Scored(pairs, axis, labels, scores, kind, round(matching_threshold(scores, int(loops)), 3))

    return view.study.remember(("scored", cell, result.path if result else None), make)


def threshold(view: View, own: Scored) -> float:
    return view.number("threshold", own.start_threshold, 0, 1)


def locus(view: View) -> Locus:
    study = view.study
    if text := view.text("locus"):
        return parse_locus(text, study.assembly, annotated(view, "genes"))
    # The same for every cell line, so that switching between them stays in place.
    first = scored(view, (study.mapped_cells or study.cells)[0])
    loops = first.pairs[first.labels] if first else pd.DataFrame()
    return rich_locus(loops, study.assembly)


def selected_pair(view: View, own: Scored) -> int | None:
    """The selected loop's row among the candidates."""
    if not (match := re.fullmatch(r"(\S+):(\d{1,10})-(\d{1,10})", view.text("loop"))):
        return None
    left = view.study.assembly.linear([match[1]], int(match[2]) - 1)[0]
    rows = np.arange(np.searchsorted(own.axis, left), np.searchsorted(own.axis, left, "right"))
    rows = rows[own.pairs["right"].to_numpy()[rows] == int(match[3]) - 1]
    return int(rows[0]) if len(rows) else None


def selected_site(view: View) -> tuple[str, int] | None:
    match = re.fullmatch(r"(\S+):(\d{1,10})", view.text("site"))
    return (match[1], int(match[2]) - 1) if match else None


def edits(view: View) -> list[Edit]:
    return [Edit.parse(text) for text in view.items("edits")[:MAX_EDITS]]
