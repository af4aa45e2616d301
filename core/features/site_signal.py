"""A track's signal at the sites."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..engine.parts import Entries, Part, Result
from ..engine.task import Task
from ..genome.arrays import Array
from ..pairs.sites import Sites
from ..study.study import Study
from ..tracks.base import Track, bin_windows
from ..tracks.source import TrackSource

SITE_REACH = 100  # about half a narrow peak


def signal_at(track: Track, sites: pd.DataFrame, threads: int = 1) -> Array:
    """The mean within 100 bp of each site."""
    edges = np.add.outer(sites["position"].to_numpy(), [-SITE_REACH, SITE_REACH])
    return bin_windows(track, sites["chrom"], edges, threads)[:, 0]


class SignalAtSites(Result):
    """A value for each site."""

    signal = Part[Array]()


@dataclass(frozen=True)
class SiteSignal(Task[Study, SignalAtSites]):
    """`signal_at` all sites of a cell line. It involves no label."""

    cell: str
    track: str

    def describe(self) -> str:
        return f"{self.cell}: {self.track} at the sites"

    def inputs(self, study: Study) -> tuple[Sites, TrackSource]:
        return Sites(self.cell), study.track(self.cell, self.track)

    def cost(self, study: Study) -> float:
        return 0.1

    def compute(self, study: Study) -> Entries:
        sites = study.run(Sites(self.cell)).sites
        return [SignalAtSites.signal(signal_at(study.signal(self.cell, self.track), sites, study.threads))]
