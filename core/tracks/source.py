"""From files to tracks. A study keeps what is slow to parse in its store."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from ..engine.archive import Archive, write_archive
from ..engine.parts import Entries, Reported
from ..engine.task import File, Task, Workspace
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io.report import Report
from .base import BINNING_VERSION, CombinedTrack, Track
from .format import TrackFormat
from .registry import format_of
from .text import PeakTable


@contextmanager
def open_file(path: Path, assembly: Assembly, threads: int = 1) -> Iterator[tuple[Track, Report]]:
    """A track outside any study."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    form = format_of(path)
    with tempfile.TemporaryDirectory() as folder:
        digest_path = Path(folder) / "track.zip"
        write_archive(digest_path, form.digest(path, assembly, threads))
        digest = Archive(digest_path)
        yield form.open(digest, assembly, lambda: path), Reported(digest).report


@dataclass(frozen=True)
class ReadTrackFile(Task[Workspace, Reported]):
    """One file's digest. Its further parts depend on the format."""

    source: str

    def describe(self) -> str:
        return f"Reading {Path(self.source).name}"

    def format(self, study: Workspace) -> TrackFormat:
        """It follows from the file's name, so the same bytes can be read in two ways."""
        return format_of(study.locate(self.source))

    def inputs(self, study: Workspace) -> tuple[File, Assembly]:
        return File(self.source), study.assembly

    def methods(self, study: Workspace) -> Mapping[str, object]:
        form = self.format(study)
        return {form.name: form.version, "binning": BINNING_VERSION}

    def cost(self, study: Workspace) -> float:
        path = study.locate(self.source)
        return 0.05 + (path.stat().st_size / self.format(study).bytes_a_second if path.exists() else 0)

    def compute(self, study: Workspace) -> Entries:
        return self.format(study).digest(study.existing(self.source), study.assembly, study.threads)


@dataclass(frozen=True)
class TrackSource:
    """The files of one track. As part of a task's inputs it stands for their content."""

    files: tuple[ReadTrackFile, ...]
    strands: bool

    def open(self, study: Workspace, digests: Sequence[Reported]) -> Track:
        """From the results of its `files`."""
        parts = [
            file.format(study).open(digest.archive, study.assembly, partial(study.existing, file.source))
            for file, digest in zip(self.files, digests, strict=True)
        ]
        if len(parts) == 1:
            return parts[0]
        counts = [part.read_count for part in parts if part.read_count]
        if len(counts) == len(parts):  # pooled, as if merged into one BAM
            return CombinedTrack(parts, [count / sum(counts) for count in counts])
        weight = 1.0 if self.strands else 1 / len(parts)
        return CombinedTrack(parts, [weight] * len(parts), by_size=self.strands)

    def is_peaks(self, study: Workspace) -> bool:
        """Whether all its files hold called peaks."""
        return all(file.format(study).holds == "peaks" for file in self.files)

    def peaks(self, study: Workspace) -> pd.DataFrame:
        """The peaks of all its files."""
        return pd.concat([PeakTable(study.run(file).archive).peaks for file in self.files], ignore_index=True)
