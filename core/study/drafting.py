"""Writes a list of entries into a study file's text.

`loopscope init` and the Data page both go through it, so they write the same file.
"""

import tomllib
from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit

from ..errors import InputError
from .entries import CELL_ROLES, LIFTABLE, SHARED_ROLES, SIZES, Entry, clashes, entries_of, respelled
from .groups import guess_group
from .inputs.read_pairs import READ_PAIRS
from .location import STUDY_FILE
from .names import spelling_in
from .renaming import follow_renames
from .study_file import parse_study

_NO_ASSEMBLY = "unknown"  # stands in while a draft without an assembly is read
_SavedOptions = Mapping[tuple[str, str], dict[str, Any]]  # by the cell line's key and the file


def read_draft(text: str) -> tuple[list[Entry], str, str]:
    """The entries, assembly and name in a study file's text, which may still lack the assembly or every cell line."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{STUDY_FILE} is not valid TOML: {error}.") from error
    assembly, name = str(document.get("assembly", "")), str(document.get("name", ""))
    if not document.get("cell_lines"):
        return [], assembly, name
    spec = parse_study(text if "assembly" in document else f'assembly = "{_NO_ASSEMBLY}"\n{text}')
    return entries_of(spec), assembly, name


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _files_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _files_in(value.get("file", []))
    return [file for each in value for file in _files_in(each)] if isinstance(value, list) else [str(value)]


def _inline(options: Mapping[str, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update(options)
    return table


def _set(table: MutableMapping[str, Any], key: str, values: list[str]) -> None:
    """Touches the key only if its values change, and keeps its options."""
    old = table.get(key, [])
    if _files_in(old) == values:
        return
    if not values:
        del table[key]
    elif isinstance(old, dict):
        old["file"] = values if len(values) > 1 else values[0]
    else:
        table[key] = values if len(values) > 1 else values[0]


def _files(entries: Iterable[Entry], role: str) -> list[str]:
    return [entry.file for entry in entries if entry.role == role]


def _file_options(line: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    files = line[key].unwrap() if key in line else []
    return [each if isinstance(each, dict) else {"file": each} for each in _listed(files)]


def _write_with_options(line: Any, key: str, entries: list[Entry], elsewhere: _SavedOptions) -> None:
    """A file's options go with it, also to another cell line."""
    old = _file_options(line, key)
    unclaimed, wanted = list(old), []
    for entry in entries:
        own = next((each for each in unclaimed if each["file"] == entry.file), None)
        if own:
            unclaimed.remove(own)  # one workbook may be listed once for each of its sheets
        options = (own or elsewhere.get((key, entry.file), {"file": entry.file})) | {"liftover": entry.liftover}
        wanted.append({name: value for name, value in options.items() if value != ""})
    if wanted == old:
        return
    if not wanted:
        del line[key]
        return
    values = [_inline(options) if len(options) > 1 else options["file"] for options in wanted]
    line[key] = values if len(values) > 1 else values[0]


def _write_track(tracks: Any, name: str, entries: list[Entry]) -> None:
    _set(tracks, name, [entry.file for entry in entries])
    combine = next((entry.combine for entry in entries if entry.combine), None)
    if len(entries) < 2 or not combine:
        return
    is_rna = (entries[0].group or guess_group(name)) == "rna"
    if isinstance(tracks[name], dict):
        tracks[name]["combine"] = combine
    elif is_rna or combine == "strands":
        tracks[name] = _inline({"file": [entry.file for entry in entries], "combine": combine})


def _write_cell_line(line: Any, entries: list[Entry], saved_options: _SavedOptions) -> None:
    names = dict.fromkeys(entry.track for entry in entries if entry.role == "track")
    for role, key in LIFTABLE.items():
        _write_with_options(line, key, [entry for entry in entries if entry.role == role], saved_options)
    for role in CELL_ROLES:
        keeps_track_as_sites = role == "sites" and spelling_in(names, line.get(role, "")) and not _files(entries, role)
        if role not in ("track", *LIFTABLE) and not keeps_track_as_sites:
            _set(line, role, _files(entries, role))
    tracks = line.setdefault("tracks", tomlkit.table())
    for name in {**tracks, **names}:
        _write_track(tracks, name, [entry for entry in entries if entry.role == "track" and entry.track == name])


