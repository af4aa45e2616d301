"""What the study holds, what it found, and where to go next."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import importance_task
from ...core.analyses.balanced.profiles import AT_ANCHORS, Profile
from ...core.analyses.balanced.selection import Selection
from ...core.analyses.prediction.quality import Quality
from ...core.analyses.prediction.tasks import default_prediction
from ...core.features.subsets import ALL, ARCHITECTURAL, STANDARD
from ...core.learning.algorithms.registry import MAIN_ALGORITHM
from ...core.learning.evaluation import difference
from ...core.pairs.candidates import Candidates
from ...core.pairs.sample import Sample
from ...core.pairs.sites import Sites, has_peak_sites
from ..blocks import Block, Chart, Table, Text
from ..figures.charts import Marks, dots
from ..figures.theme import cell_colours
from ..view import Page, View, link
from ..wording import TESTED_ON, cell_title, listed
from .assays import FEW, best_assays
from .measures import INTERVALS, NAME, measure, subset_columns

_QUESTIONS = {
    "Which three assays should I run?": ("Assays", "/assays"),
    "Do transcription factors add anything to CTCF and RAD21?": ("Assays", "/assays#added"),
    "Where in the window does each mark matter?": ("Importance", "/importance"),
    "Which loops lie around a gene?": ("Browser", "/browser"),
    "Which loops differ between cell lines, and why?": ("Differences", "/differences"),
    "Does a model of one cell line work in another?": ("Transfer", "/transfer"),
    "Which loops does the model predict?": ("Predictions", "/predictions"),
    "Could these scores be an artefact?": ("Can I trust this?", "/trust"),
}


def holdings(view: View) -> Iterator[Block]:
    """Counts of tracks, sites and loops."""
    study, rows = view.study, []
    for cell in study.cells:
        sites, pairs = view.get(Sites(cell)), view.get(Candidates(cell))
        sample = view.get(Sample(cell)) if cell in study.mapped_cells else None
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
    loops = f"{table['Loops on two sites'].sum():,} loops in " if table["Loops on two sites"].any() else ""
    yield Text(
        f"The study has {loops}{listed(study.cells)}, with up to {table['Tracks'].max()} tracks a cell line.", "lead"
    )
    yield Table(
        "study",
        "What the study holds",
        table,
        study.spec.description,
        link=lambda row: link("/browser", cell=row["Cell line"]),
    )


def _findings(view: View, cell: str) -> Iterator[tuple[str, str, str]]:
    """Each finding's words, and the title and address of its page."""
    study, protocol, with_peaks = view.study, view.protocol, has_peak_sites(view.study, cell)
    fit = view.get(Fit(cell, protocol=protocol))
    if not fit:
        return
    accuracy = f"{fit.summary['accuracy']:.3f} {TESTED_ON[protocol]}"
    words = f"XGBoost tells loops from undetected pairs with an accuracy of {accuracy}"
    baseline = view.peek(Baseline(cell, "strength", protocol)) if with_peaks else None
    if baseline:
        words += f"; anchor strength and distance alone give {baseline.summary['accuracy']:.3f}"
    yield words, "Models", link("/models", cell=cell)

    importance = view.peek(importance_task(cell, ALL, MAIN_ALGORITHM, protocol))
    if importance:
        profile = Profile.of(study, cell, ALL, importance)
        best = listed([f"{track} ({share:.0%})" for track, share in profile.by_track().nlargest(FEW).items()])
        at_anchors = f"{profile.by_zone()[AT_ANCHORS]:.0%} of the importance lies at the anchors"
        yield f"the tracks that matter most are {best}; {at_anchors}", "Importance", link("/importance", cell=cell)

    tracks = ARCHITECTURAL.tracks_in(study, cell)
    has_others = 0 < len(tracks) < len(study.tracks(cell))
    alone = view.peek(Fit(cell, ARCHITECTURAL, protocol=protocol)) if has_others else None
    if alone:
        words = f"adding all other tracks to {listed(tracks)} changes accuracy by {difference(fit, alone, 'accuracy')}"
        yield words, "Compare", link("/compare", cell=cell)

    selection = view.peek(Selection(cell))
    if selection:
        yield best_assays(selection.steps), "Assays", "/assays"

    quality = view.peek(Quality(default_prediction(study, cell))) if with_peaks else None
    if quality:
        precision = quality.average_precisions()
        words = (
            f"among all candidate pairs the average precision is {precision['score']:.2f}, against "
            f"{precision['formula']:.2f} for the Xi & Beer formula"
        )
        yield words, "Predictions", link("/predictions", cell=cell)


def findings(view: View) -> Iterator[Block]:
    """A sentence for each answer that is stored."""
    yield Text("Main findings", "heading")
    for cell in view.study.mapped_cells:
        for words, page, address in _findings(view, cell):
            yield Text(f"{cell_title(view.study, cell)}: {words}.", "finding", (page, address))


def summary(view: View) -> Iterator[Block]:
    """XGBoost's accuracy on each standard subset."""
    rows = []
    for (name, subset), cell in product(STANDARD.items(), view.study.mapped_cells):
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
            "XGBoost by subset of tracks",
            dots(table, "Subset", "Accuracy", marks, 0.5),
            table,
            f"Guessing gives 0.5. {INTERVALS}",
        )


def questions(view: View) -> Iterator[Block]:
    """Common questions, each linked to its answer."""
    table = pd.DataFrame([(question, page) for question, (page, _) in _QUESTIONS.items()], columns=["Question", "Page"])
    yield Table("next", "Start with a question", table, wide=False, link=lambda row: _QUESTIONS[row["Question"]][1])


PAGE = Page("/", "Overview", [holdings, questions, summary, findings])
