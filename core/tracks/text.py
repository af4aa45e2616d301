"""Peak files, which are kept whole in their digests."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..engine.archive import Archive
from ..engine.parts import Entries, Part, Reported
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io.bedgraph import is_continuous
from ..io.bigbed import bigbed_lengths
from ..io.glimpse import Glimpse
from ..io.peaks import read_peaks
from ..io.signatures import binary_format
from .format import TrackFormat
from .steps import IntervalTrack


class PeakTable(Reported):
    """A file's intervals."""

    peaks = Part[pd.DataFrame](keep=False)  # as `io.peaks` describes them


def _digest(path: Path, assembly: Assembly, threads: int) -> Entries:
    if binary_format(path) == "bigBed":
        assembly.spellings_in(path, bigbed_lengths(path))
    peaks, report = read_peaks(path, assembly)
    if report.layout == "bedGraph" and is_continuous(peaks):  # unsorted, so that its first rows did not show it
        raise InputError(f"{path.name} holds continuous signal, not peaks. Give it a name that ends in .bedGraph.")
    return [PeakTable.peaks(peaks), PeakTable.report(report)]


def _open(digest: Archive, assembly: Assembly, path: Callable[[], Path]) -> IntervalTrack:
    return IntervalTrack(PeakTable(digest).peaks, assembly)


def _is_any_other_file(start: Glimpse) -> bool:
    """A binary file that is no track comes here too, to be refused with its remedy."""
    return start.table is not None or start.binary is not None


PEAKS = TrackFormat(
    "peaks",
    r"\.(narrow|broad|gapped)peak(\.gz)?$",
    "peaks",
    _digest,
    _open,
    bytes_a_second=3e7,
    recognises=_is_any_other_file,
)
BIGBED = replace(
    PEAKS, name="bigBed", pattern=r"\.(bb|bigbed|bignarrowpeak)$", recognises=lambda start: start.binary == "bigBed"
)
