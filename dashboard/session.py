"""What one server holds: its folder, its study as it now stands, and its jobs."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from loky import cpu_count

from ..core.analyses.check.findings import Finding
from ..core.analyses.plan import Plan, stages
from ..core.analyses.variants.stored import RANKINGS
from ..core.engine.store import stamp
from ..core.engine.task import AnyTask
from ..core.errors import InputError
from ..core.features.subsets import Subset
from ..core.study.location import study_path
from ..core.study.study import Study
from .cache import Cache
from .edits import Edits
from .jobs import Job, Lane


@dataclass(frozen=True)
class Lanes:
    """The two queues of jobs."""

    asked: Lane  # what a user pressed a button for
    background: Lane


class Session:
    """One is shared by all of a server's requests."""

    def __init__(self, path: Path, read_only: bool = False, any_file: bool = False) -> None:
        self.path = study_path(path)
        self.root = self.path.parent.resolve()  # no path from a browser may leave it
        self.read_only = read_only
        self.any_file = any_file  # for `plot`, never for a server: its user may draw any file as a lane
        self.notice = ""
        self.findings: list[Finding] = []
        self.edits = Edits()
        self.deleted_subsets: dict[str, Subset] = {}  # so that deleting can be undone
        self.cache = Cache()
        self._study: Study | None = None
        self._opened = 0
        self._guard = threading.RLock()
        self._lanes: Lanes | None = None

    @property
    def study(self) -> Study:
        """The study as it now stands, opened on first use."""
        with self._guard:
            if self._study is None:
                if not self.path.exists():
                    raise InputError("There is no study here yet. Make one on the Data page.")
                self._study = Study(self.path, threads=1, read_only=self.read_only)
                self._opened += 1
            return self._study

    def has_study(self) -> bool:
        """Whether there is a study that opens."""
        try:
            return bool(self.study)
        except InputError:
            return False

    def refresh(self) -> None:
        """Called on each request, so that nothing stale is shown after a file has changed."""
        with self._guard:
            study = self._study
            changed = study.changed_files() if study else []
            if study and changed:
                self._study, self.findings = None, []
                rewritten = [path for path in changed if path != self.path and study.had(path)]
                if rewritten and all(path.exists() for path in changed):
                    self.notice = (
                        f"{rewritten[0].name} has changed. Results that depended on it are hidden until they are built "
                        "again."
                    )

    def switch(self, path: Path) -> None:
        """Serves another study from now on."""
        with self._guard:
            self.path, self._study, self.findings, self.edits = path, None, [], Edits()
            self.deleted_subsets = {}

    def state(self) -> dict[str, str]:
        """Marks that change when the study, the stored results, the saved subsets, the rankings or the jobs do."""
        store = self.path.with_suffix(".loopscope")
        opened = self._opened if self.has_study() else "none"
        results = max((stamp(folder) or (0, 0))[1] for folder in (store, *store.glob("results/*")))
        return {
            "_study": f"{opened} {stamp(self.path)}",
            "_results": str(results),
            "_subsets": str(stamp(store / "subsets.json")),
            "_rankings": str(stamp(store / RANKINGS)),
            "_jobs": " ".join(f"{job.number}{job.state}" for job in self.jobs),
        }

    @property
    def lanes(self) -> Lanes:
        """The queues, started on first use."""
        if self.read_only:
            raise InputError("This dashboard is read-only.")
        with self._guard:
            self._lanes = self._lanes or Lanes(Lane(cpu_count(), 5, warm=True), Lane(cpu_count(), 15, warm=False))
            return self._lanes

    @property
    def jobs(self) -> list[Job]:
        """Those that are waiting, running or failed."""
        return [*self._lanes.asked.jobs, *self._lanes.background.jobs] if self._lanes else []

    def start(self, build: bool) -> None:
        """Starts the warm workers, and perhaps the background build."""
        if self.lanes and build:
            self.build_everything()

    def build(self, title: str, tasks: Sequence[AnyTask], lacking: Callable[[], Sequence[AnyTask]] = list) -> None:
        """Queues tasks that a user asked for. The job goes on for as long as `lacking` then names new ones."""
        study = self.study

        def work(job: Job, lane: Lane) -> None:
            pending = tasks
            while pending:
                job.tasks |= frozenset(pending)
                lane.build(job, study, pending)
                pending = [task for task in lacking() if task not in job.tasks]

        self.lanes.asked.add(Job(title, work, frozenset(tasks)))

    def build_everything(self) -> None:
        """Queues, in the background, all that the pages open on."""
        self.notice, lane = "", self.lanes.background
        lane.cancel_all()
        for place, (title, plan) in enumerate(stages(self.study).items()):
            lane.add(Job(title, partial(self._build_stage, plan, place == 0)))

    def _build_stage(self, plan: Plan, first: bool, job: Job, lane: Lane) -> None:
        try:
            study = self.study.current()
            lane.build(job, study, plan.tasks(study))
        except InputError:
            if first:  # it reads every input, so the others would fail for the same reason
                lane.cancel_all()
            raise

    def inside(self, path: Path) -> Path:
        """The path, if it lies in the served folder, also through symbolic links."""
        if not path.resolve().is_relative_to(self.root):
            raise InputError(f"{path.name} lies outside the served folder. Copy or upload it there.")
        return path

    def close(self) -> None:
        """Stops the jobs and removes the cache."""
        for lane in (self._lanes.asked, self._lanes.background) if self._lanes else ():
            lane.close()
        self.cache.close()
