"""Removes the stored results that nothing leads to any more."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from ..errors import InputError
from .parts import Result
from .results import Results, fields_of
from .task import AnyTask, Task


@dataclass(frozen=True)
class Cleaning:
    """How many results were removed, the bytes that freed, and how many stay."""

    removed: int
    freed: int
    kept: int


def _recorded_tasks(results: Results, paths: Iterable[Path]) -> Iterator[AnyTask]:
    """The tasks that made these files. Users can ask for more kinds of result than could be listed."""
    for path in paths:
        archive = results.store.load(path)
        record = Result(archive).record if archive else None
        if record and path.parent.name in Task.kinds:
            with suppress(ValidationError, InputError):  # a task that today's version has no use for
                yield fields_of(Task.kinds[path.parent.name]).validate_python(record["task"])


def _in_use(results: Results, task: AnyTask) -> Iterator[Path]:
    """The result that shows for this task, and those that it was made from."""
    try:
        shown = results.shown(task)
    except InputError:  # its cell line or track has left the study
        return
    if shown:
        yield shown.path
        for needed in results.keys.beneath(task):
            yield results.basis_path(shown, needed)


def clean(results: Results, wanted: Iterable[AnyTask]) -> Cleaning:
    """Keeps the results of any stored task whose inputs still hold and of the `wanted` ones, with all beneath them.

    `wanted` finds those that do not name their task, as in format 1, or that name a cell line since renamed.
    """
    paths = results.store.result_files()
    unused, seen = set(paths), set[AnyTask]()
    for task in chain(_recorded_tasks(results, paths), wanted):
        if not unused:
            break
        if task not in seen:
            seen.add(task)
            unused.difference_update(_in_use(results, task))
    if results.workspace.changed_files():
        raise InputError("The study or one of its files changed meanwhile, so nothing was removed. Run it again.")
    return Cleaning(len(unused), sum(map(results.store.remove, unused)), len(paths) - len(unused))
