"""Loop files: a cell line's own, and the independent lists that it is compared with."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...engine.parts import Entries, Part, Reported
from ...engine.task import File, Task, Workspace
from ...errors import InputError
from ...genome.assembly import Assembly
from ...io.glimpse import glimpse
from ...io.loop_layouts import LAYOUTS
from ...io.loops import filter_loops, read_called_loops
from ..schema import LoopFile, StudyFile
from .head import Head
from .kind import Fit, InputKind, Reading


class LoopList(Reported):
    """Loops as `io.loops` describes them."""

    loops = Part[pd.DataFrame]()
    called = Part[pd.DataFrame]()  # before any filter


class _Inputs(NamedTuple):
    file: File
    chain: File | None
    options: dict[str, Any]
    assembly: Assembly


@dataclass(frozen=True)
class ReadLoops(Task[Workspace, LoopList]):
    """One loop file, lifted over and filtered."""

    options: LoopFile

    def describe(self) -> str:
        return f"Reading {Path(self.options.file).name}"

    def source(self, study: Workspace) -> str:
        """Its file, for a message."""
        return self.options.file

    def inputs(self, study: Workspace) -> _Inputs:
        options = self.options.model_dump(exclude={"file", "liftover"}, exclude_defaults=True)
        chain = File(self.options.liftover) if self.options.liftover else None
        return _Inputs(File(self.options.file), chain, options, study.assembly)

    def compute(self, study: Workspace) -> Entries:
        chain = study.existing(self.options.liftover) if self.options.liftover else None
        called, report = read_called_loops(study.existing(self.options.file), study.assembly, self.options, chain)
        loops = filter_loops(called, self.options, report)
        return [LoopList.loops(loops), LoopList.called(called), LoopList.report(report)]


class LoopFiles(InputKind):
    """The loops that models learn from."""

    key = "loops"
    pattern: str | None = r"\.(bedpe|mango|micc)$|loop|chia-?_?pet|hiccups|hichip|interact|mustache|washu"
    per_cell_line = True

    def fit(self, head: Head) -> Fit:
        table = glimpse(head.path).table  # its own, since a layout may drop rows
        if table is None:
            return Fit.IF_NAMED if head.name.endswith(".bedpe") else Fit.NO  # `check` will say what is wrong with it
        if head.has_peak_columns:
            return Fit.NO
        try:
            reading = next(filter(None, (layout(table) for layout in LAYOUTS)), None)
        except InputError:
            return Fit.IF_NAMED
        if reading is None:
            return Fit.NO if head.intervals is not None else Fit.IF_NAMED
        # Any six columns with numbers in the right places pass for a BEDPE, but their "chromosomes" then differ.
        shares_chromosomes = reading.second["chrom"].isin(reading.first["chrom"]).any()
        return Fit.CERTAIN if shares_chromosomes else Fit.NO

    def _named(self, spec: StudyFile, cell: str) -> list[tuple[str, LoopFile]]:
        return [("loops", options) for options in spec.cell_lines[cell].loops]

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        return [options.file for _, options in self._named(spec, cell)]

    def helping_files(self, spec: StudyFile, cell: str) -> list[str]:
        return [options.liftover for _, options in self._named(spec, cell) if options.liftover]

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        for name, options in self._named(spec, cell):
            yield Reading(f"{cell} {name}", options.file, ReadLoops(options))


class IndependentLoopFiles(LoopFiles):
    """Named lists that are never trained on."""

    key = "independent_loops"
    pattern = None
    role = None

    def _named(self, spec: StudyFile, cell: str) -> list[tuple[str, LoopFile]]:
        return [(f"{name} loops", options) for name, options in spec.cell_lines[cell].independent_loops.items()]
