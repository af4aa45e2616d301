"""A kind of input that is one file, read into one table. Declaring one takes a key, a pattern and a reader."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import pandas as pd

from ...engine.parts import Entries, Part, Reported
from ...engine.task import File, Task, Workspace
from ...genome.assembly import Assembly
from ...io.report import Report
from ..schema import StudyFile
from .head import Head
from .kind import Fit, InputKind, Reading


def plain_intervals(head: Head) -> Fit:
    """Only its name can tell a plain BED from peaks."""
    return Fit.NO if head.intervals is None or head.has_peak_columns else Fit.IF_NAMED


@dataclass
class OneFile(InputKind):
    """Its key needs no entry in the schema."""

    declared: ClassVar[dict[str, "OneFile"]] = {}  # by key, for tasks, which carry only the key

    key: str
    read: Callable[[Path, Assembly], tuple[pd.DataFrame, Report]]
    pattern: str | None = None
    per_cell_line: bool = False
    version: int = 1  # raise it when the same file gives other rows
    fits: Callable[[Head], Fit] = plain_intervals

    def __post_init__(self) -> None:
        self.declared[self.key] = self

    def fit(self, head: Head) -> Fit:
        return self.fits(head)

    def source(self, spec: StudyFile, cell: str = "") -> str | None:
        """The file, if the study names one."""
        return (spec.cell_lines[cell] if self.per_cell_line else spec).file(self.key)

    def task(self, spec: StudyFile, cell: str = "") -> "Annotation | None":
        """The task that reads it, if the study names one."""
        source = self.source(spec, cell)
        return Annotation(self.key, source) if source else None

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        source = self.source(spec, cell)
        return [source] if source else []

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        for source in self.files(spec, cell):
            yield Reading(f"{cell} {self.key}".strip(), source, Annotation(self.key, source))


class Rows(Reported):
    """A file as a table."""

    rows = Part[pd.DataFrame]()


@dataclass(frozen=True)
class Annotation(Task[Workspace, Rows]):
    """The file of a `OneFile` kind."""

    kind: str
    source: str

    def describe(self) -> str:
        return f"Reading the {self.kind}"

    def inputs(self, study: Workspace) -> tuple[str, File, Assembly]:
        return self.kind, File(self.source), study.assembly

    def methods(self, study: Workspace) -> Mapping[str, object]:
        return {self.kind: OneFile.declared[self.kind].version}

    def compute(self, study: Workspace) -> Entries:
        rows, report = OneFile.declared[self.kind].read(study.existing(self.source), study.assembly)
        return [Rows.rows(rows), Rows.report(report)]
