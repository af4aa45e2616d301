"""A request for a page: the URL's parameters, checked, and the stored results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlencode

from ..core.analyses.balanced.protocols import PROTOCOLS
from ..core.engine.parts import Result
from ..core.engine.task import Task
from ..core.errors import InputError
from ..core.features.subsets import STANDARD, Subset, saved_subsets
from ..core.learning.algorithms.registry import ALGORITHMS
from ..core.study.study import Study
from .blocks import Block, Choice, Text
from .session import Session
from .wording import subset_labels

# Beside the URL's parameters, these stand for the state of the server.
PAGE, STUDY, RESULTS, SUBSETS, JOBS = "_page", "_study", "_results", "_subsets", "_jobs"


def link(path: str = "", **parameters: Any) -> str:
    """An address. Without a path it changes the current view, and None removes a parameter."""
    values = {
        name: "" if value is None else joined(value) if isinstance(value, list) else value
        for name, value in parameters.items()
    }
    return f"{path}?{urlencode(values, safe=':,@')}" if values else path


def joined(items: Iterable[str]) -> str:
    return ",".join(quote(item, safe=":@") for item in items) or ","


class NotBuilt(Exception):
    pass


@dataclass
class View:
    """It notes what a section reads, so that a section is drawn again only when that changes."""

    session: Session
    parameters: Mapping[str, str]
    read: dict[str, str | None] = field(default_factory=dict)
    missing: list[Task] = field(default_factory=list)

    @property
    def study(self) -> Study:
        self.text(STUDY)
        return self.session.study

    def text(self, name: str, default: str = "") -> str:
        self.read[name] = self.parameters.get(name)
        return self.parameters.get(name) or default

    def choice(self, name: str, options: Iterable[str], default: str | None = None) -> str:
        options = list(options)
        return value if (value := self.text(name)) in options else default if default in options else options[0]

    def items(self, name: str) -> list[str]:
        return list(dict.fromkeys(unquote(item) for item in self.text(name).split(",") if item))

    def many(self, name: str, options: Iterable[str], default: Sequence[str]) -> list[str]:
        known = set(options)
        return [item for item in (self.items(name) if self.text(name) else default) if item in known]

    def number(self, name: str, default: float, lowest: float, highest: float) -> float:
        try:
            value = float(self.text(name))
        except ValueError:
            return default
        return value if lowest <= value <= highest else default

    def get(self, task: Task) -> Result | None:
        """The stored result. A missing one is offered for building beneath the section."""
        if (result := self.study.stored(task)) is None:
            self.missing.append(task)
            self.text(RESULTS), self.text(JOBS)
        return result

    def need(self, task: Task) -> Result:
        if (result := self.get(task)) is None:
            raise NotBuilt
        return result

    def peek(self, task: Task) -> Result | None:
        """The stored result, where the section can do without it."""
        if (result := self.study.stored(task)) is None:
            self.text(RESULTS)
        return result

    def get_if_standard(self, subset: Subset, task: Task) -> Result | None:
        """A saved subset is built only for the algorithms that were asked of it."""
        return self.get(task) if subset.name in STANDARD else self.peek(task)

    @property
    def mapped_cells(self) -> list[str]:
        if not self.study.mapped_cells:
            raise InputError("No cell line of this study has loops. Add a loop file on the Data page.")
        return self.study.mapped_cells

    @property
    def cell(self) -> str:
        """The chosen cell line, among those with loops."""
        return self.choice("cell", self.mapped_cells)

    @property
    def protocol(self) -> str:
        return self.choice("protocol", PROTOCOLS)

    def subsets(self, *cells: str) -> dict[str, Subset]:
        self.text(SUBSETS)
        known = STANDARD | saved_subsets(self.study)
        return {name: subset for name, subset in known.items() if subset.tracks_in(self.study, *cells)}

    def label(self, subset: str) -> str:
        labels = self.study.remember("subset labels", lambda: subset_labels(self.study))
        return labels.get(subset) or (f"{subset} (saved)" if subset in labels.values() else subset)

    @property
    def subset(self) -> Subset:
        subsets = self.subsets(self.cell)
        return subsets[self.choice("subset", subsets)]

    def algorithm(self, among: Iterable[str] = ALGORITHMS, name: str = "algorithm") -> str:
        return self.choice(name, among, "xgboost")

    def pick(
        self, label: str, name: str, options: Mapping[str, str] | Iterable[str], default: str | None = None
    ) -> Choice:
        labelled = options if isinstance(options, Mapping) else {option: option for option in options}
        return Choice(label, name, labelled, self.choice(name, labelled, default))

    def pick_algorithm(self, among: Iterable[str] = ALGORITHMS, name: str = "algorithm") -> Choice:
        return self.pick("Algorithm", name, {each: ALGORITHMS[each].label for each in among}, "xgboost")

    def pick_subset(self) -> Choice:
        return self.pick("Tracks", "subset", {name: self.label(name) for name in self.subsets(self.cell)})

    def pick_cell(self) -> Choice:
        return self.pick("Cell line", "cell", self.mapped_cells)

    def address(self, path: str) -> str:
        """An address that gives this section again."""
        return link(path, **{name: value for name, value in self.read.items() if value and name[0] != "_"})


Section = Callable[[View], Iterable[Block]]


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    sections: Sequence[Section]
    needs_loops: bool = True  # False where a cell line without loops can be chosen too
    protocol: str | None = None  # where the switch does not apply, the one that the page always uses


def blocks_of(section: Section, view: View) -> list[Block]:
    """As many of the section's blocks as the stored results allow."""
    blocks: list[Block] = []
    view.text(PAGE)
    try:
        for block in section(view):
            blocks.append(block)
    except NotBuilt:
        pass
    except InputError as error:
        blocks.append(Text(str(error), "warning"))
    return blocks
