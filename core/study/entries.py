"""A study as a flat list of files with their roles, and the places that several files claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..tracks.registry import format_of
from .inputs.read_pairs import READ_PAIRS
from .inputs.registry import CELL_LINE_KINDS, SHARED_KINDS, places
from .names import spelling_in
from .schema import StudyFile
from .sources import locate
from .ucsc import UCSC_FILES, ucsc_files

SIZES = "chromosome sizes"  # it is named under `assembly`, which may also be a name
CHAIN = "liftover chain"  # it is named by the files that it lifts
UNUSED = "not used"
LIFTABLE = {"loops": "loops", READ_PAIRS: "pairs"}  # the roles whose files have options of their own, with their keys
SHARED_ROLES = tuple(kind.role for kind in SHARED_KINDS if kind.role)
CELL_ROLES = tuple(kind.role for kind in CELL_LINE_KINDS if kind.role)
ROLES = (*CELL_ROLES, *SHARED_ROLES, SIZES, CHAIN, UNUSED)


@dataclass(frozen=True)
class Entry:
    """One file, and what it is used as."""

    file: str
    role: str = UNUSED
    cell_line: str = ""
    track: str = ""
    group: str = ""  # only where it was chosen; otherwise it follows the track's name
    liftover: str = ""  # the chain file of loops or read pairs
    bundle: str = ""  # the same in files that are meant to be combined; no others ever are
    combine: str = ""  # `replicates` or `strands`, where that was just decided

    @property
    def place(self) -> tuple[str, str, str]:
        """What it is in the study. Names match in any case."""
        cell = self.cell_line if self.role in CELL_ROLES else ""
        return self.role, cell.casefold(), self.track.casefold() if self.role == "track" else ""

    @property
    def title(self) -> str:
        """Its place in words."""
        what = self.track if self.role == "track" else self.role
        return f"{self.cell_line} {what}".strip() if self.role in CELL_ROLES else what

    @property
    def lacks(self) -> str:
        """What must still be said of it, in words."""
        missing = []
        if self.role in CELL_ROLES and not self.cell_line:
            missing.append("a cell line")
        if self.role == "track" and not self.track:
            missing.append("a track name")
        return " and ".join(missing)

    def holds(self, folder: Path) -> str:
        """Of a track: `peaks`, `signal` or `reads`."""
        return format_of(locate(self.file, folder)).holds


def entries_of(spec: StudyFile) -> list[Entry]:
    """The files of a study that have a role."""
    entries = []
    for kind, cell in sorted(places(spec), key=lambda place: not place[0].per_cell_line):
        if kind.role == "track":
            for name, track in spec.cell_lines[cell].tracks.items():
                group, bundle = spec.groups.get(spelling_in(spec.groups, name) or name, ""), f"{cell} {name}"
                entries += [Entry(file, "track", cell, name, group, bundle=bundle) for file in track.file]
        elif kind.role in LIFTABLE:
            files = getattr(spec.cell_lines[cell], kind.key)
            entries += [Entry(each.file, kind.role, cell, liftover=each.liftover or "", bundle=cell) for each in files]
        elif kind.role:
            entries += [Entry(file, kind.role, cell) for file in kind.files(spec, cell)]
    entries += [Entry(chain, CHAIN) for chain in dict.fromkeys(entry.liftover for entry in entries) if chain]
    if "." in spec.assembly:
        entries.append(Entry(spec.assembly, SIZES))
    return entries


def with_ucsc_files(entries: Iterable[Entry], assembly: str | None) -> list[Entry]:
    """With UCSC's genome and genes for the assembly, and for no other, wherever the user's own file is not used."""
    own = [entry for entry in entries if entry.file not in UCSC_FILES]
    taken = {entry.role for entry in own}
    return own + [Entry(file.url, file.role) for file in ucsc_files(assembly) if file.role not in taken]


def by_place(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The entries that have a place, with those that share it."""
    found: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in entries:
        if entry.role not in (UNUSED, CHAIN) and not entry.lacks:
            found.setdefault(entry.place, []).append(entry)
    return list(found.values())


@dataclass(frozen=True)
class Clash:
    """A file that claims a place which other files hold."""

    holders: tuple[Entry, ...]
    newcomer: Entry

    def __str__(self) -> str:
        held = " and ".join(entry.file for entry in self.holders)
        return f"{self.holders[0].title} already has {held}. What should become of {self.newcomer.file}?"

    def answers(self, folder: Path) -> list[str]:
        """`replace`, `remove`, and the ways in which these files can be combined."""
        role, kinds = self.newcomer.role, {entry.holds(folder) for entry in (*self.holders, self.newcomer)}
        combinations = []
        if role in LIFTABLE or (role == "track" and len(kinds) == 1):
            combinations.append("replicates")
        if role == "track" and kinds == {"signal"}:
            combinations.append("strands")
        return ["replace", *combinations, "remove"]

    def settled(self, entries: Iterable[Entry], answer: str) -> list[Entry]:
        """The entries after one of the `answers`."""
        if answer == "replace":
            changed = {entry: replace(entry, role=UNUSED, bundle="") for entry in self.holders}
        elif answer == "remove":
            changed = {self.newcomer: replace(self.newcomer, role=UNUSED, bundle="")}
        else:
            bundle = self.holders[0].bundle or self.holders[0].file
            changed = {entry: replace(entry, bundle=bundle, combine=answer) for entry in (*self.holders, self.newcomer)}
        return [changed.get(entry, entry) for entry in entries]


def clashes(entries: Sequence[Entry], saved: Iterable[Entry] = ()) -> list[Clash]:
    """What must be decided before the entries can be saved. A file holds the place that it has among the `saved`."""
    held = {(entry.file, entry.place) for entry in saved}
    found = []
    for rivals in by_place(entries):
        first = next((entry for entry in rivals if (entry.file, entry.place) in held), rivals[0])
        holders = tuple(entry for entry in rivals if entry is first or (entry.bundle and entry.bundle == first.bundle))
        found += [Clash(holders, entry) for entry in rivals if entry not in holders]
    return found


def respelled(entries: Sequence[Entry], saved: Sequence[Entry] = ()) -> list[Entry]:
    """With one spelling of each name: the saved one while it is in use, or else that with most capitals."""
    for field in ("cell_line", "track"):
        old = {getattr(entry, field) for entry in saved}
        used = [getattr(entry, field) for entry in entries if entry.role != UNUSED]
        spelling: dict[str, str] = {}
        for name in sorted(used, key=lambda name: (name not in old, -sum(map(str.isupper, name)))):
            spelling.setdefault(name.casefold(), name)
        names = [getattr(entry, field) for entry in entries]
        names = [name if name in old else spelling.get(name.casefold(), name) for name in names]
        entries = [replace(entry, **{field: name}) for entry, name in zip(entries, names, strict=True)]
    return list(entries)
