"""The study that `loopscope init` writes: what is plain, and commented lines for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import tomlkit

from ..errors import InputError
from ..io.chrom_sizes import NAMED, NAMED_IN_WORDS
from ..io.signatures import MAP_IS_NO_LOOPS
from .drafting import without_tracks, write_entries
from .entries import CELL_ROLES, CHAIN, LIFTABLE, SIZES, UNUSED, Entry, by_place, with_ucsc_files
from .file_names import is_control, named_assembly, plain_combination
from .guessing import entries_from_metadata, guess_assembly, guess_entries, list_files, may_be_data
from .inputs.read_pairs import READ_PAIRS
from .ucsc import UCSC_FILES

_HEADING = "# Drafted from the files and their names: correct it, then run `loopscope check`.\n"
_MAX_NAME_LETTERS = 100  # of a study
_LEAST_PROCESSED_FIRST = ("reads", "signal", "peaks")
_AS_REPLICATES = {"loops": "replicates, of which the loops in all are kept", READ_PAIRS: "replicates, which are pooled"}


@dataclass(frozen=True)
class FirstDraft:
    """The study file's text, and a line for each thing that was done and that is left to do."""

    text: str
    done: list[str]
    to_do: list[str]
    from_ucsc: list[str]  # the URLs that it names


class _Open(NamedTuple):
    entry: Entry
    reason: str


def _share(rivals: list[Entry], folder: Path) -> list[Entry]:
    """Those that get the place: one file, or several that are plainly one experiment."""
    if len(rivals) == 1 or rivals[0].role not in ("track", *LIFTABLE):
        return rivals[:1]
    first = rivals[0]
    if first.role == "track":
        first = min(rivals, key=lambda entry: _LEAST_PROCESSED_FIRST.index(entry.holds(folder)))
    if first.bundle:
        return [replace(entry, combine="replicates") for entry in rivals if entry.bundle == first.bundle]
    for combination in ("replicates", "strands") if first.role == "track" else ("replicates",):
        partners = [e for e in rivals if e != first and plain_combination([first.file, e.file]) == combination]
        if partners:
            return [replace(entry, combine=combination) for entry in rivals if entry in (first, *partners)]
    return [first]


def _obstacle(entry: Entry, assembly: str) -> str:
    """Why the file cannot be placed, whatever the others are."""
    if entry.role == UNUSED:
        return "is nothing that a study reads"
    if entry.role == CHAIN:
        return "can lift a file of loops or read pairs over"
    if entry.role == "track" and is_control(entry.file):
        return "looks like a control"
    if entry.lacks:
        return f"needs {entry.lacks}"
    other = named_assembly(entry.file)
    return f"is named as {other}, not {assembly}" if assembly in NAMED and other not in (None, assembly) else ""


def _place(entries: Sequence[Entry], assembly: str, folder: Path) -> tuple[list[Entry], list[_Open]]:
    obstacles = {entry: _obstacle(entry, assembly) for entry in entries}
    left = [_Open(entry, obstacle) for entry, obstacle in obstacles.items() if obstacle]
    placed = []
    for rivals in by_place(entry for entry in entries if not obstacles[entry]):
        chosen = _share(rivals, folder)
        placed += chosen
        files = [entry.file for entry in chosen]
        reason = f"could also be {chosen[0].title}, in place of {files[0]} or beside it"
        left += [_Open(entry, reason) for entry in rivals if entry.file not in files]
    alone = without_tracks(placed)
    left += [_Open(entry, f"is of {entry.cell_line}, which has no track") for entry in alone]
    return [entry for entry in placed if entry not in alone], left


def _comment(text: str) -> str:
    return f"# {' '.join(text.splitlines())}\n"


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _open_line(entry: Entry, reason: str) -> tuple[str | None, str]:
    """The header of the table that it belongs in (None for the top), and the commented line."""
    file = tomlkit.string(entry.file).as_string()
    line = f"cell_lines.{_key(entry.cell_line or 'CELL_LINE')}"
    if entry.role == UNUSED:
        return None, _comment(f"{file} {reason}.")
    if entry.role == CHAIN:
        return f"[{line}]", _comment(f'loops = {{ file = "LOOPS", liftover = {file} }}  # It {reason}.')
    if entry.role == "track":
        return f"[{line}.tracks]", _comment(f"{_key(entry.track or 'TRACK')} = {file}  # It {reason}.")
    key = "assembly" if entry.role == SIZES else LIFTABLE.get(entry.role, entry.role)
    return f"[{line}]" if entry.role in CELL_ROLES else None, _comment(f"{key} = {file}  # It {reason}.")


