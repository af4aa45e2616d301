"""What the address asks the Variants page to show: a stored ranking, a typed variant, or else an illustration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd

from ....core.analyses.prediction.tasks import Prediction, default_prediction
from ....core.analyses.variants.network_scores import allele_network
from ....core.analyses.variants.one_variant import illustration
from ....core.analyses.variants.ranking import rank_variants
from ....core.analyses.variants.stored import StoredRanking, stored_rankings
from ....core.analyses.variants.what_if import WhatIf
from ....core.engine.task import AnyTask
from ....core.errors import InputError
from ....core.features.motifs import matrix_of
from ....core.io.typed_variant import read_typed_variant
from ....core.pairs.candidates import Candidates
from ....core.study.inputs.annotations import GENES, MOTIF_MATRIX
from ....core.study.inputs.genome import GENOME, genome_of
from ...view import JOBS, RANKINGS, NotBuilt, View

T = TypeVar("T")

RANKING_JOB = "Ranking the variants"  # how the title of such a job begins
OF_A_RANKING = ("ranking", "status", "row", "remove")  # the parameters that mean nothing beside another


def rankings(view: View) -> dict[str, StoredRanking]:
    """Those of the study, the latest first."""
    view.text(RANKINGS)
    return stored_rankings(view.study)


def is_awaited(view: View) -> bool:
    """Whether the address names a ranking that a job is still making."""
    key = view.text("ranking")
    if not key or view.text("variant") or key in rankings(view):
        return False
    view.text(JOBS)
    return any(job.active and job.title.startswith(RANKING_JOB) for job in view.session.jobs)


def ranking(view: View) -> StoredRanking | None:
    """The one that is named, or else the latest of the chosen cell line. A typed variant goes before either."""
    if view.text("variant"):
        return None
    if is_awaited(view):
        raise NotBuilt
    stored = rankings(view)
    if view.text("ranking") in stored:
        return stored[view.text("ranking")]
    chosen = view.choice("cell", view.study.cells) if view.text("cell") else None
    return next((each for each in stored.values() if chosen in (None, each.cell)), None)


def cell(view: View) -> str:
    """The ranking's cell line, or else the chosen one."""
    shown = None if is_awaited(view) else ranking(view)
    if shown and shown.cell in view.study.cells:
        return shown.cell
    return view.choice("cell", view.study.cells)


def prediction(view: View) -> Prediction:
    """The cell line under the model that ranks its variants."""
    return default_prediction(view.study, cell(view))


def rows(view: View, shown: StoredRanking) -> pd.DataFrame:
    """Those with the chosen status, or else those at or around sites, numbered from 0."""
    if not view.text("status"):
        return shown.listed
    status = view.choice("status", shown.about["statuses"])
    return shown.table[shown.table["status"] == status].reset_index(drop=True)


def needed(view: View) -> list[AnyTask]:
    """The results that a close look at the variant reads."""
    task, spec = prediction(view), view.study.spec
    tasks: list[AnyTask | None] = [task.model, task.landscape, GENES.task(spec), MOTIF_MATRIX.task(spec)]
    if not (view.text("variant") or ranking(view)):
        tasks.insert(0, task)
    return [each for each in tasks if each]


def remembered(view: View, make: Callable[[], T], *key: object) -> T:
    """What `make` gives, for as long as the results that it reads, the genome and the settings stay the same."""
    study = view.study
    unread = [study.results.path(task) for task in (prediction(view), GENOME.task(study.spec)) if task]
    sources = [view.need(task).path for task in needed(view)], unread
    return view.session.cache.remember(make, sources, *key)


def what_if(view: View) -> WhatIf:
    """On stored results alone."""
    return WhatIf(view.study, prediction(view), view.need)


def _illustration(view: View) -> str:
    study, task = view.study, prediction(view)
    scored = view.need(task)
    pairs = view.basis(scored, Candidates(task.cell)).pairs

    def make() -> str | None:
        return illustration(pairs, scored.scores["score"], genome_of(study), matrix_of(study))

    text = remembered(view, make, "illustration")
    if text is None:
        raise InputError(f"{task.cell} has no two sites near enough to form a loop.")
    return text


def _ranked_alone(view: View, text: str) -> pd.DataFrame:
    network = allele_network(view.study, cell(view))

    def make() -> pd.DataFrame:
        return rank_variants(what_if(view), read_typed_variant(text, view.study.assembly), network)

    return remembered(view, make, "typed variant", text, network and network.result.path)


@dataclass(frozen=True)
class Chosen:
    """The variant that is looked at closely. `row` has a ranking's columns as attributes."""

    row: Any
    is_illustration: bool = False


def chosen(view: View) -> Chosen:
    """The section ends here if there is none to look at, as in a ranking that today's model would not repeat."""
    shown, typed = ranking(view), view.text("variant")
    if shown and (shown.standing(view.study) != "current" or rows(view, shown).empty):
        raise NotBuilt
    if not all(view.peek(task) for task in needed(view)):
        raise NotBuilt
    table = rows(view, shown) if shown else _ranked_alone(view, typed or _illustration(view))
    number = int(view.number("row", 1, 1, len(table))) if shown else 1
    return Chosen(next(table.iloc[[number - 1]].itertuples()), is_illustration=not (shown or typed))
