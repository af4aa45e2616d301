"""Renames cell lines and tracks in a study file's text, so that their options, comments and order stay."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from .entries import CELL_ROLES, Entry
from .names import spelling_in

KeyPath = tuple[str, ...]
_PROBE = "probe-for-a-key"


def _has(document: Any, path: KeyPath) -> bool:
    for key in path:
        if not isinstance(document, dict) or key not in document:
            return False
        document = document[key]
    return True


def _spans(text: str, path: KeyPath) -> Iterator[tuple[int, int]]:
    """Where the path's last key is written. The parser tells it from the same word elsewhere; tomlkit cannot rename."""
    spellings = (tomlkit.string(path[-1]).as_string(), f"'{path[-1]}'", path[-1])
    for found in re.finditer(rf"(?<![\w-])(?:{'|'.join(map(re.escape, spellings))})(?=\s*[.=\]])", text):
        try:
            probed = tomllib.loads(text[: found.start()] + _PROBE + text[found.end() :])
        except tomllib.TOMLDecodeError:
            continue
        if _has(probed, (*path[:-1], _PROBE)):
            yield found.span()


def _rename_keys(text: str, names: Mapping[KeyPath, str]) -> str:
    changes = sorted(((span, name) for path, name in names.items() for span in _spans(text, path)), reverse=True)
    for (start, end), name in changes:
        text = text[:start] + tomlkit.key(name).as_string() + text[end:]
    return text


def _new_names(before: Sequence[tuple[str, str]], after: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Of (file, name) pairs: the names whose files all go by one other name now, which nothing else keeps."""
    moved: dict[str, str] = {}
    for old in dict.fromkeys(name for _, name in before):
        files = {file for file, name in before if name == old}
        # A file that several names share tells nothing by the names that it keeps.
        now = {name for file, name in after if file in files and (name == old or (file, name) not in before)}
        if len(now) == 1 and old not in now and not now <= set(moved.values()):
            moved[old] = now.pop()
    while taken := [old for old, new in moved.items() if new not in moved and any(new == name for _, name in before)]:
        del moved[taken[0]]
    return moved


def follow_renames(text: str, saved: Sequence[Entry], entries: Sequence[Entry]) -> str:
    """The text with the names that its files have among `entries`."""

    def cells(among: Sequence[Entry]) -> list[tuple[str, str]]:
        return [(entry.file, entry.cell_line) for entry in among if entry.role in CELL_ROLES]

    def tracks(among: Sequence[Entry], cell: str | None = None) -> list[tuple[str, str]]:
        return [(e.file, e.track) for e in among if e.role == "track" and cell in (None, e.cell_line)]

    new_cells = _new_names(cells(saved), cells(entries))
    names: dict[KeyPath, str] = {("cell_lines", old): new for old, new in new_cells.items()}
    names |= {("groups", old): new for old, new in _new_names(tracks(saved), tracks(entries)).items()}
    document: Any = tomlkit.parse(text)
    for cell in dict.fromkeys(name for _, name in cells(saved)):
        new_tracks = _new_names(tracks(saved, cell), tracks(entries, new_cells.get(cell, cell)))
        names |= {("cell_lines", cell, "tracks", old): new for old, new in new_tracks.items()}
        line = document["cell_lines"][cell]
        for table, key in ((line, "sites"), (line.get("calling", {}), "peaks")):
            track = spelling_in(line.get("tracks", {}), table.get(key, ""))
            if track in new_tracks:
                table[key] = new_tracks[track]
    return _rename_keys(tomlkit.dumps(document), names)
