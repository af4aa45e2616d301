"""One track binned over the windows of the balanced sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, Part, Result
from ..engine.task import Task
from ..genome.arrays import Array
from ..genome.windows import WHOLE, Ranges, WindowEdges, layout_edges
from ..pairs.sample import Sample
from ..study.study import Study
from ..tracks.base import Track, bin_windows
from ..tracks.source import TrackSource

_SECONDS, _SECONDS_A_COLUMN = 0.1, 1 / 3000


def bin_pairs(track: Track, pairs: pd.DataFrame, edges: Sequence[int], threads: int = 1) -> Array:
    """(pairs, columns): the track's mean between each two of these edges of the 3L window."""
    return bin_windows(track, pairs["chrom"], WindowEdges.of(pairs, edges), threads)


def _to_column(matrix: Array) -> pd.DataFrame:
    return pd.DataFrame({"value": matrix.ravel()}, copy=False)


def _from_column(table: pd.DataFrame) -> Array:
    return np.asarray(table["value"].to_numpy())


class FlatBins(Result):
    """A (rows, columns) matrix. It is stored and read back flat, so that Parquet can compress it."""

    values = Part[Array](_from_column, _to_column, keep=False)


class _Inputs(NamedTuple):
    sample: Sample
    track: TrackSource
    layout: str
    ranges: Ranges


@dataclass(frozen=True)
class TrackColumns(Task[Study, FlatBins]):
    """A track in the columns of a layout, cut further where the ranges end."""

    disposable = True

    sample: Sample
    track: str
    layout: str
    ranges: Ranges = WHOLE

    @property
    def edges(self) -> tuple[int, ...]:
        """The columns' edges, in bins."""
        return layout_edges(self.layout, self.ranges)

    def describe(self) -> str:
        return f"{self.sample.cell}: binning {self.track}"

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(self.sample, study.track(self.sample.cell, self.track), self.layout, self.ranges)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"edges": self.edges}

    def cost(self, study: Study) -> float:
        return _SECONDS + _SECONDS_A_COLUMN * len(self.edges)

    def compute(self, study: Study) -> Entries:
        track, pairs = study.signal(self.sample.cell, self.track), study.run(self.sample).pairs
        return [FlatBins.values(bin_pairs(track, pairs, self.edges, study.threads))]

    def load(self, study: Study) -> Array:
        """(pairs, columns)."""
        return study.run(self).values.reshape(-1, len(self.edges) - 1)
