"""One algorithm on one subset of one cell line under one protocol."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...engine.parts import Entries
from ...engine.task import Task
from ...errors import InputError
from ...features.matrix import Matrix, MatrixInputs
from ...features.subsets import ALL, Subset
from ...genome.windows import LAYOUTS
from ...learning.algorithms.base import Algorithm, Settings, Shape
from ...learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM
from ...learning.cross_validation import peak_memory
from ...learning.evaluation import Classification, evaluation_methods
from ...pairs.sample import DEFAULT_NEGATIVES, NEGATIVES, Sample
from ...study.study import Study
from .estimators import estimator_for
from .protocols import PAPER, PROTOCOLS, STRICT, evaluate, most_splits, protocol_splits

_LARGEST_TRAINING_SHARE = 0.9  # of the sample, as folds are uneven


def matrix_for(study: Study, sample: Sample, subset: Subset, layout: str) -> Matrix:
    """The subset's tracks that the sample's cell line has."""
    tracks = subset.tracks_in(study, sample.cell)
    if not tracks:
        raise InputError(f"{sample.cell} has no track of the subset {subset.name!r}.")
    return Matrix(sample, tuple(tracks), layout, subset.ranges)


def fitting_methods(algorithm: str) -> dict[str, object]:
    """The `methods` of every task that trains this algorithm as a `Fit` does."""
    return {Fit.__name__: Fit.version, **evaluation_methods(), **ALGORITHMS[algorithm].methods()}


def require_known(what: str, name: str, known: Collection[str]) -> None:
    """Refuses a name that is not among the known ones, and lists those."""
    if name not in known:
        raise InputError(f"Unknown {what} {name!r}. Choose from {', '.join(known)}.")


class FitInputs(NamedTuple):
    """What decides a fit. The seed is the sample's."""

    matrix: MatrixInputs
    algorithm: str
    settings: Settings
    protocol: str


@dataclass(frozen=True)
class Fit(Task[Study, Classification]):
    """The algorithm's held-out scores and metrics."""

    version = 2

    cell: str
    subset: Subset = ALL
    algorithm: str = MAIN_ALGORITHM
    protocol: str = STRICT
    negatives: str = DEFAULT_NEGATIVES
    layout: str | None = None  # where it is not the protocol's own

    def __post_init__(self) -> None:
        require_known("protocol", self.protocol, PROTOCOLS)
        require_known("algorithm", self.algorithm, ALGORITHMS)
        require_known("negatives", self.negatives, NEGATIVES)
        require_known("layout", self.used_layout, LAYOUTS)

    @property
    def used_layout(self) -> str:
        """The one that was asked for, or else the protocol's."""
        return PROTOCOLS[self.protocol] if self.layout is None else self.layout

    @property
    def sample(self) -> Sample:
        """Its rows."""
        return Sample(self.cell, self.negatives)

    def describe(self) -> str:
        return f"{self.cell}: {ALGORITHMS[self.algorithm].label} on {self.subset.name} ({self.protocol})"

    def matrix(self, study: Study) -> Matrix:
        """Its columns."""
        return matrix_for(study, self.sample, self.subset, self.used_layout)

    def estimator(self, study: Study) -> Algorithm:
        """Its algorithm, not yet fitted."""
        return estimator_for(study, self.algorithm, study.cell_named(self.cell) if self.protocol == PAPER else "")

    def inputs(self, study: Study) -> FitInputs:
        return FitInputs(self.matrix(study).inputs(), self.algorithm, self.estimator(study).settings, self.protocol)

    def methods(self, study: Study) -> Mapping[str, object]:
        return fitting_methods(self.algorithm)

    def _training_shape(self, study: Study) -> Shape:
        return self.matrix(study).shape(study, int(_LARGEST_TRAINING_SHARE * self.sample.expected_rows(study)))

    def cost(self, study: Study) -> float:
        return most_splits(self.protocol) * self.estimator(study).cost(self._training_shape(study))

    def memory(self, study: Study) -> float:
        return peak_memory(self.estimator(study), self._training_shape(study), most_splits(self.protocol))

    def compute(self, study: Study) -> Entries:
        pairs = study.run(self.sample).pairs
        splits = protocol_splits(self.protocol, pairs, study)
        return evaluate(self.estimator(study), self.matrix(study).load(study), pairs, splits)
