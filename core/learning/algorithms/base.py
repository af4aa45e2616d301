"""What every estimator offers, and what more an algorithm of the balanced comparison declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from ...errors import InputError
from ...genome.arrays import Array
from ..dataset import Dataset

Settings: TypeAlias = Mapping[str, Any]
State: TypeAlias = dict[str, Any]  # arrays and JSON values, each of which can be a part of a stored result

FLOAT_BYTES = 4
_COLUMNS_OF_OVERHEAD = 1000  # a fit on no columns still takes about as long as one on this many


class Shape(NamedTuple):
    """The size of a training matrix. Peak tracks give columns that are mostly 0; others give `dense_columns`."""

    rows: int
    columns: int
    dense_columns: int = 0


@dataclass
class Estimator(ABC):
    """As in scikit-learn: settings go to the constructor, `fit` returns the fitted estimator, `predict` applies it."""

    version: ClassVar[int] = 1  # raise it when the same settings give other numbers
    threaded: ClassVar[bool] = False  # one fit keeps several cores busy
    seconds_a_million_cells: ClassVar[float] = 0.15
    bytes_a_cell: ClassVar[float] = 8  # of copies, beside the dataset itself

    settings: Settings = field(default_factory=dict)
    seed: int = 0
    threads: int = 1

    @abstractmethod
    def fit(self, data: Dataset, rows: Array) -> Self:
        """The rows are named, not cut out, so that a large matrix is copied at most once."""

    @abstractmethod
    def predict(self, values: Array) -> Array:
        """(rows, …). For classes, a score from 0 to 1."""

    @abstractmethod
    def save(self) -> State:
        """All that `predict` needs, without pickle."""

    @abstractmethod
    def load(self, state: State) -> Self:
        """Becomes the estimator that gave this state."""

    def importance(self) -> Array | None:
        """After `fit`, where the model has one: a value for each column, adding over columns."""
        return None

    @classmethod
    def methods(cls) -> dict[str, object]:
        """For a task's `methods`: the version of this estimator, and of those that it builds on."""
        return {kind.__name__: kind.version for kind in cls.__mro__ if issubclass(kind, Estimator)}

    def cost(self, shape: Shape) -> float:
        """Rough seconds of one fit on one core."""
        return 0.1 + self.seconds_a_million_cells * shape.rows * (shape.columns + _COLUMNS_OF_OVERHEAD) / 1e6

    def memory(self, shape: Shape) -> float:
        """Rough peak bytes of one fit."""
        return self.bytes_a_cell * shape.rows * shape.columns

    def fitted_bytes(self, shape: Shape) -> float:
        """Rough bytes that the fitted estimator goes on holding."""
        return 0


class Algorithm(Estimator):
    """An estimator that users choose by name. To add one, subclass this and list it in `registry.ALGORITHMS`."""

    name: ClassVar[str]
    label: ClassVar[str]
    defaults: ClassVar[Settings]
    tunable: ClassVar[frozenset[str]] = frozenset()  # further settings that a study may give
    paper_settings: ClassVar[Mapping[str, Settings]] = {}  # by cell line, where the paper's differ from `defaults`
    has_importance: ClassVar[bool] = False
    reads_by_column: ClassVar[bool] = False  # a matrix in Fortran order then saves a copy
    models_are_kept: ClassVar[bool] = False  # in its results, for scoring other pairs
    prediction_share: ClassVar[float] = 0.01  # of a fit's time that scoring its test rows takes
    keeps_rows: ClassVar[bool] = False  # the fitted model holds its training rows

    def save_without_rows(self) -> State:
        """As `save`, less any training rows, which the folds of one dataset would each repeat."""
        return self.save()

    def load_with_rows(self, state: State, training_values: Callable[[], Array]) -> Self:
        """Becomes the estimator that gave this state by `save_without_rows`."""
        return self.load(state)

    @abstractmethod
    def _learn(self, data: Dataset, rows: Array) -> None: ...

    def fit(self, data: Dataset, rows: Array) -> Self:
        try:
            self._learn(data, rows)
        except (ValueError, TypeError) as error:
            if self.settings == self.defaults:
                raise
            raise InputError(f"algorithms.{self.name}: {str(error).splitlines()[0]}") from error
        return self
