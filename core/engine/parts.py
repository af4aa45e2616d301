"""Typed results. A result class declares its parts once, for the task that writes them and for all who read them.

class SiteTable(Result):
    sites = Part[pd.DataFrame]()

yield SiteTable.sites(table)  # in `compute`
study.run(task).sites         # anywhere else
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, Self, TypeAlias, TypedDict, TypeVar, overload

from ..io.report import Report
from .archive import Archive, Entry

T = TypeVar("T")
Entries: TypeAlias = Iterable[Entry]

# The parts that were read last stay in memory. Large ones are counted apart, which bounds the total.
_LARGE_PART_BYTES = 300_000
_SMALL_PARTS_KEPT = 512
_LARGE_PARTS_KEPT = 16


def _unchanged(value: Any) -> Any:
    return value


def _read(archive: Archive, name: str, decode: Callable[[Any], Any]) -> Any:
    return decode(archive.read(name))


_read_small = lru_cache(_SMALL_PARTS_KEPT)(_read)
_read_large = lru_cache(_LARGE_PARTS_KEPT)(_read)


class _Declared(Generic[T]):
    """`decode` and `encode` convert from and to what is stored. Without `keep`, a part never stays in memory."""

    def __init__(
        self, decode: Callable[[Any], T] = _unchanged, encode: Callable[[T], Any] = _unchanged, keep: bool = True
    ) -> None:
        self._decode, self._encode, self._keep = decode, encode, keep

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def _value(self, archive: Archive, name: str) -> T:
        """It may be shared with the next caller, who must find it unchanged."""
        read: Callable[[Archive, str, Callable[[Any], T]], T] = _read
        if self._keep:
            read = _read_large if archive.size(name) > _LARGE_PART_BYTES else _read_small
        return read(archive, name, self._decode)


class Part(_Declared[T]):
    """A part that every result of its kind has."""

    def __call__(self, value: T) -> Entry:
        return Entry(self.name, self._encode(value))

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Result", owner: type) -> T: ...
    def __get__(self, result: "Result | None", owner: type) -> Self | T:
        return self if result is None else self._value(result.archive, self.name)


class OptionalPart(_Declared[T]):
    """A part that reads as None where a result lacks it."""

    def __call__(self, value: T) -> Entry:
        return Entry(self.name, self._encode(value))

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Result", owner: type) -> T | None: ...
    def __get__(self, result: "Result | None", owner: type) -> Self | T | None:
        if result is None:
            return self
        return self._value(result.archive, self.name) if self.name in result.archive else None


class NumberedParts(_Declared[T]):
    """Parts of one type that differ by a suffix, such as a model for each fold: `result.model(2)`."""

    def __call__(self, suffix: int | str, value: T) -> Entry:
        return Entry(f"{self.name}{suffix}", self._encode(value))

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Result", owner: type) -> Callable[[int | str], T]: ...
    def __get__(self, result: "Result | None", owner: type) -> Self | Callable[[int | str], T]:
        if result is None:
            return self
        return lambda suffix: self._value(result.archive, f"{self.name}{suffix}")


class Record(TypedDict):
    """How a result was made."""

    task: dict[str, Any]  # the task's fields
    methods: dict[str, Any]
    made_from: dict[str, str]  # for every result beneath this one, its subject and its file's stem
    libraries: dict[str, str]


class Result:
    """A stored result. It is `earlier` if a method that has since changed made it from today's inputs."""

    record = OptionalPart[Record]()  # format 1 has none

    def __init__(self, archive: Archive, earlier: bool = False) -> None:
        self.archive, self.earlier = archive, earlier

    @property
    def method(self) -> str:
        """The word that tables carry beside its numbers."""
        return "earlier" if self.earlier else "current"

    @property
    def path(self) -> Path:
        """The file. Its name changes with anything that decides the result."""
        return self.archive.path


def as_report(stored: dict[str, Any]) -> Report:
    """A `Report` from its stored fields."""
    return Report(**stored)


class Reported(Result):
    """A result that says how many rows it kept, and why it dropped the others."""

    report = Part[Report](as_report, asdict, keep=False)
