"""From files to tracks. A study keeps what is slow to parse in its store."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from ..engine.result import Parts, Result, write_result
from ..engine.task import File, Task
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io.peaks import read_peaks
from ..io.report import Report
from .base import CombinedTrack, Track
from .reads import ReadTrack, index_reads
from .steps import IntervalTrack

if TYPE_CHECKING:
    from ..study.study import Study

Kind = Literal["bigwig", "bam", "text"]


def kind_of(path: Path) -> Kind:
    suffix = path.suffix.lower()
    return "bigwig" if suffix in (".bw", ".bigwig") else "bam" if suffix == ".bam" else "text"


def is_peak_file(path: Path) -> bool:
    return kind_of(path) == "text" and not {".bedgraph", ".bdg", ".bg"} & {each.lower() for each in path.suffixes}


def _digest(path: Path, assembly: Assembly, threads: int) -> Parts:
    if kind_of(path) == "bam":
        yield from index_reads(path, assembly, threads)
    elif kind_of(path) == "bigwig":
        from .bigwig import BigWigTrack

        shared = len(BigWigTrack(path, assembly).spellings)
        yield "report", asdict(Report(path.name, "bigWig", shared, notes=["The count is of chromosomes."]))
    else:
        peaks, report = read_peaks(path, assembly)
        yield from (("peaks", peaks), ("report", asdict(report)))


def _track(digest: Result, assembly: Assembly, path: Callable[[], Path]) -> Track:
    """Only a bigWig needs its file once it has been read."""
    if "extents" in digest:
        return ReadTrack(digest)
    if "peaks" in digest:
        return IntervalTrack(digest["peaks"], assembly)
    from .bigwig import BigWigTrack

    return BigWigTrack(path(), assembly)


def _combine(parts: Sequence[Track], strands: bool) -> Track:
    if len(parts) == 1:
        return parts[0]
    reads = [part.counted for part in parts if isinstance(part, ReadTrack)]
    if len(reads) == len(parts):  # pooled, as if merged into one BAM
        return CombinedTrack(parts, [count / sum(reads) for count in reads])
    return CombinedTrack(parts, [1.0 if strands else 1 / len(parts)] * len(parts), by_size=strands)


@contextmanager
def open_file(path: Path, assembly: Assembly, threads: int = 1) -> Iterator[tuple[Track, Report]]:
    """A track outside any study."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    with tempfile.TemporaryDirectory() as folder:
        digest = write_result(Path(folder) / "track.zip", _digest(path, assembly, threads))
        yield _track(digest, assembly, lambda: path), Report(**digest["report"])


@dataclass(frozen=True)
class ReadTrackFile(Task):
    """Parts: `report`; `peaks` for a text file; the index of reads for a BAM."""

    source: str

    def describe(self) -> str:
        return f"Reading {Path(self.source).name}"

    def inputs(self, study: "Study") -> Any:
        return [File(self.source), study.assembly]

    def cost(self, study: "Study") -> float:
        path = study.locate(self.source)
        return 0.05 + (path.stat().st_size / 3e7 if path.exists() and kind_of(path) != "bigwig" else 0)

    def compute(self, study: "Study") -> Parts:
        return _digest(study.existing(self.source), study.assembly, study.threads)


@dataclass(frozen=True)
class TrackSource:
    """The files of one track. As part of a task's inputs it stands for their content."""

    files: tuple[ReadTrackFile, ...]
    strands: bool

    def open(self, study: "Study") -> Track:
        def part(file: ReadTrackFile) -> Track:
            return _track(study.run(file), study.assembly, lambda: study.existing(file.source))

        return study.remember(self, lambda: _combine([part(file) for file in self.files], self.strands))

    def is_peaks(self, study: "Study") -> bool:
        return all(is_peak_file(study.locate(file.source)) for file in self.files)

    def peaks(self, study: "Study") -> pd.DataFrame:
        return pd.concat([study.run(file)["peaks"] for file in self.files], ignore_index=True)
