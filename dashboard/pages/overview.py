"""What the study holds, what it found, and where to go next."""

from collections.abc import Iterator

import pandas as pd

from ...core.analyses.balanced.baselines import Baseline
from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import importance_task
from ...core.analyses.balanced.profiles import Profile
from ...core.analyses.balanced.selection import Selection
from ...core.analyses.prediction.quality import Quality
from ...core.analyses.prediction.tasks import default_prediction
from ...core.features.subsets import ALL, ARCHITECTURAL, STANDARD
from ...core.learning.evaluation import difference
from ...core.pairs.candidates import Candidates
from ...core.pairs.sample import Sample
from ...core.pairs.sites import Sites, has_peak_sites
from ..blocks import Block, Chart, Table, Text
from ..figures.charts import Marks, dots
from ..figures.theme import cell_colours
from ..view import Page, View, link
from ..wording import TESTED_ON, cell_title, listed
from .assays import best_assays
from .shared import INTERVALS, NAME, measure, subset_columns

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
    study, rows = view.study, []
    for cell in study.cells:
        sites, pairs = view.get(Sites(cell)), view.get(Candidates(cell))
        sample = view.get(Sample(cell)) if cell in study.mapped_cells else None
        rows.append(
            {
                "Cell line": cell,
                "Tracks": len(study.tracks(cell)),
                "Sites": len(sites["sites"]) if sites else None,
                "Candidate pairs": len(pairs["pairs"]) if pairs else None,
                "Loops on two sites": pairs["report"]["kept"] if pairs and "report" in pairs else None,
                "Loops in the balanced sample": sample["report"]["kept"] if sample else None,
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


def _findings(view: View, cell: str) -> Iterator[Text]:
    study, protocol, name = view.study, view.protocol, cell_title(view.study, cell)
    if not (fit := view.get(Fit(cell, protocol=protocol))):
        return
    words = (
        f"{name}: XGBoost tells loops from undetected pairs with an accuracy of {fit['summary']['accuracy']:.3f} "
        f"{TESTED_ON[protocol]}"
    )
    if has_peak_sites(study, cell) and (baseline := view.peek(Baseline(cell, "strength", protocol))):
        words += f"; anchor strength and distance alone give {baseline['summary']['accuracy']:.3f}"
    yield Text(f"{words}.", "finding", ("Models", link("/models", cell=cell)))
    task = importance_task(cell, ALL, "xgboost", protocol)
    if result := view.peek(task):
        profile = Profile.of(task.matrix(study), result)
        best = listed([f"{track} ({share:.0%})" for track, share in profile.by_track().nlargest(3).items()])
        words = (
            f"{name}: the tracks that matter most are {best}; {profile.by_zone().iloc[0]:.0%} of the importance lies "
            "at the anchors."
        )
        yield Text(words, "finding", ("Importance", link("/importance", cell=cell)))
    if 0 < len(tracks := ARCHITECTURAL.tracks_in(study, cell)) < len(study.tracks(cell)) and (
        alone := view.peek(Fit(cell, ARCHITECTURAL, protocol=protocol))
    ):
        words = (
            f"{name}: adding all other tracks to {listed(tracks)} changes accuracy by "
            f"{difference(fit, alone, 'accuracy')}."
        )
        yield Text(words, "finding", ("Compare", link("/compare", cell=cell)))
    if steps := view.peek(Selection(cell)):
        yield Text(f"{name}: {best_assays(steps['steps'])}.", "finding", ("Assays", "/assays"))
    if has_peak_sites(study, cell) and (quality := view.peek(Quality(default_prediction(study, cell)))):
        ours, formula = quality["summary"]["average_precision"].iloc[:2]
        words = (
            f"{name}: among all candidate pairs the average precision is {ours:.2f}, against {formula:.2f} for the "
            "Xi & Beer formula."
        )
        yield Text(words, "finding", ("Predictions", link("/predictions", cell=cell)))


def findings(view: View) -> Iterator[Block]:
    yield Text("Main findings", "heading")
    for cell in view.study.mapped_cells:
        yield from _findings(view, cell)


def summary(view: View) -> Iterator[Block]:
    rows = [
        {**subset_columns(view, name), "Cell line": cell, **measure(result)}
        for name, subset in STANDARD.items()
        for cell in view.study.mapped_cells
        if subset.tracks_in(view.study, cell) and (result := view.peek(Fit(cell, subset, protocol=view.protocol)))
    ]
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
    table = pd.DataFrame([(question, page) for question, (page, _) in _QUESTIONS.items()], columns=["Question", "Page"])
    yield Table("next", "Start with a question", table, wide=False, link=lambda row: _QUESTIONS[row["Question"]][1])


PAGE = Page("/", "Overview", [holdings, questions, summary, findings])
