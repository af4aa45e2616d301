"""A step whose result is stored under all that decides it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeAlias, TypeVar, get_args

from ..genome.assembly import Assembly
from .parts import Entries, Result

R = TypeVar("R", bound=Result)
Gives = TypeVar("Gives", bound=Result, covariant=True)
Within = TypeVar("Within", bound="Workspace", contravariant=True)


class Workspace(Protocol):
    """All that the engine, and any task that only reads files, knows of a study."""

    threads: int

    @property
    def assembly(self) -> Assembly:
        """The chromosomes."""

    def locate(self, source: str) -> Path:
        """Where an input lies, or would lie."""

    def existing(self, source: str) -> Path:
        """The same, or an `InputError` if it is not there."""

    def changed_files(self) -> list[Path]:
        """The inputs that have changed since the study was opened."""

    def run(self, task: "Task[Any, R]", /) -> R:
        """The task's result, computed if it is missing."""


class Getter(Protocol):
    """A way to a task's result: `Study.run` in a build, or only what is stored on a page."""

    def __call__(self, task: "Task[Any, R]", /) -> R: ...


@dataclass(frozen=True)
class File:
    """Among a task's inputs: the content of this input file, whatever its name."""

    source: str


@dataclass(frozen=True)
class Task(ABC, Generic[Within, Gives]):
    """`Task[kind of study, kind of result]`. Subclasses are frozen dataclasses, so they cross processes.

    The class's name and its `inputs` are the result's subject, by which stored results are found again in later
    versions: they must not change. A change of method belongs in `version` or `methods`.
    """

    version: ClassVar[int] = 1  # raise it when `compute` gives other numbers
    disposable: ClassVar[bool] = False  # large, and only needed to compute other results
    gives: ClassVar[type[Any]]
    kinds: ClassVar[dict[str, type["AnyTask"]]] = {}  # every subclass, by name

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Task.kinds[cls.__name__] = cls
        for base in vars(cls).get("__orig_bases__", ()):
            cls.gives = get_args(base)[-1]

    @abstractmethod
    def describe(self) -> str:
        """A line for progress reports."""

    @abstractmethod
    def inputs(self, study: Within) -> object:
        """All that the user decides: settings, `File`s and other tasks, nested in (named) tuples, lists and dicts."""

    def methods(self, study: Within) -> Mapping[str, object]:
        """The versions and constants of shared code that `compute` relies on. Those of input tasks count anyway."""
        return {}

    @abstractmethod
    def compute(self, study: Within) -> Entries:
        """The parts of the result."""

    def cost(self, study: Within) -> float:
        """Rough seconds on one core. Only the ratios matter, for the estimate of the time left."""
        return 0.5

    def memory(self, study: Within) -> float:
        """Rough peak bytes."""
        return 0


AnyTask: TypeAlias = Task[Any, Result]
