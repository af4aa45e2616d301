"""A step whose result is stored under the content of its inputs."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from ..genome.assembly import Assembly
from .result import Parts

if TYPE_CHECKING:
    from ..study.study import Study


@dataclass(frozen=True)
class File:
    """Among a task's inputs: the content of this input file, whatever its name."""

    source: str


@dataclass(frozen=True)
class Task(ABC):
    version: ClassVar[int] = 1  # raise it when the method changes the numbers
    disposable: ClassVar[bool] = False  # large, and only needed to compute other results

    @abstractmethod
    def describe(self) -> str:
        """A line for progress reports."""

    @abstractmethod
    def inputs(self, study: "Study") -> Any:
        """All that decides the result: settings, `File`s and other tasks, nested in lists and dicts."""

    @abstractmethod
    def compute(self, study: "Study") -> Parts: ...

    def cost(self, study: "Study") -> float:
        """Rough seconds on one core. Only the ratios matter, for the estimate of the time left."""
        return 0.5

    def memory(self, study: "Study") -> float:
        """Rough peak bytes."""
        return 0


def resolve(inputs: Any, identify: Callable[[Task | File | Assembly], object]) -> Any:
    """The inputs as plain JSON, with each task, file and assembly replaced by what `identify` says."""
    if isinstance(inputs, Task | File | Assembly):
        return identify(inputs)
    if isinstance(inputs, list | tuple):
        return [resolve(each, identify) for each in inputs]
    if isinstance(inputs, Mapping):
        return {name: resolve(each, identify) for name, each in inputs.items()}
    if dataclasses.is_dataclass(inputs):
        return resolve(vars(inputs), identify)
    return inputs