def _with_open_lines(text: str, left: Sequence[_Open]) -> str:
    """Each commented line stands where it is valid once its # is removed."""
    tables: dict[str | None, str] = {}
    for header, line in (_open_line(*each) for each in left):
        tables[header] = tables.get(header, "") + line
    text, elsewhere = tables.pop(None, "") + text, ""
    for header, lines in sorted(tables.items(), key=lambda table: str(table[0]).rstrip("]")):
        if f"\n{header}\n" in text:
            text = text.replace(f"\n{header}\n", f"\n{header}\n{lines}", 1)
        else:
            elsewhere += f"\n# {header}\n{lines}"
    if elsewhere:
        text += "\n# Fill in the names in capitals and remove the #. For a cell line above, move the line there.\n"
    return text + elsewhere


def _known_assembly(given: str, folder: Path) -> str:
    """As the study file should name it; empty if it is neither a known name nor a file."""
    if given.lower() in NAMED:
        return NAMED[given.lower()]
    if (folder / given).is_file():
        return given
    return str(Path(given).absolute()) if Path(given).is_file() else ""


def _describe(together: list[Entry]) -> str:
    first, files = together[0], ", ".join(entry.file for entry in together)
    if len(together) == 1:
        return f"{first.title}: {files}"
    how = _AS_REPLICATES.get(first.role, first.combine)
    return f"{first.title}: {files}, combined as {how}"


def _maps_without_loops(placed: Sequence[Entry]) -> list[str]:
    """A user may well expect a map to give the loops."""
    with_loops = {entry.cell_line for entry in placed if entry.role in LIFTABLE}
    maps = [entry for entry in placed if entry.role == "contacts" and entry.cell_line not in with_loops]
    return [f"{entry.file} gives {entry.cell_line} no loops. {MAP_IS_NO_LOOPS}" for entry in maps]


def first_draft(folder: Path, assembly: str | None, metadata: Path | None, get_genome: bool = False) -> FirstDraft:
    """From the folder's files, or from an ENCODE metadata.tsv. `get_genome` adds UCSC's genome and genes."""
    files, done, to_do = list_files(folder), [], []
    if metadata or "metadata.tsv" in files:
        entries, assembly, summary = entries_from_metadata(metadata or folder / "metadata.tsv", assembly, files)
        done.append(summary)
    else:
        entries = guess_entries(folder, filter(may_be_data, files))
    has_sizes = any(entry.role == SIZES for entry in entries)
    known = _known_assembly(assembly or ("" if has_sizes else guess_assembly(entries) or ""), folder)
    placed, left = _place([entry for entry in entries if not (assembly and entry.role == SIZES)], known, folder)
    if get_genome:
        if known not in NAMED.values():
            raise InputError(f"To get the genome from UCSC, give one of these as the assembly: {NAMED_IN_WORDS}.")
        placed = with_ucsc_files(placed, known)
    heading = _HEADING
    if not known and not any(entry.role == SIZES for entry in placed):
        problem = f"{assembly} is not known by name" if assembly else "the files' names do not tell it"
        choices = f"{', '.join(dict.fromkeys(NAMED.values()))} or a chrom.sizes file"
        to_do.append(f"Fill in the assembly, since {problem}. Give {choices}.")
        heading += _comment(f'assembly = "ASSEMBLY"  # {choices}')
    if not any(entry.role in ("track", READ_PAIRS) for entry in placed):
        to_do.append("Name at least one track (peaks, bigWig, bedGraph or BAM) of a cell line.")
        if not any(each.entry.role == "track" for each in left):
            heading += _comment("[cell_lines.CELL_LINE.tracks] at the end of this file takes a line for each track.")
    to_do += [f"{entry.file} {reason}. It is a commented line." for entry, reason in left if entry.role != UNUSED]
    done += [_describe(together) for together in by_place(placed)]
    done += [f"{entry.file} {reason}." for entry, reason in left if entry.role == UNUSED]
    done += _maps_without_loops(placed)
    text = tomlkit.dumps(write_entries(placed, known, folder.name[:_MAX_NAME_LETTERS]))
    from_ucsc = [entry.file for entry in placed if entry.file in UCSC_FILES]
    return FirstDraft(heading + _with_open_lines(text, left), done, to_do, from_ucsc)
