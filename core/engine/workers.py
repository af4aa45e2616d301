"""Worker processes, and what each does with a task."""

import logging
import os
import threading
import time
import warnings
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

from ..errors import InputError
from ..study.study import Study
from .task import Task

_studies: dict[Path, Study] = {}  # a worker keeps its study, and so its parsed tracks, between tasks


def work(path: Path, task: Task, key: str, threads: int) -> None:
    """What a worker does, in a process here or on a cluster."""
    study = known.current() if (known := _studies.get(path)) else Study(path)
    _studies.clear()
    _studies[path], study.threads = study, threads
    if study.key(task) != key:
        raise InputError("The study or one of its files changed during the build. Build again to use it.")
    study.run(task)


def _start_worker(parent: int, niceness: int, warm: bool) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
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
