"""A request for a page: the URL's parameters, checked, and the stored results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from urllib.parse import quote, unquote, urlencode

from ..core.analyses.balanced.protocols import PROTOCOLS
from ..core.engine.parts import Result
from ..core.engine.task import AnyTask, R, Task
from ..core.errors import InputError
from ..core.features.subsets import STANDARD, Subset, known_subsets
from ..core.learning.algorithms.registry import ALGORITHMS, DEFAULT_ALGORITHMS, MAIN_ALGORITHM
from ..core.study.study import Study
from .blocks import Block, Chart, Choice, Controls, More, Table, Text
from .session import Session
from .wording import EARLIER, NO_LOOP_CALLS, NO_TRACKS, PARAMETER_NOUNS, PARTLY_EARLIER, listed, subset_labels

K = TypeVar("K")

# Beside the URL's parameters, these stand for the state of the server.
PAGE, STUDY, RESULTS, SUBSETS, RANKINGS, JOBS = "_page", "_study", "_results", "_subsets", "_rankings", "_jobs"
_WARNED = "_warned "  # before the words of a warning, among what a section has read; no parameter has such a name
_ONLY_CONTROLS = ("moving",)  # parameters that change no result on show, so falling back on a default misleads no one
_SECOND_CELLS = ("other", "stack", "source")  # parameters that name a cell line beside the chosen one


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
    numbers: dict[str, float] = field(default_factory=dict)  # as they were taken, defaults included
    refused: list[Text] = field(default_factory=list)  # a warning for each time that the URL could not be followed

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
        """A parameter if it is one of the options; else, with a warning, the default or the first option."""
        options, given = list(options), self.text(name)
        chosen = next(value for value in (given, default, *options) if value is not None and value in options)
        # Choosing the cell line that was being compared with makes the two change places, as anyone would expect.
        changed_places = name in _SECOND_CELLS and given == self.parameters.get("cell")
        if given and given != chosen and not changed_places and name not in _ONLY_CONTROLS:
            self._refuse(name, [given], f"It shows {self._quoted(name, chosen)} instead.", None)
        return chosen

    def _quoted(self, name: str, value: str) -> str:
        noun = PARAMETER_NOUNS.get(name)
        if noun in ("subset", "reference subset"):
            value = self.label(value)
        elif noun == "algorithm" and value in ALGORITHMS:
            value = ALGORITHMS[value].label
        return f"“{value}”"

    def _refuse(self, name: str, values: list[str], outcome: str, kept: list[str] | None) -> None:
        """Notes that the URL asks for what is not there. Its link leaves only what is `kept` in the parameter."""
        asked = listed([self._quoted(name, value) for value in values])
        words = f"This page cannot show the {PARAMETER_NOUNS.get(name, name)} {asked}. {outcome}"
        self.refused.append(Text(words, "warning", ("Dismiss", link("", **{name: kept}))))

    def items(self, name: str) -> list[str]:
        """A parameter that lists several things."""
        return list(dict.fromkeys(unquote(item) for item in self.text(name).split(",") if item))

    def many(self, name: str, options: Iterable[str], default: Sequence[str]) -> list[str]:
        """Those of its items that are options, with a warning of the others; the default if it is absent."""
        known = set(options)
        if not self.text(name):
            return [item for item in default if item in known]
        kept = [item for item in self.items(name) if item in known]
        unknown = [item for item in self.items(name) if item not in known]
        if unknown:
            self._refuse(name, unknown, "It goes on without.", kept or None)
        return kept

    def number(self, name: str, default: float, lowest: float, highest: float) -> float:
        """A parameter if it is a number within the limits; else, with a warning, the default."""
        given = self.text(name)
        self.numbers[name] = default
        with suppress(ValueError):
            if lowest <= float(given) <= highest:
                self.numbers[name] = float(given)
                return float(given)
        if given:
            self._refuse(name, [given], f"It takes {lowest:g} to {highest:g}, and uses its default instead.", None)
        return default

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

    def get_if_standard(self, subset: Subset, task: Task[Any, R], algorithm: str = MAIN_ALGORITHM) -> R | None:
        """A saved subset, and an algorithm outside the default ones, are built only where they were asked for."""
        return self.get(task) if subset.name in STANDARD and algorithm in DEFAULT_ALGORITHMS else self.peek(task)

    @property
    def outdated(self) -> list[AnyTask]:
        """The tasks whose results were shown as an earlier method made them."""
        return list(dict.fromkeys(task for task, earlier in self.used if earlier))

    @property
    def mapped_cells(self) -> list[str]:
        """The cell lines with loops and tracks, of which there must be one."""
        if not self.study.mapped_cells:
            raise InputError(f"{NO_LOOP_CALLS} Add a loop file on the Data page.")
        if not self.study.modelled_cells:
            raise InputError(f"{NO_TRACKS} Add tracks on the Data page.")
        return self.study.modelled_cells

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

    @property
    def warnings(self) -> set[str]:
        """Those of the section. They are kept with what it read, so they are known while it is not drawn again."""
        return {name.removeprefix(_WARNED) for name in self.read if name.startswith(_WARNED)}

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


def _worth_offering(items: Sequence[Any]) -> list[Any]:
    """The controls that do something: a choice of one does not."""
    offered = []
    for item in items:
        if isinstance(item, More):
            settings = _worth_offering(item.items)
            if settings:
                offered.append(replace(item, items=settings))
        elif not (isinstance(item, Choice) and isinstance(item.value, str) and len(item.options) < 2):
            offered.append(item)
    return offered


def blocks_of(section: Section, view: View) -> list[Block]:
    """As many of the section's blocks as the stored results allow, marked if an earlier method made any of those.

    A warning comes first for each thing that the URL asks for in vain.
    """
    blocks: list[Block] = []
    used_before, refused_before = len(view.used), len(view.refused)
    view.text(PAGE)
    try:
        for block in section(view):
            if not isinstance(block, Controls):
                blocks.append(block)
            elif offered := _worth_offering(block.items):
                blocks.append(replace(block, items=offered))
    except NotBuilt:
        pass
    except InputError as error:
        blocks.append(Text(str(error), "warning"))
    blocks = [*dict.fromkeys(view.refused[refused_before:]), *blocks]
    for block in blocks:
        if isinstance(block, Text) and block.kind == "warning":
            view.text(_WARNED + block.text)
    earlier = [is_earlier for _, is_earlier in view.used[used_before:]]
    if not any(earlier):
        return blocks
    view.text(JOBS)
    return [_marked(block, EARLIER if all(earlier) else PARTLY_EARLIER) for block in blocks]
