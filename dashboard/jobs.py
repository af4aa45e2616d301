"""Queues of work that run beside the server, in worker processes that can be killed."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.engine.runner import run_on, worker_error
from ..core.engine.schedule import Schedule
from ..core.engine.task import AnyTask
from ..core.engine.workers import local_workers
from ..core.errors import InputError
from ..core.io import limits
from ..core.io.memory import explained
from ..core.study.study import Study

log = logging.getLogger("loopscope")
_CANCEL_CHECK_SECONDS, _CLOSING_SECONDS = 0.2, 10
_numbers = itertools.count(1)


class Cancelled(Exception):
    """Ends a job at its next report."""


@dataclass
class Job:
    """A piece of work, and how far it has come."""

    title: str
    work: Callable[["Job", "Lane"], None]
    tasks: frozenset[AnyTask] = frozenset()
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    status: str = "Waiting its turn"
    share: float | None = None
    number: int = field(default_factory=lambda: next(_numbers))

    @property
    def active(self) -> bool:
        """Whether it is waiting or running."""
        return self.state in ("queued", "running")

    def report(self, text: str, share: float | None) -> None:
        """A `Reporter` that also notices a cancellation."""
        if self.state == "cancelled":
            raise Cancelled
        self.status, self.share = text, share or None  # a bar at 0 looks stuck


class Lane:
    """Jobs run one after another, at a lower priority than the server so that pages stay quick."""

    def __init__(self, cores: int, niceness: int, warm: bool) -> None:
        self.jobs: list[Job] = []
        self._cores, self._niceness, self._warm = cores, niceness, warm
        self._workers: Any = None
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._guard = threading.Lock()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def add(self, job: Job) -> None:
        """Queues the job, unless an active one has all its tasks."""
        with self._guard:
            waiting = [other for other in self.jobs if other.active]
            if job.tasks and any(job.tasks <= other.tasks for other in waiting):
                return
            if len(waiting) >= limits.MAX_QUEUED_JOBS:
                raise InputError(
                    f"{len(waiting)} jobs are waiting, which is the limit. Let some finish, or cancel them."
                )
            failed = [other for other in self.jobs if other.state == "failed" and other.title != job.title]
            self.jobs = [*failed, *waiting, job]
        self._queue.put(job)

    def cancel_all(self) -> None:
        """Cancels the running job and those that wait."""
        for job in self.jobs:
            job.state = "cancelled"

    def close(self) -> None:
        """Ends the lane and its workers."""
        self.cancel_all()
        self._queue.put(None)
        self._thread.join(_CLOSING_SECONDS)

    @property
    def workers(self) -> Any:
        """Started on first use."""
        if self._workers is None:
            self._workers = local_workers(self._cores, self._niceness, self._warm)
        return self._workers

    def build(self, job: Job, study: Study, tasks: Iterable[AnyTask]) -> None:
        """Computes the missing tasks as part of a job."""
        run_on(self.workers, study, Schedule(study.results, tasks, self._cores, self._cores), job.report)

    def call(self, job: Job, function: Callable[..., Any], *arguments: Any) -> Any:
        """Runs a function in a worker as part of a job."""
        future = self.workers.submit(function, *arguments)
        while not wait([future], _CANCEL_CHECK_SECONDS).done:
            job.report("Working", None)
        error = future.exception()
        if error:
            raise worker_error(error, job.title)
        return future.result()

    def _stop_workers(self) -> None:
        if self._workers is not None:
            self._workers.shutdown(kill_workers=True)
            self._workers = None

    def _warm_up(self) -> None:
        """Starts the processes, so that a short job does not wait for imports."""
        try:
            self.workers.submit(int)
        except (RuntimeError, OSError, MemoryError):  # the next job tries again, and shows the cause
            self._workers = None

    def _serve(self) -> None:
        while True:
            if self._warm:
                self._warm_up()
            elif self._queue.empty():
                self._stop_workers()
            job = self._queue.get()
            if job is None:
                return self._stop_workers()
            if job.state == "queued":
                self._run(job)

    def _run(self, job: Job) -> None:
        job.state, job.status = "running", "Starting"
        try:
            with explained(job.title):
                job.work(job, self)
            job.state = "done"
            return
        except Cancelled:
            pass
        except InputError as error:
            job.state, job.status = "failed", str(error)
        except Exception as error:  # the lane must outlive any job
            log.exception(job.title)
            job.state, job.status = "failed", f"{type(error).__name__}: {error}"
        self._stop_workers()
