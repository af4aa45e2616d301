"""Train on some cell lines and test on another, on the tracks they share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...engine.task import Task
from ...errors import InputError
from ...features.matrix import Matrix, MatrixInputs
from ...features.scale import SCALE_VERSION
from ...learning.algorithms.base import FLOAT_BYTES, Algorithm, Settings
from ...learning.cross_validation import peak_memory
from ...learning.evaluation import Classification
from ...learning.splits import FoldOf, Split, assign_folds, fold_splits
from ...pairs.sample import Sample
from ...pairs.sites import has_peak_sites, require_peak_sites
from ...study.study import Study
from ..balanced.fits import Fit
from ..balanced.protocols import STRICT, evaluate, most_splits, protocol_splits


def sources_for(study: Study, target: str) -> list[tuple[str, ...]]:
    """What a model for the target can be trained on: each other cell line, and all the others together."""
    able = [cell for cell in study.mapped_cells if has_peak_sites(study, cell)]
    if target not in able:
        return []
    others = tuple(cell for cell in able if cell != target)
    singles = [(cell,) for cell in others]
    return [*singles, others] if len(others) > 1 else list(singles)


class _Inputs(NamedTuple):
    matrices: list[MatrixInputs]
    algorithm: str
    settings: Settings
    protocol: str


@dataclass(frozen=True)
class Transfer(Task[Study, Classification]):
    """`fit`, but trained on the `sources`. Under `strict` the tested chromosomes are held out there too."""

    sources: tuple[str, ...]
    fit: Fit
    scaled: bool = True

    def describe(self) -> str:
        return f"{' + '.join(self.sources)} to {self.fit.describe()}"

    def matrices(self, study: Study) -> list[Matrix]:
        """The sources', then the target's."""
        cells, fit = (*self.sources, self.fit.cell), self.fit
        for cell in cells:
            require_peak_sites(study, cell, "Transfer")
        shared = tuple(fit.subset.tracks_in(study, *cells))
        if not shared:
            raise InputError(f"{' and '.join(cells)} share no track of the subset {fit.subset.name!r}.")
        samples = [Sample(cell, fit.negatives) for cell in cells]
        return [Matrix(sample, shared, fit.used_layout, fit.subset.ranges, self.scaled) for sample in samples]

    def estimator(self, study: Study) -> Algorithm:
        """As the first source would set it."""
        return replace(self.fit, cell=self.sources[0]).estimator(study)

    def folds(self, study: Study) -> FoldOf:
        """The target's chromosomes, so dealt that no one fold takes all that the sources have."""
        *sources, target = (study.run(matrix.sample).pairs["chrom"].unique() for matrix in self.matrices(study))
        return assign_folds(target, study.assembly, first={chrom for chroms in sources for chrom in chroms})

    def inputs(self, study: Study) -> _Inputs:
        matrices = [matrix.inputs() for matrix in self.matrices(study)]
        return _Inputs(matrices, self.fit.algorithm, self.estimator(study).settings, self.fit.protocol)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**self.fit.methods(study), "common scale": SCALE_VERSION}

    def cost(self, study: Study) -> float:
        return self.fit.cost(study) * len(self.sources)

    def memory(self, study: Study) -> float:
        *sources, target = self.matrices(study)
        training = target.shape(study, sum(matrix.sample.expected_rows(study) for matrix in sources))
        tested = 2 * FLOAT_BYTES * target.sample.expected_rows(study) * target.width
        return peak_memory(self.estimator(study), training, most_splits(self.fit.protocol)) + tested

    def compute(self, study: Study) -> Entries:
        matrices = self.matrices(study)
        samples = [study.run(matrix.sample).pairs for matrix in matrices]
        pairs = pd.concat(samples, ignore_index=True)
        rows = np.arange(len(pairs))
        in_target = rows >= len(pairs) - len(samples[-1])
        splits = [Split(0, rows, rows)]
        if self.fit.protocol == STRICT:
            splits = fold_splits(pairs["chrom"], self.folds(study))
        values = np.concatenate([matrix.load(study) for matrix in matrices])
        return evaluate(self.estimator(study), values, pairs, [split.within(~in_target, in_target) for split in splits])


@dataclass(frozen=True)
class HomeFit(Task[Study, Classification]):
    """What a transfer is judged against: the target's own model, on the same tracks, scale, settings and folds."""

    transfer: Transfer

    def describe(self) -> str:
        return f"{self.transfer.fit.describe()}, on the tracks of {' + '.join(self.transfer.sources)}"

    def inputs(self, study: Study) -> _Inputs:
        return self.transfer.inputs(study)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**self.transfer.methods(study), Transfer.__name__: Transfer.version}

    def cost(self, study: Study) -> float:
        return self.transfer.fit.cost(study)

    def memory(self, study: Study) -> float:
        return self.transfer.fit.memory(study)

    def compute(self, study: Study) -> Entries:
        matrix, protocol = self.transfer.matrices(study)[-1], self.transfer.fit.protocol
        pairs = study.run(matrix.sample).pairs
        if protocol == STRICT:
            splits = fold_splits(pairs["chrom"], self.transfer.folds(study))
        else:
            splits = protocol_splits(protocol, pairs, study)
        return evaluate(self.transfer.estimator(study), matrix.load(study), pairs, splits)
