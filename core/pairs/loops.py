"""A cell line's loops: its files' loops combined, or those called from its read pairs."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import pandas as pd

from ..engine.parts import Entries
from ..engine.task import Task
from ..errors import InputError
from ..io.loops import ANCHORS, sort_loops
from ..io.report import Report
from ..study.inputs.loops import LoopList, ReadLoops
from ..study.study import Study
from .from_read_pairs import CallLoops
from .matching import has_match

LoopSource: TypeAlias = ReadLoops | CallLoops


def loop_sources(study: Study, cell: str) -> list[LoopSource]:
    """The cell line's loop files, or else the one list that is called from its pooled read pairs."""
    line = study.line(cell)
    return [CallLoops(cell)] if line.calls_loops else [ReadLoops(options) for options in line.loops]


class _Inputs(NamedTuple):
    files: list[LoopSource]
    combine: str


@dataclass(frozen=True)
class Loops(Task[Study, LoopList]):
    """The overlap or the union of the replicates. Its `called` are all loops of all files."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: combining loop files"

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(loop_sources(study, self.cell), study.line(self.cell).combine)

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        first, *others = (study.run(file) for file in inputs.files)
        loops = first.loops
        report = Report("loops", f"{inputs.combine} of {len(inputs.files)} files" if others else "one file", len(loops))
        for other in others:
            if inputs.combine == "overlap":
                loops = report.drop(loops, ~has_match(loops, other.loops, study.assembly), "not in every replicate")
            else:
                both = sort_loops(pd.concat([loops, other.loops]))
                loops = report.drop(both, both.duplicated(ANCHORS).to_numpy(), "duplicates")
        if loops.empty and study.line(self.cell).calls_loops:
            raise InputError(
                f"No loop was called from the read pairs of {self.cell}. They may be too few. Under `calling`, raise "
                "max_fdr or name peaks to call between."
            )
        if loops.empty:
            raise InputError(f"{self.cell} has no loop left. Loosen min_count or max_fdr, or combine by union.")
        called = pd.concat([file.called[ANCHORS] for file in (first, *others)], ignore_index=True)
        return [LoopList.loops(loops), LoopList.called(called), LoopList.report(report)]
