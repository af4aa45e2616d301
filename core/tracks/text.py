"""Peak and bedGraph files, which are kept whole in their digests."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..engine.archive import Archive
from ..engine.parts import Entries, Part, Reported
from ..genome.assembly import Assembly
from ..io.peaks import read_peaks
from .format import TrackFormat
from .steps import IntervalTrack


class PeakTable(Reported):
    """A file's intervals."""

    peaks = Part[pd.DataFrame](keep=False)  # chrom, start, end, value and summit


def _digest(path: Path, assembly: Assembly, threads: int) -> Entries:
    peaks, report = read_peaks(path, assembly)
    return [PeakTable.peaks(peaks), PeakTable.report(report)]


def _open(digest: Archive, assembly: Assembly, path: Callable[[], Path]) -> IntervalTrack:
    return IntervalTrack(PeakTable(digest).peaks, assembly)


PEAKS = TrackFormat("peaks", r"\.(narrowpeak|broadpeak)(\.gz)?$", "peaks", _digest, _open, bytes_a_second=3e7)
BEDGRAPH = replace(PEAKS, name="bedGraph", pattern=r"\.(bedgraph|bdg|bg)(\.|$)", holds="signal")
