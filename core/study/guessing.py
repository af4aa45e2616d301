"""What the files of a folder are. Content decides a file's role; its name suggests the cell line and the track."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..io.encode_metadata import read_metadata
from .entries import CELL_ROLES, CHAIN, LIFTABLE, SIZES, UNUSED, Entry, by_place, respelled
from .file_names import is_anonymous, is_control, named_assembly, read_names
from .groups import guess_group
from .inputs.head import Head
from .inputs.kind import Fit
from .inputs.read_pairs import READ_PAIRS
from .inputs.registry import KINDS
from .location import STUDY_FILE
from .sources import DOWNLOADS

MAX_FILES = 5000
_ONLY_CELL_LINE = "MyCells"  # where no file names one
# Indexes, documents and programs lie beside data, and are not worth a word.
_NO_DATA = r"\.(bai|tbi|csi|fai|gzi|crai|toml|md|pdf|html|png|svg|part|py|r|sh|log)$|^(metadata|sources|readme)"
_CHAIN_START = re.compile(r"chain\s+\d")


def list_files(folder: Path) -> list[str]:
    """The files under a folder, without hidden ones, stores, downloads and other studies."""
    found: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and not f.endswith(".loopscope") and f != DOWNLOADS)
        folders[:] = [f for f in folders if not (Path(parent, f) / STUDY_FILE).exists()]
        found += [(Path(parent) / name).relative_to(folder).as_posix() for name in sorted(files) if name[0] != "."]
        if len(found) > MAX_FILES:
            raise InputError(
                f"{folder} holds more than {MAX_FILES:,} files. Use a folder with the study's files alone."
            )
    return found


def may_be_data(file: str) -> bool:
    """False for indexes, documents and programs."""
    return not re.search(_NO_DATA, Path(file).name.lower())


def _is_sizes(head: Head) -> bool:
    table = head.table
    if table is None or table.width != 2 or not table.all_match(1, r"^\d+$"):
        return False
    return table.mostly(0, "^chr") or head.name.endswith((".sizes", ".genome"))


def guess_role(path: Path) -> str:
    """What the beginning of a file shows it to be. Its name only decides between kinds that the content fits."""
    head = Head(path)
    if not may_be_data(path.name):
        return UNUSED
    if any(map(_CHAIN_START.match, head.start.lines)):
        return CHAIN
    if _is_sizes(head):
        return SIZES
    fits = {kind.role: kind.fit(head) for kind in KINDS if kind.role}
    named = {kind.role for kind in KINDS if kind.pattern and re.search(kind.pattern, head.name)}
    certain = [role for role, fit in fits.items() if fit is Fit.CERTAIN]
    suggested = [role for role, fit in fits.items() if fit is not Fit.NO and role in named]
    likely = [role for role, fit in fits.items() if fit is Fit.LIKELY]
    return [*certain, *suggested, *likely, UNUSED][0]


def _named(file: str, role: str, cells: Iterable[str]) -> Entry:
    if role not in CELL_ROLES:
        return Entry(file, role)
    cell, track = read_names(file, cells)
    if role != "track":  # it has no track, so a lone word that is no assay names the cell line
        return Entry(file, role, cell or (track if guess_group(track) == "other" else ""))
    return Entry(file, role, cell, "" if is_control(file) else track)


def _peaks_as_sites(entries: list[Entry], folder: Path) -> list[Entry]:
    """Beside RAD21 signal or reads, its peaks are no second track but give the sites.

    So do CTCF's, in a cell line that has neither RAD21 nor loops.
    """
    sites = []
    better_served = {e.cell_line for e in entries if e.role in (*LIFTABLE, "sites") or e.track.upper() == "RAD21"}
    for rivals in by_place(entries):
        assay = rivals[0].track.upper()
        if assay == "RAD21" or (assay == "CTCF" and rivals[0].cell_line not in better_served):
            peaks = [entry for entry in rivals if entry.holds(folder) == "peaks"]
            sites += peaks if len(peaks) < len(rivals) else []
    return [Entry(entry.file, "sites", entry.cell_line) if entry in sites else entry for entry in entries]


def guess_entries(folder: Path, files: Iterable[str], known: Sequence[Entry] = ()) -> list[Entry]:
    """What the files seem to be, beside a study's `known` entries. What a name does not tell is left empty."""
    roles = {file: guess_role(folder / file) for file in files}
    cells = [entry.cell_line for entry in known if entry.role in CELL_ROLES and entry.cell_line]
    # Tracks have the plainest names, and teach the cell lines that the other files' names are searched for.
    cells += [read_names(file, set(cells)).cell_line for file, role in roles.items() if role == "track"]
    cells = [cell for cell in dict.fromkeys(cells) if cell]
    entries = [_named(file, role, cells) for file, role in roles.items()]
    entries = respelled([*known, *entries], known)[len(known) :]
    every_cell = {entry.cell_line for entry in (*known, *entries) if entry.role in CELL_ROLES and entry.cell_line}
    if len(every_cell) <= 1:
        only = next(iter(every_cell), _ONLY_CELL_LINE)
        entries = [
            replace(e, cell_line=only) if e.role in CELL_ROLES and not e.cell_line and not is_anonymous(e.file) else e
            for e in entries
        ]
    return _peaks_as_sites(entries, folder)


def guess_assembly(entries: Sequence[Entry]) -> str | None:
    """The assembly that the files' names tell, if they tell just one. Loops may be on another, to be lifted over."""
    named = {named_assembly(entry.file) for entry in entries if entry.role not in (UNUSED, CHAIN, *LIFTABLE)} - {None}
    if not named:  # read pairs can be a whole study
        named = {named_assembly(entry.file) for entry in entries if entry.role == READ_PAIRS} - {None}
    return named.pop() if len(named) == 1 else None


def entries_from_metadata(path: Path, assembly: str | None, files: Sequence[str]) -> tuple[list[Entry], str, str]:
    """The entries, their assembly and a report. A file that is not among `files` is named by its accession."""
    rows, assembly, report = read_metadata(path, assembly)
    local = {Path(file).name.split(".")[0]: file for file in files if may_be_data(file)}
    entries = [
        Entry(local.get(row.accession, row.accession), row.role, row.cell_line, row.track, bundle=row.experiment)
        for row in rows.itertuples()
    ]
    return entries, assembly, str(report)
