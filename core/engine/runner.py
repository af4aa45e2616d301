"""Runs tasks in dependency order: here, in worker processes, or on a Dask cluster."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait

from ..errors import InputError
from ..io import limits
from ..study.study import Study
from .cluster import cluster
from .progress import Reporter, quiet
from .schedule import Schedule, Step, missing
from .task import Task
from .workers import local_workers, work

_SECONDS_WORTH_WORKERS = 15


def run_on(executor: Executor, study: Study, schedule: Schedule, report: Reporter) -> int:
    """Returns the number of steps. On an error, the running ones finish first."""
    running: dict[Future[None], Step] = {}
    failure: BaseException | None = None
    while running or (schedule.waiting and not failure):
        for step in () if failure else schedule.start():
            try:
                running[executor.submit(work, study.path, step.task, step.key, schedule.threads[step])] = step
            except BrokenExecutor as broken:
                raise _explained(broken, step.task) from broken
        schedule.progress.tell(report)
        for future in wait(running, 0.1, FIRST_COMPLETED).done:
            schedule.finish(step := running.pop(future))
            if (error := future.exception()) and not failure:
                failure = _explained(error, step.task)
    if failure:
        raise failure
    return schedule.progress.done


def _run_here(study: Study, schedule: Schedule, report: Reporter) -> int:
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


def _explained(error: BaseException, task: Task) -> BaseException:
    if isinstance(error, BrokenExecutor | MemoryError) or type(error).__name__ == "KilledWorker":
        return InputError(
            f"A worker died, most likely for lack of memory ({task.describe()}). Finished results are kept: "
            "build again, with a lower --jobs or max_loops."
        )
    return error


def run_tasks(
    study: Study, tasks: Iterable[Task], jobs: int | None = None, scheduler: str | None = None, report: Reporter = quiet
) -> int:
    """Computes what is missing and returns the number of steps. `jobs` is the number of cores to use in all."""
    jobs = jobs or study.threads
    if not (todo := missing(study, tasks)):
        return 0
    if scheduler:
        with cluster(scheduler) as (executor, slots):
            return run_on(executor, study, Schedule(study, todo, slots, None), report)
    costs = [task.cost(study) for task in todo]
    # One main step uses the cores better by itself, without the seconds that new processes take to start.
    if sum(costs) - max(costs) < _SECONDS_WORTH_WORKERS and max(task.memory(study) for task in todo) < limits.GB:
        return _run_here(study, Schedule(study, todo, 1, jobs), report)
    workers = local_workers(jobs)
    try:
        return run_on(workers, study, Schedule(study, todo, jobs, jobs), report)
    finally:
        workers.shutdown(kill_workers=True)
