"""What the files of a folder are, guessed from their names or from ENCODE's metadata."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..io.encode_metadata import read_metadata
from ..tracks.registry import format_of
from .drafting import CELL_ROLES, SIZES, UNUSED, Entry
from .groups import guess_group, recognise
from .inputs.registry import KINDS
from .sources import DOWNLOADS

MAX_FILES = 5000
_ROLE_BY_NAME = {
    SIZES: r"\.(sizes|genome)$",
    UNUSED: r"\.(bai|tbi|csi|rda|toml|md|chain|pdf|html|png|svg|zip|json|part|py|r|sh|log)$|^metadata|^sources|^readme",
    **{kind.role: kind.pattern for kind in KINDS if kind.role and kind.pattern},
}
_CELL_LINES = r"K562|GM12878|HeLa(?:-?S3)?|HepG2|HCT116|MCF-?7|A549|IMR-?90|H1-?hESC|HUVEC|NHEK|HMEC|HAP1|HEK293T?|mESC"
_PLAIN_FOLDERS = {"peaks", "loops", "tracks", "signal", "data", "uploads", "bam", "bigwig", "annotation", "extra"}


def list_files(folder: Path) -> list[str]:
    """The files under a folder, without hidden ones, stores and downloads."""
    found: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and not f.endswith(".loopscope") and f != DOWNLOADS)
        found += [(Path(parent) / name).relative_to(folder).as_posix() for name in sorted(files) if name[0] != "."]
        if len(found) > MAX_FILES:
            raise InputError(
                f"{folder} holds more than {MAX_FILES:,} files. Use a folder with the study's files alone."
            )
    return found


def guess_entry(file: str) -> Entry:
    """What one file seems to be, by its name alone."""
    path = Path(file)
    name = path.name.lower().removesuffix(".gz")
    role = next((role for role, pattern in _ROLE_BY_NAME.items() if re.search(pattern, name)), None)
    role = role or ("track" if name.endswith(".bed") else UNUSED)
    if role not in CELL_ROLES:
        return Entry(file, role)
    known = re.search(rf"(?<![A-Za-z0-9])({_CELL_LINES})(?![A-Za-z0-9])", file, re.IGNORECASE)
    folders = [part for part in path.parts[:-1] if part.lower() not in _PLAIN_FOLDERS]
    cell = known[0] if known else folders[0] if folders else ""
    if role != "track":
        return Entry(file, role, cell)
    recognised = recognise(path.name)
    track = recognised[0] if recognised else path.name.split(".")[0]
    return Entry(file, role, cell, track, guess_group(track))


def _file_kind(entry: Entry) -> int:
    """0 for peaks, 1 for signal, 2 for reads."""
    return ("peaks", "signal", "reads").index(format_of(Path(entry.file)).holds)


def _settle(entries: list[Entry], known_cells: Iterable[str]) -> list[Entry]:
    """Gives files without a cell line one, and keeps only files that are plainly replicates together."""
    cells = {entry.cell_line for entry in entries if entry.cell_line} | set(filter(None, known_cells))
    fallback = next(iter(cells)) if len(cells) == 1 else "" if cells else "MyCells"
    entries = [replace(e, cell_line=e.cell_line or fallback) if e.role in CELL_ROLES else e for e in entries]

    def stem(entry: Entry) -> str:
        return re.sub(r"(?i)rep(licate)?[_-]?\d+|[._-](r?\d|plus|minus|fwd|rev)(?![a-z0-9])", "", Path(entry.file).name)

    def slot(entry: Entry) -> tuple[str, str, str]:
        return entry.role, entry.cell_line, entry.track.lower()

    first: dict[tuple[str, str, str], Entry] = {}
    for entry in sorted(entries, key=lambda entry: -_file_kind(entry)):
        first.setdefault(slot(entry), entry)
    settled = []
    for entry in entries:
        lead = first[slot(entry)]
        if entry == lead or (entry.role in ("loops", "track") and stem(entry) == stem(lead)):
            settled.append(replace(entry, track=lead.track))
        elif entry.track.upper() == "RAD21" and _file_kind(entry) == 0 < _file_kind(lead):
            settled.append(Entry(entry.file, "sites", entry.cell_line))
        else:
            settled.append(replace(entry, role=UNUSED))
    return [replace(e, role=UNUSED) if e.role in CELL_ROLES and not e.cell_line else e for e in settled]


def guess_entries(files: Iterable[str], known_cells: Iterable[str] = ()) -> list[Entry]:
    """What the files seem to be, beside the cell lines that a study already has."""
    return _settle([guess_entry(file) for file in files], known_cells)


def guess_assembly(files: Iterable[str]) -> str | None:
    """The assembly that the files' names tell, if they tell just one."""
    named = {name.lower() for file in files for name in re.findall(r"(?i)hg19|hg38|mm10", file)}
    return named.pop() if len(named) == 1 else None


def entries_from_metadata(path: Path, assembly: str | None, files: Sequence[str]) -> tuple[list[Entry], str, str]:
    """The entries, their assembly and a report. A file that is not among `files` is named by its accession."""
    rows, assembly, report = read_metadata(path, assembly)
    local = {Path(file).name.split(".")[0]: file for file in files if not file.endswith(".bai")}
    entries = [
        Entry(
            local.get(row.accession, row.accession),
            row.role,
            row.cell_line,
            row.track,
            guess_group(row.track),
        )
        for row in rows.itertuples()
    ]
    return entries, assembly, str(report)
