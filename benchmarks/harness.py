"""Timing, peak memory and the real study, for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import psutil

WORK = Path(os.environ.get("LOOPSCOPE_WORK", Path(__file__).parent / "work"))
LOOPSCOPE = [sys.executable, "-m", "loopscope.core.cli"]

Rows: TypeAlias = Iterator[tuple[str, str]]  # what was measured, and the figure


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float
    cpu_seconds: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    value = call()
    return time.perf_counter() - started, value


def _cpu_of_ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(*command: object, watch: Callable[[float], None] | None = None) -> Usage:
    """Wall time, and the peak memory and CPU time summed over the process and its children."""
    cpu_before = _cpu_of_ended_children()
    started, peak = time.perf_counter(), 0
    log = WORK / "last-command.log"
    with log.open("w") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        tree = psutil.Process(process.pid)
        while process.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in (tree, *tree.children(recursive=True))))
            except psutil.Error:
                continue
            elapsed = time.perf_counter() - started
            if watch:
                watch(elapsed)
            time.sleep(min(0.2, 0.01 + elapsed / 200))
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{log.read_text()}")
    return Usage(time.perf_counter() - started, peak / 1e9, _cpu_of_ended_children() - cpu_before)


def loopscope(*arguments: object, watch: Callable[[float], None] | None = None) -> Usage:
    return run(*LOOPSCOPE, *arguments, watch=watch)


def real_study(name: str = "encode") -> Path:
    """The `encode` example, from LOOPSCOPE_DATA if that is set and by download otherwise."""
    source = ["--from", os.environ["LOOPSCOPE_DATA"]] if "LOOPSCOPE_DATA" in os.environ else []
    loopscope("example", "encode", WORK / name, *source)
    return WORK / name
