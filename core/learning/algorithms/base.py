"""What every algorithm offers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...genome.arrays import Array

Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Training:
    """The rows are named, not cut out, so that each algorithm copies a large matrix at most once."""

    values: Array  # (pairs, columns)
    labels: Array
    rows: Array
    seed: int
    threads: int = 1


@dataclass(frozen=True)
class Model:
    score: Callable[[Array], Array]  # 0 to 1 for each row; above 0.5 means a loop
    importance: Array | None = None  # per column, adding over columns
    export: Callable[[], Any] | None = None  # JSON that restores the model, where its library has such a form


@dataclass(frozen=True)
class Algorithm:
    label: str
    fit: Callable[[Training, Settings], Model]
    defaults: Settings
    tunable: frozenset[str]  # further settings that a study may give
    seconds: float  # rough time per million cells of the matrix
    is_tree: bool = False
    threaded: bool = False  # one fit keeps several cores busy
