"""How well a cell line's loop lists agree, and so how complete they are."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from ..engine.parts import Entries, Part, Result
from ..engine.task import Task
from ..genome.assembly import Assembly
from ..study.inputs.loops import ReadLoops
from ..study.study import Study
from .coverage import assayed_chromosomes
from .from_read_pairs import replicate_calls
from .loops import Loops, LoopSource, loop_sources
from .matching import overlap_statistics


def agreement(first: pd.DataFrame, second: pd.DataFrame, assembly: Assembly) -> dict[str, float]:
    """Overlap, Jaccard index and the capture-recapture estimate of the true number of loops.

    Only the chromosomes that both lists cover count.
    """
    covered = [set(assayed_chromosomes(loops["chrom"], pd.Series(assembly.sizes))) for loops in (first, second)]
    first, second = (loops[loops["chrom"].isin(set.intersection(*covered))] for loops in (first, second))
    return overlap_statistics(first, second, assembly)


class Agreements(Result):
    """A row for each two lists: their names as `list` and `other`, and their `agreement`."""

    pairs = Part[pd.DataFrame]()


class _Compared(NamedTuple):
    name: str
    other_name: str
    loops: LoopSource | Loops
    other_loops: LoopSource


@dataclass(frozen=True)
class Agreement(Task[Study, Agreements]):
    """Each two replicates, and the cell line's loops against each independent list."""

    version = 2

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: agreement between loop lists"

    def inputs(self, study: Study) -> list[_Compared]:
        files = replicate_calls(study, self.cell) or loop_sources(study, self.cell)
        replicates = {f"Replicate {number}": file for number, file in enumerate(files, 1)}
        compared = [_Compared(a, b, replicates[a], replicates[b]) for a, b in combinations(replicates, 2)]
        for name, options in study.line(self.cell).independent_loops.items():
            compared.append(_Compared("This study's loops", name, Loops(self.cell), ReadLoops(options)))
        return compared

    def compute(self, study: Study) -> Entries:
        rows = []
        for lists in self.inputs(study):
            first, second = study.run(lists.loops).loops, study.run(lists.other_loops).loops
            rows.append({"list": lists.name, "other": lists.other_name, **agreement(first, second, study.assembly)})
        return [Agreements.pairs(pd.DataFrame(rows))]
