"""The order in which missing results are computed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..io import limits
from .keys import Key
from .progress import Progress
from .results import LESS_MEMORY, Results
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
        self._free = limits.available_memory() if cores else math.inf
        self._budget = min(self._free, _MEMORY_A_CORE * cores) if cores else math.inf
        self._shares_cores = cores is not None
        self._results = results
        self._too_large = [step.task for step in self.waiting if step.memory > self._free]
        self._beneath_too_large = {
            results.keys.of(needed) for task in self._too_large for needed in results.keys.beneath(task)
        }

    def _is_ready(self, step: Step) -> bool:
        return not step.needs & self._unfinished

    def _ready(self) -> list[Step]:
        """While a step seems too large, nothing trains. Its size is a guess until its inputs are read, so they are."""
        if self._too_large:
            reading = [
                step
                for step in self.waiting
                if step.key in self._beneath_too_large and not step.memory and self._is_ready(step)
            ]
            if reading or self.threads:
                return reading
            self._refuse_too_large()
        return list(filter(self._is_ready, self.waiting[:_LOOKAHEAD]))

    def _refuse_too_large(self) -> None:
        """A step is refused only if it cannot fit on one thread, where it needs least."""
        workspace = self._results.workspace
        threads, workspace.threads = workspace.threads, 1
        try:
            for task in self._too_large:
                limits.require_memory(task.memory(workspace), task.describe(), LESS_MEMORY)
        finally:
            workspace.threads = threads
        self._too_large = []
        self.waiting = [Step.of(self._results, step.task) for step in self.waiting]
        self.progress.total_cost = self.progress.done_cost + sum(step.cost for step in self.waiting)

    def start(self) -> Iterator[Step]:
        """The steps to start now. Each counts as running from when it is taken."""
        ready = self._ready()
        for place, step in enumerate(ready):
            free_cores = self._cores - sum(self.threads.values())
            room = min(self._slots - len(self.threads), free_cores)
            if not room:
                return
            if self.threads and step.memory + sum(running.memory for running in self.threads) > self._budget:
                continue  # a smaller one may fit
            self.waiting.remove(step)
            takes_more_cores = self._shares_cores and step.memory <= self._free
            self.threads[step] = free_cores // min(len(ready) - place, room) if takes_more_cores else 1
            self.progress.running.append(step.task.describe())
            yield step

    def finish(self, step: Step) -> None:
        """Frees the step's cores, and lets those that need it start."""
        del self.threads[step]
        self._unfinished.discard(step.key)
        self.progress.running.remove(step.task.describe())
        self.progress.done += 1
        self.progress.done_cost += step.cost
