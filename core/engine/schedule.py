"""The order in which missing results are computed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..io import limits
from ..study.study import Study
from .progress import Progress
from .task import Task

_LOOKAHEAD = 200
_MEMORY_A_CORE = 2.5 * limits.GB  # large steps wait for each other above it, so that a laptop stays usable


def missing(study: Study, tasks: Iterable[Task]) -> list[Task]:
    """The tasks without a result, each after those it needs, otherwise in the order given."""
    found: dict[str, Task | None] = {}

    def visit(task: Task) -> None:
        if (key := study.key(task)) not in found:
            absent = not study.stored(task)
            for needed in study.needs(task) if absent else ():
                visit(needed)
            found[key] = task if absent else None

    for task in tasks:
        visit(task)
    return [task for task in found.values() if task]


@dataclass(frozen=True)
class Step:
    task: Task
    key: str
    needs: frozenset[str]
    cost: float
    memory: float

    @classmethod
    def of(cls, study: Study, task: Task) -> "Step":
        needs = frozenset(map(study.key, study.needs(task)))
        return cls(task, study.key(task), needs, task.cost(study), task.memory(study))


class Schedule:
    """Which steps may start: those whose inputs are there, as long as slots, cores and memory last."""

    def __init__(self, study: Study, tasks: Iterable[Task], slots: int, cores: int | None) -> None:
        """`cores` is None on a cluster, whose workers have one each."""
        self.waiting = [Step.of(study, task) for task in missing(study, tasks)]
        self.threads: dict[Step, int] = {}  # of the running steps
        self.progress = Progress(len(self.waiting), total_cost=sum(step.cost for step in self.waiting))
        self._unfinished = {step.key for step in self.waiting}
        self._slots, self._cores = slots, cores or slots
        self._budget = min(limits.available_memory(), _MEMORY_A_CORE * cores) if cores else math.inf
        self._shares_cores = cores is not None

    def start(self) -> Iterator[Step]:
        ready = [step for step in self.waiting[:_LOOKAHEAD] if not step.needs & self._unfinished]
        for place, step in enumerate(ready):
            free = self._cores - sum(self.threads.values())
            if not (room := min(self._slots - len(self.threads), free)):
                return
            if self.threads and step.memory + sum(each.memory for each in self.threads) > self._budget:
                continue  # a smaller one may fit
            self.waiting.remove(step)
            self.threads[step] = free // min(len(ready) - place, room) if self._shares_cores else 1
            self.progress.running.append(step.task.describe())
            yield step

    def finish(self, step: Step) -> None:
        del self.threads[step]
        self._unfinished.discard(step.key)
        self.progress.running.remove(step.task.describe())
        self.progress.done += 1
        self.progress.done_cost += step.cost
