"""Is a window bound? By its best motif match, and by an elastic net or a forest on its k-mers and shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, OptionalPart
from ...engine.task import Task
from ...features import sequence_sets
from ...features.motifs import best_matches, matrix_of
from ...features.sequence_sets import FEATURE_SETS
from ...features.shape import BINS
from ...features.telling_kmers import telling_kmers
from ...learning.algorithms.base import Algorithm, Shape
from ...learning.algorithms.elastic_net import ElasticNet
from ...learning.algorithms.trees import TunedForest
from ...learning.cross_validation import cross_validate, peak_memory
from ...learning.dataset import Dataset
from ...learning.splits import FOLDS
from ...study.inputs.annotations import MOTIF_MATRIX
from ...study.inputs.one_file import Annotation
from ...study.shape_tables import shape_checksums, shape_tables
from ...study.study import Study
from .table import LABELS, SequenceScores, scoring_methods, summary_rows
from .windows import GENOMIC, BindingWindows, middle, sequence_splits, too_few

MOTIF = "motif"
ESTIMATORS: dict[str, type[Algorithm]] = {kind.name: kind for kind in (ElasticNet, TunedForest)}


class BindingScores(SequenceScores):
    """Its `scores` also have chrom and position, in the order of the windows' rows."""

    kmers = OptionalPart[pd.DataFrame]()  # `telling_kmers`, for a model on k-mers of one length


def _scored(windows: BindingWindows, model: str, features: str, rows: pd.DataFrame) -> Entries:
    scores = rows.assign(**dict(zip(LABELS, (windows.track, windows.negatives, model, features), strict=True)))
    return [BindingScores.scores(scores), BindingScores.summary(summary_rows(windows.cell, scores))]


def _skipped(windows: BindingWindows, reason: str) -> Entries:
    nothing = pd.DataFrame(columns=["chrom", "position", "label", "group", "score"])
    yield from _scored(windows, "", "", nothing)
    yield BindingScores.skipped(
        f"{windows.cell} {windows.track} has no model with {windows.negatives} negatives: {reason}."
    )


class _MotifInputs(NamedTuple):
    names: tuple[str, str]  # the tables carry them
    windows: BindingWindows
    matrix: Annotation | None


@dataclass(frozen=True)
class MotifBaseline(Task[Study, BindingScores]):
    """Each window's best match, in bits, to the study's matrix or else CTCF's, which `features` names."""

    cell: str
    track: str
    negatives: str = GENOMIC

    @property
    def windows(self) -> BindingWindows:
        """The rows that it scores."""
        return BindingWindows(self.cell, self.track, self.negatives)

    def describe(self) -> str:
        return f"{self.cell}: {self.track} by the best motif match, {self.negatives} negatives"

    def inputs(self, study: Study) -> _MotifInputs:
        return _MotifInputs((self.cell, self.track), self.windows, MOTIF_MATRIX.task(study.spec))

    def methods(self, study: Study) -> Mapping[str, object]:
        return scoring_methods()

    def compute(self, study: Study) -> Entries:
        windows, matrix = study.run(self.windows), matrix_of(study)
        lack = too_few(windows.rows, sequence_splits(windows.rows, study))
        if lack:
            return _skipped(self.windows, lack)
        bits = best_matches(middle(windows.bases), matrix).score
        return _scored(self.windows, MOTIF, matrix.name, windows.rows.assign(score=bits))


class _FitInputs(NamedTuple):
    names: tuple[str, str]
    windows: BindingWindows
    model: str
    features: str


@dataclass(frozen=True)
class BindingFit(Task[Study, BindingScores]):
    """One of `ESTIMATORS` on one of `FEATURE_SETS`, tuned and fitted without the groups that it scores."""

    cell: str
    track: str
    negatives: str = GENOMIC
    model: str = ElasticNet.name
    features: str = "6-mers"

    @property
    def windows(self) -> BindingWindows:
        """The rows that it learns from."""
        return BindingWindows(self.cell, self.track, self.negatives)

    @property
    def reads_shape(self) -> bool:
        """Whether it needs the shape tables."""
        return bool(FEATURE_SETS[self.features].shapes)

    def describe(self) -> str:
        return f"{self.cell}: {self.track} by {self.model} on {self.features}, {self.negatives} negatives"

    def inputs(self, study: Study) -> _FitInputs:
        return _FitInputs((self.cell, self.track), self.windows, self.model, self.features)

    def methods(self, study: Study) -> Mapping[str, object]:
        tables = shape_checksums() if self.reads_shape else {}
        return {**scoring_methods(), **ESTIMATORS[self.model].methods(), "features": sequence_sets.VERSION, **tables}

    def _estimator(self, study: Study) -> Algorithm:
        kind = ESTIMATORS[self.model]
        return kind(kind.defaults, study.settings.seed, study.threads)

    def _shape(self, study: Study) -> Shape:
        drawn, chosen = study.results.current(self.windows), FEATURE_SETS[self.features]
        peaks = drawn.report.kept if drawn else study.settings.max_windows
        return Shape(2 * peaks, sum(4**k // 2 for k in chosen.lengths) + BINS * len(chosen.shapes))

    def cost(self, study: Study) -> float:
        return FOLDS * self._estimator(study).cost(self._shape(study))

    def memory(self, study: Study) -> float:
        return peak_memory(self._estimator(study), self._shape(study), FOLDS)

    def compute(self, study: Study) -> Entries:
        windows, chosen = study.run(self.windows), FEATURE_SETS[self.features]
        rows, splits = windows.rows, sequence_splits(windows.rows, study)
        lack = too_few(rows, splits)
        if lack:
            yield from _skipped(self.windows, lack)
            return
        values = chosen(middle(windows.bases), shape_tables() if self.reads_shape else None)
        data = Dataset(values, rows["label"].to_numpy(), chroms=pd.factorize(rows["group"])[0])
        fitted = cross_validate(data, self._estimator(study), splits)
        scored = rows.iloc[fitted.rows].assign(fold=fitted.fold_numbers, score=fitted.predictions)
        yield from _scored(self.windows, self.model, self.features, scored)
        if len(chosen.lengths) == 1 and not chosen.shapes:
            yield BindingScores.kmers(telling_kmers(fitted, data, *chosen.lengths))
