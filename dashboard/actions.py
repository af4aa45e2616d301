"""What buttons ask of the server. Each action may return an address to go to."""

from collections.abc import Callable

from ..core import steps
from ..core.engine.task import AnyTask
from ..core.errors import InputError
from ..core.io.files import write_error
from ..core.study.location import STUDY_FILE
from .jobs import Job, Lane
from .pages import page_at
from .pages.browser.added_lanes import add_lane
from .pages.compare import delete_saved_subset, restore_subset, run_new_subset
from .pages.data.saving import use_sites
from .pages.sequence.binding import get_shape_tables
from .pages.variants.actions import rank_again, rank_file, remove
from .view import PAGE, View, blocks_of

OWN_STUDY = "my-study"  # the folder, in the served one, of a study that is started from the demo


def build_missing(view: View, section: int | None = None) -> None:
    """Queues what a section or the page lacks or has outdated. Drawing it tells, so no task comes from outside."""
    page = page_at(view.text(PAGE), view.session)
    study = view.study

    def lacking() -> list[AnyTask]:
        """A section that ends at a missing result tells of the next only once that is built."""
        fresh = View(view.session, view.parameters)
        if fresh.study is not study:
            return []
        for place, drawn in enumerate(page.sections):
            if section in (None, place):
                blocks_of(drawn, fresh)
        return list(dict.fromkeys([*fresh.missing, *fresh.outdated]))

    tasks = lacking()
    if tasks:
        title = tasks[0].describe() if len(tasks) == 1 else f"{page.title}: {len(tasks)} results"
        view.session.build(title, tasks, lacking)


def build_and_explore(view: View) -> str:
    """Starts the background build and goes to the first page."""
    view.session.build_everything()
    return "/"


def cancel(view: View, number: int) -> None:
    """Cancels one job, or dismisses it if it has failed."""
    for job in view.session.jobs:
        if job.number == number and job.state != "done":
            job.state = "cancelled"


def get_encode_example(view: View) -> None:
    """Downloads the real example beside the study, and serves that."""
    session = view.session
    folder = session.inside(session.root / "encode-example")

    def work(job: Job, lane: Lane) -> None:
        if not (folder / STUDY_FILE).exists():
            steps.example("encode", folder, report=job.report)
        session.switch(folder / STUDY_FILE)
        session.build_everything()

    session.lanes.asked.add(Job("Getting the ENCODE example", work))


def start_own_study(view: View) -> str:
    """Serves a folder of its own, so that nothing simulated gets into the new study."""
    session = view.session
    folder = session.inside(session.root / OWN_STUDY)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise write_error(folder, error) from error
    session.lanes.background.cancel_all()
    session.switch(folder / STUDY_FILE)
    return "/data"


ACTIONS: dict[str, Callable[..., str | None]] = {
    "build": build_missing,
    "build-everything": build_and_explore,
    "cancel": cancel,
    "cancel-background": lambda view: view.session.lanes.background.cancel_all(),
    "encode-example": get_encode_example,
    "own-study": start_own_study,
    "use-sites": use_sites,
    "run-subset": run_new_subset,
    "add-lane": add_lane,
    "shape-tables": get_shape_tables,
    "rank-variants": rank_file,
    "rank-again": rank_again,
    "remove-ranking": remove,
    "delete-subset": delete_saved_subset,
    "restore-subset": restore_subset,
}


def perform(view: View, name: str, *arguments: object) -> str | None:
    """Runs an action by its name."""
    if view.session.read_only:
        raise InputError("This dashboard is read-only.")
    if name not in ACTIONS:
        raise InputError("Unknown action. Reload the page.")
    return ACTIONS[name](view, *arguments)
