"""What a page is made of. Blocks are plain data: the dashboard, the downloads and the report all render them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd

Figure: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Text:
    """A sentence or a heading."""

    text: str
    kind: Literal["lead", "note", "warning", "heading", "finding"] = "note"
    link: tuple[str, str] | None = None  # its words and its address


@dataclass(frozen=True)
class Chart:
    """A figure, with the numbers that it draws."""

    name: str
    title: str
    figure: Figure
    numbers: pd.DataFrame | Callable[[], pd.DataFrame]  # a function where they are costly
    caption: str = ""
    wide: bool = False
    file: str = ""  # what to name its files after, where the title would not do
    earlier: str = ""  # the words that mark it, if it shows results of an earlier method
    for_width: Callable[[int], Figure] | None = None  # with a title, for an export so many pixels wide
    settings: Mapping[str, str] = field(default_factory=dict)  # for exports, which work them out if left empty

    @property
    def data(self) -> pd.DataFrame:
        """The numbers."""
        return self.numbers if isinstance(self.numbers, pd.DataFrame) else self.numbers()


@dataclass(frozen=True)
class Table:
    """A table that can be downloaded."""

    name: str
    title: str
    data: pd.DataFrame
    caption: str = ""
    wide: bool = True
    shown: pd.DataFrame | None = None  # the text on screen, where it differs from the downloaded numbers
    link: Callable[[Mapping[str, Any]], str | None] | None = None  # where a row of `data` leads
    best: frozenset[tuple[int, str]] = frozenset()  # (row, column) of `shown`
    muted: frozenset[int] = frozenset()
    long: bool = False  # scrolls, sorts and filters
    widths: Mapping[str, int] = field(default_factory=dict)  # the least pixels of a long table's unusual columns
    earlier: str = ""  # as for a chart
    settings: Mapping[str, str] = field(default_factory=dict)  # as for a chart


@dataclass(frozen=True)
class Choice:
    """Sets a parameter of the URL to one option, or with a list as `value` to several."""

    label: str
    parameter: str
    options: Mapping[str, str]
    value: str | Sequence[str]
    colours: Mapping[str, str] = field(default_factory=dict)
    default: str | None = None  # under `More`, any other value is pointed out; None stands for the first option
    clears: Sequence[str] = ()  # parameters that would mean something else under another option


@dataclass(frozen=True)
class Field:
    """Sets a parameter of the URL to typed text, or with `limits` to a number on a slider."""

    label: str
    parameter: str
    value: str
    hint: str = ""
    limits: tuple[float, float, float] | None = None  # lowest, highest, step


@dataclass(frozen=True)
class Button:
    """Goes to an address, or runs one of the server's actions."""

    label: str
    link: str | None = None
    action: Sequence[Any] = ()  # its name and arguments
    primary: bool = False
    hint: str = ""


@dataclass(frozen=True)
class More:
    """A control that folds expert settings away. Each `Choice` that is off its default is named beside it."""

    items: Sequence[Any]  # as for `Controls`


@dataclass(frozen=True)
class Controls:
    """A row of controls."""

    items: Sequence[Any]  # choices, fields, buttons, a `More`, or Dash components


@dataclass(frozen=True)
class Interactive:
    """A Dash component that has no place in a report."""

    component: Any


Block: TypeAlias = Text | Chart | Table | Controls | Interactive
