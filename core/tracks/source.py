"""From files to tracks. A study keeps what is slow to parse in its store."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from ..engine.archive import Archive, write_archive
from ..engine.parts import Entries, OptionalPart, Reported
from ..engine.task import File, Task, Workspace
from ..errors import InputError
from ..genome.assembly import Assembly
from ..io.report import Report
from .base import BINNING_VERSION, CombinedTrack, Track
from .format import TrackFormat
from .registry import FORMATS, format_of
from .text import PEAKS, PeakTable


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


class _Digest(Reported):
    format_name = OptionalPart[str]()  # format 1 has none


@dataclass(frozen=True)
class ReadTrackFile(Task[Workspace, Reported]):
    """One file's digest. Its further parts depend on the format."""

    source: str

    def describe(self) -> str:
        return f"Reading {Path(self.source).name}"

    def format(self, study: Workspace) -> TrackFormat:
        """Where the content leaves a doubt the name decides, so the same bytes can be read in two ways."""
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
        form = self.format(study)
        yield from form.digest(study.existing(self.source), study.assembly, study.threads)
        yield _Digest.format_name(form.name)

    def open(self, study: Workspace, digest: Archive) -> Track:
        """In the format that wrote the digest, which an absent file's name may not tell."""
        stored = _Digest(digest).format_name
        if stored is None and PeakTable.peaks.name in digest:  # format 1 kept every text file as peaks
            form = PEAKS
        else:
            form = next((known for known in FORMATS if known.name == stored), self.format(study))
        return form.open(digest, study.assembly, partial(study.existing, self.source))


@dataclass(frozen=True)
class TrackSource:
    """The files of one track. As part of a task's inputs it stands for their content."""

    files: tuple[ReadTrackFile, ...]
    strands: bool

    def open(self, study: Workspace, digests: Sequence[Reported]) -> Track:
        """From the results of its `files`."""
        parts = [file.open(study, digest.archive) for file, digest in zip(self.files, digests, strict=True)]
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
        digests = [study.run(file).archive for file in self.files]
        for file, digest in zip(self.files, digests, strict=True):
            if PeakTable.peaks.name not in digest:
                raise InputError(f"{file.source} is named like a peak file, but holds none. Put the file back.")
        return pd.concat([PeakTable(digest).peaks for digest in digests], ignore_index=True)
