"""The order in which missing results are computed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..io import limits
from .keys import Key
from .progress import Progress
from .results import Results
from .task import AnyTask

_LOOKAHEAD = 200  # steps; later ones wait even if they are ready, which keeps the order of usefulness
_MEMORY_A_CORE = 2.5 * limits.GB  # large steps wait for each other above it, so that a laptop stays usable


def missing(results: Results, tasks: Iterable[AnyTask]) -> list[AnyTask]:
    """The tasks without a current result, each after those it needs, otherwise in the order given."""
    seen: set[Key] = set()
    found: list[AnyTask] = []

    def visit(task: AnyTask) -> None:
        key = results.keys.of(task)
        if key in seen:
            return
        seen.add(key)
        if not results.current(task):
            for needed in results.keys.needs(task):
                visit(needed)
            found.append(task)

    for task in tasks:
        visit(task)
    return found


@dataclass(frozen=True)
class Step:
    """A missing task, with what the schedule must know of it."""

    task: AnyTask
    key: Key
    needs: frozenset[Key]
    cost: float
    memory: float

    @classmethod
    def of(cls, results: Results, task: AnyTask) -> "Step":
        """The step of a task, as the study now stands."""
        needs = frozenset(map(results.keys.of, results.keys.needs(task)))
        return cls(task, results.keys.of(task), needs, task.cost(results.workspace), task.memory(results.workspace))


class Schedule:
    """Which steps may start: those whose inputs are there, as long as slots, cores and memory last."""

    def __init__(self, results: Results, tasks: Iterable[AnyTask], slots: int, cores: int | None) -> None:
        """`cores` is None on a cluster, whose workers have one each."""
        self.waiting = [Step.of(results, task) for task in missing(results, tasks)]
        self.threads: dict[Step, int] = {}  # of the running steps
        self.progress = Progress(len(self.waiting), total_cost=sum(step.cost for step in self.waiting))
        self._unfinished = {step.key for step in self.waiting}
        self._slots, self._cores = slots, cores or slots
        self._budget = min(limits.available_memory(), _MEMORY_A_CORE * cores) if cores else math.inf
        self._shares_cores = cores is not None

    def start(self) -> Iterator[Step]:
        """The steps to start now. Each counts as running from when it is taken."""
        ready = [step for step in self.waiting[:_LOOKAHEAD] if not step.needs & self._unfinished]
        for place, step in enumerate(ready):
            free_cores = self._cores - sum(self.threads.values())
            room = min(self._slots - len(self.threads), free_cores)
            if not room:
                return
            if self.threads and step.memory + sum(running.memory for running in self.threads) > self._budget:
                continue  # a smaller one may fit
            self.waiting.remove(step)
            self.threads[step] = free_cores // min(len(ready) - place, room) if self._shares_cores else 1
            self.progress.running.append(step.task.describe())
            yield step

    def finish(self, step: Step) -> None:
        """Frees the step's cores, and lets those that need it start."""
        del self.threads[step]
        self._unfinished.discard(step.key)
        self.progress.running.remove(step.task.describe())
        self.progress.done += 1
        self.progress.done_cost += step.cost
