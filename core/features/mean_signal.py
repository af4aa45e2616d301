"""A track's mean profile over the 3L window, for loops and for undetected pairs."""

from dataclasses import dataclass

import numpy as np

from ..engine.parts import Entries, Part, Result
from ..engine.task import Task
from ..genome.arrays import Array
from ..pairs.sample import Sample
from ..study.study import Study
from .columns import TrackColumns


class MeanProfiles(Result):
    """(2, 1500): over the undetected pairs, and over the loops."""

    means = Part[Array]()


@dataclass(frozen=True)
class MeanSignal(Task[Study, MeanProfiles]):
    """The means over the balanced sample."""

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: mean signal of {self.track}"

    def inputs(self, study: Study) -> TrackColumns:
        return TrackColumns(Sample(self.cell), self.track, "uniform")

    def cost(self, study: Study) -> float:
        return 0.2

    def compute(self, study: Study) -> Entries:
        columns = self.inputs(study)
        bins, is_loop = columns.load(study), study.run(columns.sample).pairs["label"].to_numpy()
        means = [bins[rows].mean(axis=0, dtype=np.float64) for rows in (~is_loop, is_loop)]
        return [MeanProfiles.means(np.array(means, dtype=np.float32))]
