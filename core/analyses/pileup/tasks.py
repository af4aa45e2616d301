"""The stored pile-ups of a prediction."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import pandas as pd

from ...engine.parts import Entries, NumberedParts, Part, Result, as_report
from ...engine.task import Task
from ...errors import InputError
from ...genome.arrays import Array
from ...io.contacts import ContactMap
from ...io.report import Report
from ...pairs.candidates import Candidates
from ...pairs.loops import Loops
from ...study.inputs.contacts import CONTACTS
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ..prediction.calls import CallRule
from ..prediction.confidence import DEFAULT_CONFIDENCE
from ..prediction.tasks import Prediction
from .comparison import pair_sets
from .piles import Grid, Pile, pile_up


class Piles(Result):
    """The parts of a `Pile` for each set of pairs, numbered as in `names`."""

    grid = Part[Grid](lambda stored: Grid(**stored), asdict)
    names = Part[list[str]]()
    matrix = NumberedParts[Array]()
    loops = NumberedParts[pd.DataFrame]()
    report = NumberedParts[Report](as_report, asdict, keep=False)

    def piles(self) -> dict[str, Pile]:
        """By the names of `pair_sets`."""
        return {
            name: Pile(self.grid, self.matrix(number), self.loops(number), self.report(number))
            for number, name in enumerate(self.names)
        }

    def summary(self) -> pd.DataFrame:
        """A row for each set: its name as `pairs`, and the `figures` of its pile."""
        return pd.DataFrame({"pairs": name, **pile.figures()} for name, pile in self.piles().items())


class _Inputs(NamedTuple):
    prediction: Prediction
    observed: Loops | None
    contacts: Annotation  # the map's check, which brings its content and its reader's version into the key
    precision: float | None
    tier: str
    seed: int


@dataclass(frozen=True)
class PileUps(Task[Study, Piles]):
    """The cell line's contact map around its observed loops, a prediction's calls, and other pairs."""

    prediction: Prediction
    precision: float | None
    tier: str = DEFAULT_CONFIDENCE

    def describe(self) -> str:
        return f"{self.prediction.cell}: piling up the contact map"

    def inputs(self, study: Study) -> _Inputs:
        cell = self.prediction.cell
        contacts = CONTACTS.task(study.spec, cell)
        if contacts is None:
            raise InputError(f"{cell} has no contact map. Name one as `contacts` in {study.path.name}.")
        observed = Loops(cell) if study.line(cell).has_loops else None
        return _Inputs(self.prediction, observed, contacts, self.precision, self.tier, study.settings.seed)

    def cost(self, study: Study) -> float:
        return 5

    def compute(self, study: Study) -> Entries:
        inputs, prediction = self.inputs(study), self.prediction
        contacts = ContactMap(study.existing(inputs.contacts.source), study.assembly)
        grid = Grid.of(contacts)
        rule = CallRule(prediction.confidence(study.run(prediction.landscape).sites), self.precision, self.tier)
        calls = rule.calls(study.run(prediction).scores)
        observed = study.run(inputs.observed).loops if inputs.observed else None
        sets = pair_sets(study.run(Candidates(prediction.cell)).pairs, calls, observed, grid.resolution, inputs.seed)
        yield Piles.grid(grid)
        yield Piles.names(list(sets))
        for number, pile in enumerate(pile_up(contacts, study.assembly, sets, grid).values()):
            yield Piles.matrix(number, pile.matrix)
            yield Piles.loops(number, pile.loops)
            yield Piles.report(number, pile.report)
