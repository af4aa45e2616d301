"""What a kind of input file declares."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...engine.parts import Reported
from ...engine.task import Task
from ..schema import StudyFile


class Reading(NamedTuple):
    """An input file, and the task that reads and checks it."""

    role: str  # as `check` prints it
    source: str
    task: Task[Any, Reported]


class InputKind(ABC):
    """Methods take the cell line's name for a kind that is `per_cell_line`, and otherwise an empty one."""

    key: str  # in the study file
    pattern: str | None = None  # what suggests this kind in a file's name, in lower case and without .gz
    per_cell_line: bool = False

    @property
    def role(self) -> str | None:
        """Its name where a study is drafted; None where only the study file can name it."""
        return self.key

    @abstractmethod
    def files(self, spec: StudyFile, cell: str) -> list[str]:
        """The sources that the study names under this key."""

    def helping_files(self, spec: StudyFile, cell: str) -> list[str]:
        """Further sources that their options name."""
        return []

    @abstractmethod
    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        """What `check` does with its files."""
