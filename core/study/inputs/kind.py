"""What a kind of input file declares."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from ...engine.parts import Reported
from ...engine.task import Task
from ..schema import StudyFile
from .head import Head


class Fit(Enum):
    """How well a file's content fits a kind of input."""

    NO = auto()
    IF_NAMED = auto()  # content cannot tell, so the kind's `pattern` decides
    LIKELY = auto()  # unless the name suggests another kind that fits
    CERTAIN = auto()  # whatever its name


class Reading(NamedTuple):
    """An input file, and the task that reads and checks it."""

    role: str  # as `check` prints it
    source: str
    task: Task[Any, Reported]


class InputKind(ABC):
    """Methods take the cell line's name for a kind that is `per_cell_line`, and otherwise an empty one."""

    key: str  # in the study file
    pattern: str | None = None  # searched for in `Head.name`, among the kinds that the content fits
    per_cell_line: bool = False

    @property
    def role(self) -> str | None:
        """Its name where a study is drafted; None where only the study file can name it."""
        return self.key

    def fit(self, head: Head) -> Fit:
        """Whether a file that begins so is of this kind."""
        return Fit.NO

    @abstractmethod
    def files(self, spec: StudyFile, cell: str) -> list[str]:
        """The sources that the study names under this key."""

    def helping_files(self, spec: StudyFile, cell: str) -> list[str]:
        """Further sources that their options name."""
        return []

    @abstractmethod
    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        """What `check` does with its files."""
