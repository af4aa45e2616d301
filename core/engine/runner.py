"""Runs tasks in dependency order: here, in worker processes, or on a Dask cluster."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait

from ..errors import InputError
from ..io import limits
from ..io.memory import is_out_of_memory
from .cluster import cluster
from .progress import Reporter, quiet
from .schedule import Schedule, Step, missing
from .task import AnyTask
from .workers import Buildable, local_workers, work

_SECONDS_WORTH_WORKERS = 15
_REPORT_SECONDS = 0.1


def _submit(executor: Executor, study: Buildable, step: Step, threads: int) -> Future[None]:
    try:
        return executor.submit(work, type(study), study.path, step.task, step.key, threads)
    except RuntimeError as error:  # the pool is broken, or cannot start its threads
        raise worker_error(error, step.task.describe()) from None


def run_on(executor: Executor, study: Buildable, schedule: Schedule, report: Reporter) -> int:
    """Returns the number of steps. On an error, the running ones finish first."""
    running: dict[Future[None], Step] = {}
    failure: BaseException | None = None
    while running or (schedule.waiting and not failure):
        if not failure:
            running |= {_submit(executor, study, step, schedule.threads[step]): step for step in schedule.start()}
        schedule.progress.tell(report)
        for future in wait(running, _REPORT_SECONDS, FIRST_COMPLETED).done:
            step, error = running.pop(future), future.exception()
            schedule.finish(step)
            if error and not failure:
                failure = worker_error(error, step.task.describe())
    if failure:
        raise failure
    return schedule.progress.done


def _run_here(study: Buildable, schedule: Schedule, report: Reporter) -> int:
    threads = study.threads
    try:
        while schedule.waiting:
            step = next(schedule.start())
            schedule.progress.tell(report)
            study.threads = schedule.threads[step]
            study.run(step.task)
            schedule.finish(step)
    finally:
        study.threads = threads
    return schedule.progress.done


def worker_error(error: BaseException, doing: str) -> BaseException:
    """The error to raise for one that came from a worker."""
    if isinstance(error, BrokenExecutor) or is_out_of_memory(error) or type(error).__name__ == "KilledWorker":
        return InputError(
            f"A worker died, most likely for lack of memory ({doing}). Finished results are kept: "
            "build again, with a lower --jobs or max_loops."
        )
    return error


def run_tasks(
    study: Buildable,
    tasks: Iterable[AnyTask],
    jobs: int | None = None,
    scheduler: str | None = None,
    report: Reporter = quiet,
) -> int:
    """Computes what is missing and returns the number of steps. `jobs` is the number of cores to use in all."""
    jobs = jobs or study.threads
    todo = missing(study.results, tasks)
    if not todo:
        return 0
    if scheduler:
        with cluster(scheduler) as (executor, slots):
            return run_on(executor, study, Schedule(study.results, todo, slots, None), report)
    costs = [task.cost(study) for task in todo]
    # One main step uses the cores better by itself, without the seconds that new processes take to start.
    if sum(costs) - max(costs) < _SECONDS_WORTH_WORKERS and max(task.memory(study) for task in todo) < limits.GB:
        return _run_here(study, Schedule(study.results, todo, 1, jobs), report)
    workers = local_workers(jobs)
    try:
        return run_on(workers, study, Schedule(study.results, todo, jobs, jobs), report)
    finally:
        workers.shutdown(kill_workers=True)
