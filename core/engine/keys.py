"""The two halves of a result's name: what was asked of which inputs, and by which methods it was answered."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from ..genome.assembly import Assembly
from .store import Store
from .task import AnyTask, File, Task, Workspace

_SUBJECT_SCHEME = 1  # a subject is the whole key of format 1, whose results are thereby found
_SUBJECT_DIGITS = 32
_METHOD_DIGITS = 16


class Key(NamedTuple):
    """Results of one subject differ only in the methods that made them."""

    subject: str
    method: str

    def __str__(self) -> str:
        return f"{self.subject}-{self.method}"


def _digest(value: object, digits: int) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:digits]


def _resolve(inputs: Any, identify: Callable[[AnyTask | File | Assembly], object]) -> Any:
    """The inputs as plain JSON, with each task, file and assembly replaced by what `identify` says."""
    if isinstance(inputs, Task | File | Assembly):
        return identify(inputs)
    if isinstance(inputs, list | tuple):
        return [_resolve(item, identify) for item in inputs]
    if isinstance(inputs, Mapping):
        return {name: _resolve(item, identify) for name, item in inputs.items()}
    if dataclasses.is_dataclass(inputs):
        return _resolve(vars(inputs), identify)
    return inputs


class Keys:
    """The keys of tasks in one snapshot of a study. Each is worked out once."""

    def __init__(self, workspace: Workspace, store: Store) -> None:
        self._workspace, self._store = workspace, store
        self._known: dict[AnyTask, tuple[Key, list[AnyTask]]] = {}

    def of(self, task: AnyTask) -> Key:
        """The key covers the task's inputs and methods, and those of every task beneath it."""
        return self._worked_out(task)[0]

    def needs(self, task: AnyTask) -> list[AnyTask]:
        """The tasks among this one's inputs."""
        return self._worked_out(task)[1]

    def beneath(self, task: AnyTask) -> set[AnyTask]:
        """The tasks that this one needs, those that they need, and so on."""
        found: set[AnyTask] = set()
        waiting = list(self.needs(task))
        while waiting:
            needed = waiting.pop()
            if needed not in found:
                found.add(needed)
                waiting += self.needs(needed)
        return found

    def methods(self, task: AnyTask) -> dict[str, object]:
        """The task's own version, and the shared methods that it declares."""
        return {type(task).__name__: task.version, **task.methods(self._workspace)}

    @cached_property
    def _assembly(self) -> str:
        assembly = self._workspace.assembly
        return _digest([list(assembly.sizes.items()), assembly.checked], _SUBJECT_DIGITS)

    def _worked_out(self, task: AnyTask) -> tuple[Key, list[AnyTask]]:
        if task in self._known:
            return self._known[task]
        needs: list[AnyTask] = []

        def identify(thing: AnyTask | File | Assembly) -> str:
            if isinstance(thing, Task):
                needs.append(thing)
                return self.of(thing).subject
            if isinstance(thing, File):
                return self._store.content_hash(thing.source, self._workspace.locate(thing.source))
            return self._assembly

        inputs = _resolve(task.inputs(self._workspace), identify)
        subject = _digest([type(task).__name__, _SUBJECT_SCHEME, inputs], _SUBJECT_DIGITS)
        # Sorted, as the subject sorts its dicts: their order in the study file decides nothing.
        method = _digest([self.methods(task), sorted(self.of(needed) for needed in needs)], _METHOD_DIGITS)
        self._known[task] = Key(subject, method), needs
        return self._known[task]
