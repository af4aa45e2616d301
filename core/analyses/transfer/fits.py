"""Train on some cell lines and test on another, on the tracks they share."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...engine.task import Task
from ...errors import InputError
from ...features.columns import Matrix
from ...learning.splits import PROTOCOLS, Split, chromosome_splits
from ...pairs.sample import Sample
from ...pairs.sites import has_peak_sites, require_peak_sites
from ...study.study import Study
from ..balanced.fits import Fit, fit_memory, sample_rows


def transferable_cells(study: Study) -> list[str]:
    return [cell for cell in study.mapped_cells if has_peak_sites(study, cell)]


def routes(study: Study) -> list[tuple[tuple[str, ...], str]]:
    """(sources, target): each cell line to each other, and all the others together."""
    cells, found = transferable_cells(study), []
    for target in cells:
        others = tuple(cell for cell in cells if cell != target)
        found += [((cell,), target) for cell in others] + [(others, target)] * (len(others) > 1)
    return found


@dataclass(frozen=True)
class Transfer(Task):
    """`fit`, but trained on the `sources`. Under `strict` the tested chromosomes are held out there too."""

    sources: tuple[str, ...]
    fit: Fit
    scaled: bool = True

    def describe(self) -> str:
        return f"{' + '.join(self.sources)} to {self.fit.describe()}"

    def matrices(self, study: Study) -> list[Matrix]:
        """The sources', then the target's."""
        cells, subset = (*self.sources, self.fit.cell), self.fit.subset
        for cell in cells:
            require_peak_sites(study, cell, "Transfer")
        if not (shared := tuple(subset.tracks_in(study, *cells))):
            raise InputError(f"{' and '.join(cells)} share no track of the subset {subset.name!r}.")
        layout = self.fit.layout or PROTOCOLS[self.fit.protocol]
        return [Matrix(Sample(cell, self.fit.negatives), shared, layout, subset.ranges, self.scaled) for cell in cells]

    def _at_source(self) -> Fit:
        return replace(self.fit, cell=self.sources[0])

    def inputs(self, study: Study) -> Any:
        settings = self._at_source().learner(study).settings
        return [
            [matrix.inputs() for matrix in self.matrices(study)],
            self.fit.algorithm,
            settings,
            self.fit.protocol,
        ]

    def cost(self, study: Study) -> float:
        return self.fit.cost(study) * len(self.sources)

    def memory(self, study: Study) -> float:
        *sources, target = self.matrices(study)
        rows = sum(sample_rows(study, matrix.sample) for matrix in sources)
        tested = 8 * sample_rows(study, target.sample) * target.width
        return fit_memory(study, self.fit.algorithm, target, rows) + tested

    def compute(self, study: Study) -> Parts:
        matrices = self.matrices(study)
        samples = [study.run(matrix.sample)["pairs"] for matrix in matrices]
        pairs = pd.concat(samples, ignore_index=True)
        first_tested = len(pairs) - len(samples[-1])
        if self.fit.protocol == "strict":
            whole = chromosome_splits(pairs["chrom"], study.assembly)
        else:
            whole = [Split(0, np.arange(len(pairs)), np.arange(len(pairs)))]
        plan = [Split(s.fold, s.train[s.train < first_tested], s.test[s.test >= first_tested]) for s in whole]
        values = np.concatenate([matrix.load(study) for matrix in matrices])
        return self._at_source().learner(study).evaluate(values, pairs, [split for split in plan if len(split.test)])
