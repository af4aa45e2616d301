"""From a task to its result: today's if it is stored, an earlier method's meanwhile, or a new one."""

import re
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..io import limits
from ..io.memory import explained, require_library_room
from .keys import Keys
from .parts import Entries, Record, Result
from .store import Store
from .task import AnyTask, R, Task, Workspace

LESS_MEMORY = "Lower max_loops under [settings], use fewer tracks, or build with --no-importance."


@cache
def library_versions() -> dict[str, str]:
    """Those of LoopScope and of the libraries that it requires. They are recorded, but are no part of a key."""
    required = [line for line in metadata.requires("loopscope") or () if "extra ==" not in line]
    versions = {}
    for name in ("loopscope", *(re.split(r"[^\w.-]", line)[0] for line in required)):
        with suppress(metadata.PackageNotFoundError):  # one for another platform
            versions[name] = metadata.version(name)
    return versions


@cache
def fields_of(kind: type[AnyTask]) -> TypeAdapter[AnyTask]:
    """Converts tasks of one kind to and from the JSON of their fields."""
    return TypeAdapter(kind)


class Results:
    """The results of one snapshot of a study."""

    def __init__(self, workspace: Workspace, store: Store) -> None:
        self.workspace, self.store = workspace, store
        self.keys = Keys(workspace, store)

    def _folder(self, task: AnyTask) -> Path:
        return self.store.folder(type(task).__name__, task.disposable)

    def path(self, task: AnyTask) -> Path:
        """Where today's method stores the result."""
        return self._folder(task) / f"{self.keys.of(task)}.zip"

    def _open(self, task: Task[Any, R], path: Path) -> R | None:
        archive = self.store.load(path)
        if archive is None:
            return None
        result: R = task.gives(archive, earlier=path.stem != str(self.keys.of(task)))
        return result

    def current(self, task: Task[Any, R]) -> R | None:
        """The stored result of today's inputs and methods. Only these go into new results."""
        return self._open(task, self.path(task))

    def shown(self, task: Task[Any, R]) -> R | None:
        """The current result, or else the latest that an earlier method made from today's inputs."""
        current = self.current(task)
        if current:
            return current
        paths = self.store.of_subject(self._folder(task), self.keys.of(task).subject)
        return next(filter(None, (self._open(task, path) for path in paths)), None)

    def basis_path(self, result: Result, task: AnyTask) -> Path:
        """The file of `basis`."""
        if not result.earlier:
            return self.path(task)
        subject = self.keys.of(task).subject
        stem = result.record["made_from"].get(subject) if result.record else subject
        return self._folder(task) / f"{stem}.zip"

    def basis(self, result: Result, task: Task[Any, R]) -> R | None:
        """The result of `task` that `result` was made from. Their rows match, which those of two methods may not."""
        return self._open(task, self.basis_path(result, task))

    def run(self, task: Task[Any, R]) -> R:
        """The current result, computed and stored if it is missing. Every result is made here."""
        result = self.current(task)
        if result:
            return result
        with self.store.lock(str(self.keys.of(task)), task.describe()), explained(task.describe()):
            if not self.current(task):
                self.store.save(self.path(task), self._compute(task))
        result = self.current(task)
        if result is None:
            raise InputError(f"{self.path(task)} could not be read back after it was written. Check the disk.")
        return result

    def _compute(self, task: AnyTask) -> Entries:
        require_library_room()
        limits.require_memory(task.memory(self.workspace), task.describe(), LESS_MEMORY)
        # Sums in BLAS depend on its thread count; our own threads split work the same way every time.
        with threadpool_limits(1, "blas"):
            yield from task.compute(self.workspace)
        changed = self.workspace.changed_files()
        if changed:
            raise InputError(f"{changed[0].name} changed during the build. Build again to use the new file.")
        yield Result.record(self._record(task))

    def _record(self, task: AnyTask) -> Record:
        beneath = sorted(map(self.keys.of, self.keys.beneath(task)))
        return Record(
            task=fields_of(type(task)).dump_python(task, mode="json"),
            methods=self.keys.methods(task),
            made_from={key.subject: str(key) for key in beneath},
            libraries=library_versions(),
        )
