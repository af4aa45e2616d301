"""A cell line's loops: its files' loops, combined."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ..engine.parts import Entries
from ..engine.task import Task
from ..errors import InputError
from ..io.loops import ANCHORS, sort_loops
from ..io.report import Report
from ..study.inputs.loops import LoopList, ReadLoops
from ..study.study import Study
from .matching import has_match


class _Inputs(NamedTuple):
    files: list[ReadLoops]
    combine: str


@dataclass(frozen=True)
class Loops(Task[Study, LoopList]):
    """The overlap or the union of the replicates. Its `called` are all loops of all files."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: combining loop files"

    def files(self, study: Study) -> list[ReadLoops]:
        """The replicates."""
        return [ReadLoops(options) for options in study.line(self.cell).loops]

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(self.files(study), study.line(self.cell).combine)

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
        if loops.empty:
            raise InputError(f"{self.cell} has no loop left. Loosen min_count or max_fdr, or combine by union.")
        called = pd.concat([file.called[ANCHORS] for file in (first, *others)], ignore_index=True)
        return [LoopList.loops(loops), LoopList.called(called), LoopList.report(report)]
