"""A study as a flat list of files with their roles, read from a study file and written back to it.

`loopscope init` and the Data page both go through it, so they write the same file.
"""

from collections.abc import Iterable, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from ..errors import InputError
from .groups import group_of, guess_group
from .inputs.registry import CELL_LINE_KINDS, SHARED_KINDS, places
from .schema import StudyFile
from .study_file import parse_study

SIZES = "chromosome sizes"  # it is named under `assembly`, which may also be a name
SHARED_ROLES = (*(kind.role for kind in SHARED_KINDS if kind.role), SIZES)
CELL_ROLES = tuple(kind.role for kind in CELL_LINE_KINDS if kind.role)
UNUSED = "not used"
ROLES = (*CELL_ROLES, *SHARED_ROLES, UNUSED)


@dataclass(frozen=True)
class Entry:
    """One file, and what it is used as."""

    file: str
    role: str = UNUSED
    cell_line: str = ""
    track: str = ""
    group: str = ""


def entries_of(spec: StudyFile) -> list[Entry]:
    """The files of a study that have a role."""
    entries = []
    for kind, cell in sorted(places(spec), key=lambda place: not place[0].per_cell_line):
        if kind.role == "track":
            tracks = spec.cell_lines[cell].tracks.items()
            entries += [Entry(file, "track", cell, name, group_of(spec, name)) for name, t in tracks for file in t.file]
        elif kind.role:
            entries += [Entry(file, kind.role, cell) for file in kind.files(spec, cell)]
    if "." in spec.assembly:
        entries.append(Entry(spec.assembly, SIZES))
    return entries


def _files_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _files_in(value.get("file", []))
    return [file for each in value for file in _files_in(each)] if isinstance(value, list) else [str(value)]


def _set(table: MutableMapping[str, Any], key: str, files: list[str]) -> None:
    """Touches the key only if its files change, and keeps the options of those that stay."""
    old = table.get(key, [])
    if _files_in(old) == files:
        return
    if not files:
        del table[key]
    elif isinstance(old, dict) and key != "loops":
        old["file"] = files if len(files) > 1 else files[0]
    else:
        kept = {}
        for each in (each for each in (old if isinstance(old, list) else [old]) if isinstance(each, dict)):
            kept[each["file"]] = tomlkit.inline_table()
            kept[each["file"]].update(each)
        values = [kept.get(file, file) for file in files]
        table[key] = values if len(values) > 1 else values[0]


def _only(entries: Iterable[Entry], role: str) -> list[str]:
    files = [entry.file for entry in entries if entry.role == role]
    if len(files) > 1 and role != "loops":
        raise InputError(f"Only one file can be the {role}: {files[0]} or {files[1]}.")
    return files


def _write_cell_line(line: Any, entries: list[Entry]) -> None:
    names = dict.fromkeys(entry.track for entry in entries if entry.role == "track")
    for role in CELL_ROLES:
        keeps_track_as_sites = role == "sites" and line.get(role) in names and not _only(entries, role)
        if role != "track" and not keeps_track_as_sites:
            _set(line, role, _only(entries, role))
    tracks = line.setdefault("tracks", tomlkit.table())
    for name in {**tracks, **names}:
        _set(tracks, name, [entry.file for entry in entries if entry.role == "track" and entry.track == name])


def study_text(entries: Sequence[Entry], assembly: str, name: str, existing: str = "") -> str:
    """The study file for these entries. Comments and other settings of the existing one stay."""
    for entry in entries:
        if entry.role in CELL_ROLES and not (entry.cell_line and (entry.track or entry.role != "track")):
            raise InputError(f"{entry.file} needs a {'track name' if entry.cell_line else 'cell line'}.")
    document: Any = tomlkit.parse(existing)
    _set(document, "name", [name or "Study"])
    _set(document, "assembly", _only(entries, SIZES) or [assembly])
    for role in SHARED_ROLES[:-1]:
        _set(document, role, _only(entries, role))
    tracks = {entry.track: entry.group for entry in entries if entry.role == "track"}
    chosen = {e.track: e.group for e in entries if e.role == "track" and e.group and e.group != guess_group(e.track)}
    for track in {**document.get("groups", {}), **chosen}:
        group = chosen.get(track) or tracks.get(track)
        _set(document.setdefault("groups", tomlkit.table()), track, [group] if group else [])
    cells = dict.fromkeys(entry.cell_line for entry in entries if entry.role in CELL_ROLES)
    if not tracks:
        raise InputError("A study needs at least one track (peaks, bigWig, bedGraph or BAM) of a named cell line.")
    lines = document.setdefault("cell_lines", tomlkit.table(is_super_table=True))
    for cell in [cell for cell in lines if cell not in cells]:
        del lines[cell]
    for cell in cells:
        _write_cell_line(lines.setdefault(cell, tomlkit.table()), [e for e in entries if e.cell_line == cell])
    text = tomlkit.dumps(document)
    parse_study(text)
    return text