def _write_groups(document: Any, entries: Sequence[Entry], saved: Sequence[Entry]) -> None:
    """A track has one group in all cell lines, so a change in any of its rows counts."""
    old, saved_groups = document.get("groups", {}), {entry.file: entry.group for entry in saved}
    tracks = [entry for entry in entries if entry.role == "track"]
    for name in dict.fromkeys([*old, *(entry.track for entry in tracks)]):
        rows = [entry for entry in tracks if entry.track == name]
        changed = [entry.group for entry in rows if entry.group != saved_groups.get(entry.file, "")]
        kept = [entry.group for entry in rows if entry.group]
        group = next(iter([*changed, *kept]), "")
        if group or name in old:
            _set(document.setdefault("groups", tomlkit.table()), name, [group] if group else [])


def write_entries(entries: Sequence[Entry], assembly: str, name: str, existing: str = "") -> tomlkit.TOMLDocument:
    """The study file for these entries, complete or not. Comments and other settings of the existing one stay."""
    saved, _, _ = read_draft(existing)
    entries = respelled(entries, saved)
    document: Any = tomlkit.parse(follow_renames(existing, saved, entries))
    _set(document, "name", [name or "Study"])
    _set(document, "assembly", [assembly] if assembly else _files(entries, SIZES))
    for role in SHARED_ROLES:
        _set(document, role, _files(entries, role))
    _write_groups(document, entries, saved)
    cells = dict.fromkeys(entry.cell_line for entry in entries if entry.role in CELL_ROLES)
    lines = document.setdefault("cell_lines", tomlkit.table(is_super_table=True))
    saved_options = {
        (key, options["file"]): options
        for line in lines.values()
        for key in LIFTABLE.values()
        for options in _file_options(line, key)
    }
    for cell in [cell for cell in lines if cell not in cells]:
        del lines[cell]
    for cell in cells:
        own = [entry for entry in entries if entry.role in CELL_ROLES and entry.cell_line == cell]
        _write_cell_line(lines.setdefault(cell, tomlkit.table()), own, saved_options)
    return tomlkit.parse(tomlkit.dumps(document))


def without_tracks(entries: Sequence[Entry]) -> list[Entry]:
    """The entries of cell lines that have no track, which every cell line without read pairs needs."""
    cells = {entry.cell_line.casefold() for entry in entries if entry.role in ("track", READ_PAIRS)}
    return [entry for entry in entries if entry.role in CELL_ROLES and entry.cell_line.casefold() not in cells]


def study_text(entries: Sequence[Entry], assembly: str, name: str, existing: str = "") -> str:
    """A valid study file, or an `InputError` that says what is left to decide. No assembly means a file of sizes."""
    for entry in entries:
        if entry.lacks:
            raise InputError(f"{entry.file} needs {entry.lacks}.")
    for clash in clashes(entries, read_draft(existing)[0]):
        raise InputError(f"Decide first: {clash}")
    if not (_files(entries, "track") or _files(entries, READ_PAIRS)):
        raise InputError(
            "A study needs at least one track (peaks, bigWig, bedGraph or BAM) of a named cell line, or its read pairs."
        )
    for entry in without_tracks(entries):
        raise InputError(f"{entry.cell_line} has {entry.file} but no track. Add one, or correct the cell line's name.")
    if not assembly and not _files(entries, SIZES):
        raise InputError("Choose the assembly, or use one file as the chromosome sizes.")
    text = tomlkit.dumps(write_entries(entries, assembly, name, existing))
    parse_study(text)
    return text


def with_sites(text: str, cell: str, track: str) -> str:
    """The study file with this track as the cell line's anchor sites."""
    line = parse_study(text).cell_lines.get(cell)
    if line is None or track not in line.tracks:
        raise InputError(f"{cell} has no track {track!r}. Save and check again.")
    document: Any = tomlkit.parse(text)
    document["cell_lines"][cell]["sites"] = track
    return tomlkit.dumps(document)
