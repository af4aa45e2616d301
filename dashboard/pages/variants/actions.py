"""What the Variants page's buttons do."""

from collections.abc import Callable

from ....core import steps
from ....core.analyses.prediction.tasks import default_prediction
from ....core.analyses.variants.stored import ranking_key, remove_ranking, stored_ranking
from ...jobs import Job, Lane
from ...view import View, link
from . import state


def _queue(view: View, cell: str, name: str, step: Callable[..., None], *arguments: object) -> None:
    study = view.study
    task = default_prediction(study, cell)

    def work(job: Job, lane: Lane) -> None:
        lane.build(job, study, [task])  # with its scores, which the links into the browser need
        lane.call(job, step, study.path, *arguments)

    view.session.lanes.asked.add(Job(f"{state.RANKING_JOB} of {name} in {cell}", work))


def rank_file(view: View, file: str) -> str:
    """Queues the ranking of an uploaded file."""
    session, cell = view.session, state.cell(view)
    path = session.inside(session.path.parent / file)
    key = ranking_key(cell, path)
    _queue(view, cell, path.name, steps.store_ranking, cell, path)
    return link("/variants", cell=cell, ranking=key)


def rank_again(view: View, key: str, cell: str) -> str:
    """Queues the ranking of a stored one's variants, by today's model of this cell line."""
    shown = stored_ranking(view.study, key)
    _queue(view, cell, shown.report.file, steps.rank_again, key, cell)
    return link("/variants", cell=cell, ranking=shown.key_in(cell))


def remove(view: View, key: str) -> str:
    """Deletes a stored ranking."""
    remove_ranking(view.study, key)
    return link("", **dict.fromkeys(state.OF_A_RANKING))
