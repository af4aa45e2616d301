"""A request for a page: the URL's parameters, checked, and the stored results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from urllib.parse import quote, unquote, urlencode

from ..core.analyses.balanced.protocols import PROTOCOLS
from ..core.engine.parts import Result
from ..core.engine.task import AnyTask, R, Task
from ..core.errors import InputError
from ..core.features.subsets import STANDARD, Subset, known_subsets
from ..core.learning.algorithms.registry import ALGORITHMS, MAIN_ALGORITHM
from ..core.study.study import Study
from .blocks import Block, Chart, Choice, Table, Text
from .session import Session
from .wording import EARLIER, PARTLY_EARLIER, subset_labels

K = TypeVar("K")

# Beside the URL's parameters, these stand for the state of the server.
PAGE, STUDY, RESULTS, SUBSETS, JOBS = "_page", "_study", "_results", "_subsets", "_jobs"


def _in_url(value: object) -> object:
    if isinstance(value, list):
        return joined(value)
    return "" if value is None else value


def link(path: str = "", **parameters: Any) -> str:
    """An address. Without a path it changes the current view, and None removes a parameter."""
    values = {name: _in_url(value) for name, value in parameters.items()}
    return f"{path}?{urlencode(values, safe=':,@')}" if values else path


def joined(items: Iterable[str]) -> str:
    """Several items as one parameter. A lone comma is the empty list."""
    return ",".join(quote(item, safe=":@") for item in items) or ","


class NotBuilt(Exception):
    """Ends a section at a result that it cannot do without."""


@dataclass
class View:
    """It notes what a section reads, so that a section is drawn again only when that changes."""

    session: Session
    parameters: Mapping[str, str]
    read: dict[str, str | None] = field(default_factory=dict)
    missing: list[AnyTask] = field(default_factory=list)
    used: list[tuple[AnyTask, bool]] = field(default_factory=list)  # each with whether its result is `earlier`

    @property
    def study(self) -> Study:
        """The study, which the section then depends on."""
        self.text(STUDY)
        return self.session.study

    def text(self, name: str, default: str = "") -> str:
        """A parameter as it stands."""
        self.read[name] = self.parameters.get(name)
        return self.parameters.get(name) or default

    def choice(self, name: str, options: Iterable[str], default: str | None = None) -> str:
        """A parameter if it is one of the options, else the default, else the first option."""
        options = list(options)
        return next(value for value in (self.text(name), default, *options) if value is not None and value in options)

    def items(self, name: str) -> list[str]:
        """A parameter that lists several things."""
        return list(dict.fromkeys(unquote(item) for item in self.text(name).split(",") if item))

    def many(self, name: str, options: Iterable[str], default: Sequence[str]) -> list[str]:
        """Those of its items that are options; the default if the parameter is absent."""
        known = set(options)
        return [item for item in (self.items(name) if self.text(name) else default) if item in known]

    def number(self, name: str, default: float, lowest: float, highest: float) -> float:
        """A parameter if it is a number within the limits, else the default."""
        try:
            value = float(self.text(name))
        except ValueError:
            return default
        return value if lowest <= value <= highest else default

    def peek(self, task: Task[Any, R], /) -> R | None:
        """The stored result, where the section can do without it."""
        result = self.study.stored(task)
        if result is None or result.earlier:
            self.text(RESULTS)
        if result:
            self.used.append((task, result.earlier))
        return result

    def get(self, task: Task[Any, R], /) -> R | None:
        """The stored result. A missing one is offered for building beneath the section."""
        result = self.peek(task)
        if result is None:
            self.missing.append(task)
            self.text(JOBS)
        return result

    def need(self, task: Task[Any, R], /) -> R:
        """As `get`, but the section ends here if the result is missing."""
        result = self.get(task)
        if result is None:
            raise NotBuilt
        return result

    def basis(self, result: Result, task: Task[Any, R]) -> R:
        """The result of `task` whose rows `result` refers to. Those of another method might not be the same."""
        found = self.study.results.basis(result, task)
        if found is None:
            self.missing += [task, *self.outdated]
            self.text(RESULTS), self.text(JOBS)
            raise NotBuilt
        return found

    def get_if_standard(self, subset: Subset, task: Task[Any, R]) -> R | None:
        """A saved subset is built only for the algorithms that were asked of it."""
        return self.get(task) if subset.name in STANDARD else self.peek(task)

    @property
    def outdated(self) -> list[AnyTask]:
        """The tasks whose results were shown as an earlier method made them."""
        return list(dict.fromkeys(task for task, earlier in self.used if earlier))

    @property
    def mapped_cells(self) -> list[str]:
        """The cell lines with loops, of which there must be one."""
        if not self.study.mapped_cells:
            raise InputError("No cell line of this study has loops. Add a loop file on the Data page.")
        return self.study.mapped_cells

    @property
    def cell(self) -> str:
        """The chosen cell line, among those with loops."""
        return self.choice("cell", self.mapped_cells)

    @property
    def protocol(self) -> str:
        """The chosen way of testing."""
        return self.choice("protocol", PROTOCOLS)

    def subsets(self, *cells: str) -> dict[str, Subset]:
        """Those of which all these cell lines have a track."""
        self.text(SUBSETS)
        known = known_subsets(self.study)
        return {name: subset for name, subset in known.items() if subset.tracks_in(self.study, *cells)}

    def label(self, subset: str) -> str:
        """A subset in plain words."""
        labels = subset_labels(self.study)
        return labels.get(subset) or (f"{subset} (saved)" if subset in labels.values() else subset)

    @property
    def subset(self) -> Subset:
        """The chosen subset."""
        subsets = self.subsets(self.cell)
        return subsets[self.choice("subset", subsets)]

    def algorithm(self, among: Iterable[str] = ALGORITHMS, name: str = "algorithm") -> str:
        """The chosen algorithm."""
        return self.choice(name, among, MAIN_ALGORITHM)

    def pick(
        self, label: str, name: str, options: Mapping[str, str] | Iterable[str], default: str | None = None
    ) -> Choice:
        """A control for `choice`."""
        labelled = options if isinstance(options, Mapping) else {option: option for option in options}
        return Choice(label, name, labelled, self.choice(name, labelled, default))

    def pick_algorithm(self, among: Iterable[str] = ALGORITHMS, name: str = "algorithm") -> Choice:
        """A control for `algorithm`."""
        return self.pick("Algorithm", name, {known: ALGORITHMS[known].label for known in among}, MAIN_ALGORITHM)

    def pick_subset(self) -> Choice:
        """A control for `subset`."""
        return self.pick("Tracks", "subset", {name: self.label(name) for name in self.subsets(self.cell)})

    def pick_cell(self) -> Choice:
        """A control for `cell`."""
        return self.pick("Cell line", "cell", self.mapped_cells)

    def address(self, path: str) -> str:
        """An address that gives this section again."""
        return link(path, **{name: value for name, value in self.read.items() if value and name[0] != "_"})


def stored(tasks: Mapping[K, Task[Any, R]], look: Callable[[Task[Any, R]], R | None]) -> dict[K, R]:
    """The results that are there, under their tasks' keys. `look` is a view's `get` or `peek`."""
    results = {key: look(task) for key, task in tasks.items()}
    return {key: result for key, result in results.items() if result}


Section = Callable[[View], Iterable[Block]]


@dataclass(frozen=True)
class Page:
    """A page's sections are drawn, and drawn again, one by one."""

    path: str
    title: str
    sections: Sequence[Section]
    needs_loops: bool = True  # False where a cell line without loops can be chosen too
    protocol: str | None = None  # where the switch does not apply, the one that the page always uses


def _marked(block: Block, mark: str) -> Block:
    if isinstance(block, Chart | Table):
        return replace(block, title=f"{block.title} ({mark})", earlier=mark)
    if isinstance(block, Text) and block.kind in ("lead", "finding"):
        return replace(block, text=f"{block.text} ({mark.capitalize()}.)")
    return block


def blocks_of(section: Section, view: View) -> list[Block]:
    """As many of the section's blocks as the stored results allow, marked if an earlier method made any of those."""
    blocks: list[Block] = []
    used_before = len(view.used)
    view.text(PAGE)
    try:
        for block in section(view):
            blocks.append(block)
    except NotBuilt:
        pass
    except InputError as error:
        blocks.append(Text(str(error), "warning"))
    earlier = [is_earlier for _, is_earlier in view.used[used_before:]]
    if not any(earlier):
        return blocks
    view.text(JOBS)
    return [_marked(block, EARLIER if all(earlier) else PARTLY_EARLIER) for block in blocks]
