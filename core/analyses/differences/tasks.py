"""Loops that one cell line has and another lacks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, OptionalPart, Part, Result
from ...engine.task import Task
from ...errors import InputError
from ...genome.assembly import Assembly
from ...pairs.candidates import Candidates, as_loops
from ...pairs.loops import Loops
from ...pairs.matching import has_match, matching
from ...pairs.sites import Sites, has_peak_sites, others_with_sites, require_peak_sites
from ...study.study import Study
from ..prediction.calls import LOWEST_PRECISION, is_called
from ..prediction.formula import FORMULA_VERSION
from ..prediction.tasks import Prediction, can_predict, default_prediction
from .reasons import with_reasons

_CANDIDATE_COLUMNS = ["chrom", "left", "right", "left_site", "right_site"]


class DifferingLoops(Result):
    """The loops of both lines, each with its `cell` and the columns of `with_reasons`.

    Observed loops have `shared`: any loop file of the other line, unfiltered, has them. Predicted ones have `score`
    and `precision`, and the other line's best `other_score` and `other_precision` within 2 kb of both anchors.
    """

    pairs = Part[pd.DataFrame]()
    uncompared = OptionalPart[list[str]]()  # chromosomes on which only one line's loops were called


class _Inputs(NamedTuple):
    cells: tuple[str, str]
    candidates: list[Candidates]
    evidence: list[Prediction] | list[Loops]


@dataclass(frozen=True)
class Differences(Task[Study, DifferingLoops]):
    """Observed loops, where both lines' were called; or predicted ones.

    One model scores both lines, since their own would differ mostly in how deep their loop assays were.
    """

    version = 2

    cells: tuple[str, str]
    predicted: bool

    @classmethod
    def between(cls, study: Study, one: str, other: str, predicted: bool) -> "Differences":
        """In the study's order, so that the answer does not depend on which line is named first."""
        first, second = sorted((one, other), key=study.cells.index)
        return cls((first, second), predicted)

    def describe(self) -> str:
        return f"{' against '.join(self.cells)}: differences in {'predicted' if self.predicted else 'observed'} loops"

    def other(self, cell: str) -> str:
        """The cell line that this one is compared with."""
        first, second = self.cells
        return second if cell == first else first

    def _target_and_sources(self, study: Study) -> tuple[str, list[str]]:
        training_line = self.cells[0] if study.line(self.cells[0]).loops else self.cells[1]
        return self.other(training_line), [training_line] if study.line(training_line).loops else []

    def predictions(self, study: Study) -> list[Prediction]:
        """Both lines, by the model of the first that has loops, or else of the study's other lines."""
        model = default_prediction(study, *self._target_and_sources(study)).model
        return [Prediction(cell, model) for cell in self.cells]

    def has_model(self, study: Study) -> bool:
        """Whether there are `predictions`: both lines must have the tracks of one model."""
        if not can_predict(study, *self._target_and_sources(study)):
            return False
        return all(study.track_named(task.cell, name) for task in self.predictions(study) for name in task.model.tracks)

    def inputs(self, study: Study) -> _Inputs:
        for cell in self.cells:
            require_peak_sites(study, cell, "Comparing cell lines")
            if not (self.predicted or study.line(cell).loops):
                raise InputError(f"{cell} has no observed loops. Compare the predicted ones.")
        evidence = self.predictions(study) if self.predicted else [Loops(cell) for cell in self.cells]
        return _Inputs(self.cells, [Candidates(cell) for cell in self.cells], evidence)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"formula": FORMULA_VERSION}

    def _observed_loops(self, study: Study, cell: str) -> pd.DataFrame:
        pairs, other = study.run(Candidates(cell)).pairs, self.other(cell)
        compared = pairs["label"] & ~pairs["chrom"].isin(self._uncompared(study))
        loops = pairs.loc[compared, _CANDIDATE_COLUMNS]
        return loops.assign(shared=has_match(as_loops(loops), study.run(Loops(other)).called, study.assembly))

    def _uncompared(self, study: Study) -> list[str]:
        first, second = (set(study.run(Candidates(cell)).chromosomes()) for cell in self.cells)
        return [chrom for chrom in study.assembly.chromosomes if chrom in first ^ second]

    def _predicted_loops(self, study: Study, cell: str) -> pd.DataFrame:
        scored = {
            task.cell: study.run(Candidates(task.cell)).pairs[_CANDIDATE_COLUMNS].join(study.run(task).scores)
            for task in self.predictions(study)
        }
        pairs, others = scored[cell], scored[self.other(cell)]
        loops = pairs[is_called(pairs, LOWEST_PRECISION)].drop(columns="formula").reset_index(drop=True)
        loop, near = matching(as_loops(loops), as_loops(others), study.assembly)
        return loops.join(others[["score", "precision"]].iloc[near].groupby(loop).max().add_prefix("other_"))

    def compute(self, study: Study) -> Entries:
        tables = []
        for cell in self.cells:
            loops = self._predicted_loops(study, cell) if self.predicted else self._observed_loops(study, cell)
            sites, others = study.run(Sites(cell)).sites, study.run(Sites(self.other(cell))).sites
            tables.append(with_reasons(loops, sites, others, study.assembly).assign(cell=cell))
        pairs = pd.concat(tables, ignore_index=True).astype({"chrom": "category", "cell": "category"})
        yield DifferingLoops.pairs(pairs.drop(columns=["left_site", "right_site"]))
        if not self.predicted:
            yield DifferingLoops.uncompared(self._uncompared(study))


def loops_at(pairs: pd.DataFrame, precision: float) -> pd.DataFrame:
    """The loops among the `pairs` of `Differences`, with `shared`. Only predicted ones depend on the precision."""
    if "shared" in pairs:
        return pairs
    loops = pairs[is_called(pairs, precision)]
    return loops.assign(shared=is_called(loops.assign(precision=loops["other_precision"]), precision))


def shared_once(loops: pd.DataFrame, first_cell: str, assembly: Assembly) -> pd.DataFrame:
    """The rows of `loops_at`, less those of the second line that repeat a shared loop of the first.

    Not every shared loop has a row in both lines: one may have it only in a loop file, off its sites or filtered out.
    """
    shared, of_first = loops["shared"].to_numpy(), (loops["cell"] == first_cell).to_numpy()
    repeated = shared & ~of_first
    repeated[repeated] = has_match(as_loops(loops[repeated]), as_loops(loops[shared & of_first]), assembly)
    return loops[~repeated]


def first_comparisons(study: Study, cells: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each cell line with the one that its page opens on."""
    for cell in cells:
        others = others_with_sites(study, cell)
        if others and has_peak_sites(study, cell):
            yield cell, others[0]
