"""Model columns: each track binned over the windows of the balanced sample."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engine.result import Parts
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array
from ..genome.windows import BINS, WHOLE, Ranges, WindowEdges, columns_within, layout_edges
from ..pairs.sample import Sample
from ..pairs.sites import Sites
from ..study.study import Study
from ..tracks.base import bin_windows

SITE_REACH = 100


def bin_pairs(study: Study, cell: str, track: str, pairs: pd.DataFrame, edges: Sequence[int]) -> Array:
    return bin_windows(
        study.track(cell, track).open(study), pairs["chrom"], WindowEdges.of(pairs, edges), study.threads
    )


@dataclass(frozen=True)
class TrackColumns(Task):
    """Part `values`: the (pairs, columns) matrix, flat so that Parquet can compress it."""

    disposable = True

    sample: Sample
    track: str
    layout: str
    ranges: Ranges = WHOLE

    def describe(self) -> str:
        return f"{self.sample.cell}: binning {self.track}"

    def inputs(self, study: Study) -> Any:
        return [self.sample, study.track(self.sample.cell, self.track), self.layout, self.ranges]

    def cost(self, study: Study) -> float:
        return 0.6 if self.layout == "uniform" else 0.1

    def compute(self, study: Study) -> Parts:
        pairs = study.run(self.sample)["pairs"]
        values = bin_pairs(study, self.sample.cell, self.track, pairs, layout_edges(self.layout, self.ranges))
        return [("values", pd.DataFrame({"value": values.ravel()}, copy=False))]

    def load(self, study: Study) -> Array:
        flat = study.run(self).read("values")["value"].to_numpy()
        return np.asarray(flat.reshape(-1, len(layout_edges(self.layout, self.ranges)) - 1))


def signal_at(study: Study, cell: str, track: str, sites: pd.DataFrame) -> Array:
    edges = np.add.outer(sites["position"].to_numpy(), [-SITE_REACH, SITE_REACH])
    return bin_windows(study.track(cell, track).open(study), sites["chrom"], edges, study.threads)[:, 0]


@dataclass(frozen=True)
class SiteSignal(Task):
    """Part `signal`: a track's mean within 100 bp of each site. It involves no label."""

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: {self.track} at the sites"

    def inputs(self, study: Study) -> Any:
        return [Sites(self.cell), study.track(self.cell, self.track)]

    def cost(self, study: Study) -> float:
        return 0.1

    def compute(self, study: Study) -> Parts:
        return [("signal", signal_at(study, self.cell, self.track, study.run(Sites(self.cell))["sites"]))]


def common_scale(values: Array, reference: Array) -> Array:
    """Each value as a percentile of the reference's non-zero sizes. Zero and the sign are kept."""
    sizes = np.abs(reference[reference != 0])
    if not len(sizes):
        return np.sign(values)
    knots, place = np.unique(np.quantile(sizes, np.linspace(0.01, 1, 100)), return_inverse=True)
    percentiles = np.bincount(place, np.arange(1, 101)) / np.bincount(place)
    return np.asarray(np.sign(values) * np.interp(np.abs(values), np.r_[0, knots], np.r_[0, percentiles]), np.float32)


@dataclass(frozen=True)
class Matrix:
    """A model's input: (pairs, tracks × columns), track by track."""

    sample: Sample
    tracks: tuple[str, ...]
    layout: str
    ranges: Ranges = WHOLE
    scaled: bool = False

    @property
    def edges(self) -> tuple[int, ...]:
        return layout_edges(self.layout, self.ranges)

    @property
    def kept(self) -> Array:
        """Which of the layout's columns each track contributes."""
        return columns_within(self.edges, self.ranges)

    @property
    def width(self) -> int:
        return len(self.tracks) * len(self.kept)

    def columns(self) -> pd.DataFrame:
        """Per column: its track, and the bins from `first` up to `stop`."""
        edges, count = np.array(self.edges), len(self.tracks)
        first, stop = np.tile(edges[self.kept], count), np.tile(edges[self.kept + 1], count)
        return pd.DataFrame({"track": np.repeat(self.tracks, len(self.kept)), "first": first, "stop": stop})

    def _stored(self, track: str) -> TrackColumns:
        return TrackColumns(self.sample, track, self.layout, WHOLE if self.layout == "uniform" else self.ranges)

    def inputs(self) -> Any:
        scales = [SiteSignal(self.sample.cell, track) for track in self.tracks if self.scaled]
        return [{"name": track, "columns": self._stored(track)} for track in self.tracks], self.ranges, scales

    def load(self, study: Study, by_column: bool = False) -> Array:
        kept = self.kept
        if not len(kept):
            raise InputError(f"The {self.layout} layout has no column in these bin ranges.")
        values = np.empty((len(study.run(self.sample)["pairs"]), self.width), np.float32, "F" if by_column else "C")
        for task in map(self._stored, self.tracks):
            study.run(task)

        def fill(place: int) -> None:
            block = self._stored(self.tracks[place]).load(study)
            block = block if block.shape[1] == len(kept) else block[:, kept]
            if self.scaled:
                block = common_scale(block, scales[place])
            values[:, place * len(kept) : (place + 1) * len(kept)] = block

        scales = [study.run(task)["signal"] for task in self.inputs()[2]]
        with ThreadPoolExecutor(study.threads) as pool:
            list(pool.map(fill, range(len(self.tracks))))
        return values

    def of_pairs(self, study: Study, pairs: pd.DataFrame) -> Array:
        """The same columns for any other pairs of the cell line."""
        cell, edges, kept = self.sample.cell, self.edges, self.kept
        return np.hstack([bin_pairs(study, cell, track, pairs, edges)[:, kept] for track in self.tracks])


@dataclass(frozen=True)
class MeanSignal(Task):
    """Part `means`: (2, 1500), a track's mean over the undetected pairs and over the loops."""

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: mean signal of {self.track}"

    def inputs(self, study: Study) -> Any:
        return TrackColumns(Sample(self.cell), self.track, "uniform")

    def cost(self, study: Study) -> float:
        return 0.2

    def compute(self, study: Study) -> Parts:
        bins = self.inputs(study).load(study)
        label = study.run(Sample(self.cell))["pairs"]["label"].to_numpy()
        means = [bins[label == wanted].mean(axis=0, dtype=np.float64) for wanted in (False, True)]
        return [("means", np.reshape(means, (2, BINS)).astype(np.float32))]
