"""A cell line's loops: each file read and filtered, then the replicates combined."""

from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..engine.result import Parts
from ..engine.task import File, Task
from ..errors import InputError
from ..genome.arrays import Array, overlapping
from ..genome.assembly import Assembly
from ..io.loops import ANCHORS, filter_loops, read_called_loops, sort_loops
from ..io.report import Report
from ..study.schema import LoopFile
from ..study.study import Study

PADDING = 2000


def matching(loops: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> tuple[Array, Array]:
    """Index pairs of loops with a gap of at most 2 kb at both anchors."""
    shift, other_shift = assembly.linear(loops["chrom"], 0), assembly.linear(others["chrom"], 0)
    ours = loops[ANCHORS[1:]].to_numpy() + shift[:, None] + np.tile([-PADDING - 1, PADDING + 1], 2)
    theirs = others[ANCHORS[1:]].to_numpy() + other_shift[:, None]
    one, other = overlapping(ours[:, 0], ours[:, 1], theirs[:, 0], theirs[:, 1])
    both = (ours[one, 2] < theirs[other, 3]) & (theirs[other, 2] < ours[one, 3])
    return one[both], other[both]


def has_match(loops: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> Array:
    return np.bincount(matching(loops, others, assembly)[0], minlength=len(loops)) > 0


def agreement(first: pd.DataFrame, second: pd.DataFrame, assembly: Assembly) -> dict[str, float]:
    """Overlap, Jaccard index and the capture-recapture estimate of the true number of loops."""
    # One loop can match several; the smaller count keeps the overlap within both lists.
    overlap = min(len(np.unique(side)) for side in matching(first, second, assembly))
    return {
        "first": len(first),
        "second": len(second),
        "overlap": overlap,
        "jaccard": overlap / max(len(first) + len(second) - overlap, 1),
        "estimated_total": len(first) * len(second) / overlap if overlap else np.nan,
    }


@dataclass(frozen=True)
class ReadLoops(Task):
    """Parts: `loops`, `called` (before the filters) and `report`."""

    options: LoopFile

    def describe(self) -> str:
        return f"Reading {Path(self.options.file).name}"

    def inputs(self, study: Study) -> Any:
        settings = self.options.model_dump(exclude={"file", "liftover"}, exclude_defaults=True)
        chain = File(self.options.liftover) if self.options.liftover else None
        return [File(self.options.file), chain, settings, study.assembly]

    def compute(self, study: Study) -> Parts:
        chain = study.existing(self.options.liftover) if self.options.liftover else None
        called, report = read_called_loops(study.existing(self.options.file), study.assembly, self.options, chain)
        return [
            ("loops", filter_loops(called, self.options, report)),
            ("called", called),
            ("report", asdict(report)),
        ]


@dataclass(frozen=True)
class Loops(Task):
    """Parts: `loops`, `called` (every loop of every file) and `report`."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: combining loop files"

    def files(self, study: Study) -> list[ReadLoops]:
        return [ReadLoops(options) for options in study.line(self.cell).loops]

    def inputs(self, study: Study) -> Any:
        return [self.files(study), study.line(self.cell).combine]

    def compute(self, study: Study) -> Parts:
        files = [study.run(file) for file in self.files(study)]
        rule = study.line(self.cell).combine
        loops = files[0]["loops"]
        report = Report("loops", f"{rule} of {len(files)} files" if len(files) > 1 else "one file", len(loops))
        for file in files[1:]:
            if rule == "overlap":
                loops = report.drop(loops, ~has_match(loops, file["loops"], study.assembly), "not in every replicate")
            else:
                both = sort_loops(pd.concat([loops, file["loops"]]))
                loops = report.drop(both, both.duplicated(ANCHORS).to_numpy(), "duplicates")
        if loops.empty:
            raise InputError(f"{self.cell} has no loop left. Loosen min_count or max_fdr, or combine by union.")
        called = pd.concat([file["called"][ANCHORS] for file in files], ignore_index=True)
        return [("loops", loops), ("called", called), ("report", asdict(report))]


@dataclass(frozen=True)
class Agreement(Task):
    """Part `pairs`: `agreement` of each two replicates, and of the cell line's loops with independent lists."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: agreement between loop lists"

    def _lists(self, study: Study) -> list[tuple[str, str, Task, Task]]:
        replicates = combinations(enumerate(Loops(self.cell).files(study), 1), 2)
        independent = study.line(self.cell).independent_loops.items()
        return [
            *((f"Replicate {m}", f"Replicate {n}", one, other) for (m, one), (n, other) in replicates),
            *(("This study's loops", name, Loops(self.cell), ReadLoops(file)) for name, file in independent),
        ]

    def inputs(self, study: Study) -> Any:
        return self._lists(study)

    def compute(self, study: Study) -> Parts:
        rows = [
            {
                "list": a,
                "other": b,
                **agreement(study.run(one)["loops"], study.run(other)["loops"], study.assembly),
            }
            for a, b, one, other in self._lists(study)
        ]
        return [("pairs", pd.DataFrame(rows))]
