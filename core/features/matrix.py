"""A model's input: the columns of several tracks, side by side."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from ..engine.task import Getter
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.windows import WHOLE, Ranges, columns_within, layout_edges
from ..learning.algorithms.base import Shape
from ..pairs.sample import Sample
from ..study.study import Study
from .columns import TrackColumns, bin_pairs
from .scale import common_scale
from .site_signal import SiteSignal


class _NamedColumns(TypedDict):
    name: str
    columns: TrackColumns


class MatrixInputs(NamedTuple):
    """What a `Matrix` adds to a task's inputs."""

    tracks: list[_NamedColumns]
    ranges: Ranges
    scales: list[SiteSignal]


@dataclass(frozen=True)
class Matrix:
    """(pairs, tracks × columns), track by track. If `scaled`, each track is on the `common_scale` of its sites."""

    sample: Sample
    tracks: tuple[str, ...]
    layout: str
    ranges: Ranges = WHOLE
    scaled: bool = False

    @cached_property
    def edges(self) -> tuple[int, ...]:
        """The columns' edges, in bins."""
        return layout_edges(self.layout, self.ranges)

    @cached_property
    def kept(self) -> Array:
        """Which of the layout's columns each track contributes."""
        return columns_within(self.edges, self.ranges)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.tracks) * len(self.kept)

    def shape(self, study: Study, rows: int) -> Shape:
        """For estimates of time and memory."""
        dense = [track for track in self.tracks if not study.track(self.sample.cell, track).is_peaks(study)]
        return Shape(rows, self.width, len(dense) * len(self.kept))

    def columns(self) -> pd.DataFrame:
        """Per column: its track, and the bins from `first` up to `stop`."""
        edges, count = np.array(self.edges), len(self.tracks)
        first, stop = np.tile(edges[self.kept], count), np.tile(edges[self.kept + 1], count)
        return pd.DataFrame({"track": np.repeat(self.tracks, len(self.kept)), "first": first, "stop": stop})

    def _stored(self, track: str) -> TrackColumns:
        return TrackColumns(self.sample, track, self.layout, WHOLE if self.layout == "uniform" else self.ranges)

    def inputs(self) -> MatrixInputs:
        """The stored steps that `load` reads."""
        tracks = [_NamedColumns(name=track, columns=self._stored(track)) for track in self.tracks]
        scales = [SiteSignal(self.sample.cell, track) for track in self.tracks] if self.scaled else []
        return MatrixInputs(tracks, self.ranges, scales)

    def load(self, study: Study, by_column: bool = False) -> Array:
        """The values, with each column's lying together if `by_column`."""
        kept = self.kept
        if not len(kept):
            raise InputError(f"The {self.layout} layout has no column in these bin ranges.")
        values = np.empty((len(study.run(self.sample).pairs), self.width), np.float32, "F" if by_column else "C")
        for track in self.tracks:
            study.run(self._stored(track))  # one at a time, since binning uses the threads itself
        scales = [study.run(task).signal for task in self.inputs().scales]

        def fill(place: int) -> None:
            block = self._stored(self.tracks[place]).load(study)
            if block.shape[1] > len(kept):
                block = block[:, kept]
            if self.scaled:
                block = common_scale(block, scales[place])
            values[:, place * len(kept) : (place + 1) * len(kept)] = block

        with ThreadPoolExecutor(study.threads) as pool:
            list(pool.map(fill, range(len(self.tracks))))
        return values

    def of_pairs(self, study: Study, pairs: pd.DataFrame, get: Getter | None = None) -> Array:
        """The same columns, unscaled, for any other pairs of the cell line."""
        tracks = [study.signal(self.sample.cell, name, get) for name in self.tracks]
        return np.hstack([bin_pairs(track, pairs, self.edges, study.threads)[:, self.kept] for track in tracks])
