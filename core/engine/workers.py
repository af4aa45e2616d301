"""Worker processes, and what each does with a task."""

import logging
import os
import threading
import time
import warnings
from pathlib import Path
from typing import Any, Protocol, Self

from loky import ProcessPoolExecutor

from ..errors import InputError
from .keys import Key
from .results import Results
from .task import AnyTask, Workspace

_PARENT_CHECK_SECONDS = 0.5


class Buildable(Workspace, Protocol):
    """A study that another process can open again by its path."""

    path: Path
    results: Results

    def __init__(self, path: Path) -> None: ...

    def current(self) -> Self:
        """This snapshot, or a new one if a file has changed."""


_studies: dict[Path, Buildable] = {}  # a worker keeps its last study, and so its parsed tracks, between tasks


def work(kind: type[Buildable], path: Path, task: AnyTask, key: Key, threads: int) -> None:
    """What a worker does, in a process here or on a cluster."""
    study = _studies[path].current() if path in _studies else kind(path)
    _studies.clear()
    _studies[path], study.threads = study, threads
    if study.results.keys.of(task) != key:
        raise InputError(
            "The study or one of its files changed during the build, or a worker has another version of LoopScope. "
            "Build again."
        )
    study.run(task)


def _start_worker(parent: int, niceness: int, warm: bool) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_CHECK_SECONDS)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)
    if warm:
        import xgboost  # noqa: F401


def local_workers(count: int, niceness: int = 0, warm: bool = False) -> Any:
    """Fresh processes, never forks: a fork hangs once its parent has run threaded XGBoost."""
    warnings.filterwarnings("ignore", "A worker was restarted")  # after a large fit, which returns its memory
    quiet = {
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_WAIT_POLICY": "passive",  # threads that spin starve the other workers and the server
        "PYTHONWARNINGS": "ignore:Stochastic Optimizer",
    }
    return ProcessPoolExecutor(count, initializer=_start_worker, initargs=(os.getpid(), niceness, warm), env=quiet)
