"""The cell line and the track that a file's name suggests."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from ..io.chrom_sizes import NAMED
from ..io.table import plain_name
from .groups import recognise

_CELL_LINES = (
    "K562", "GM12878", "HeLa-S3", "HeLa", "HepG2", "HCT116", "MCF-7", "A549", "IMR-90", "H1-hESC", "HUVEC", "NHEK",
    "HMEC", "HAP1", "HEK293", "HEK293T", "mESC", "Jurkat", "U2OS", "SK-N-SH", "RPE-1", "THP-1", "LNCaP", "HFFc6",
)  # fmt: skip
_ACCESSION = r"ENC[FS][FR]\d{3}[A-Z]{3}|GS[ME]\d+|[SED]R[RX]\d+|4DN[A-Z0-9]{9}"
_CITATION = r"(?-i:[A-Z][a-z]+)(?:19|20)\d\d"  # Tang2015
# What pipelines, portals and people add to the names of files and folders.
_FILLER = re.compile(
    rf"{_ACCESSION}|{_CITATION}|{'|'.join(NAMED)}|\d+(?:kb?|bp)?|rep(?:licate)?\d*|[rv]\d|L00\d|chr\w+|"
    r"(?:narrow|broad|gapped)?peaks?|summits?|signals?|tracks?|reads|loops?|calls|interactions?|contacts|chip|seq|"
    r"chipseq|chia|pet|chiapet\d?|hic|hichip|hiccups|mango|mustache|cloops|fithichip|macs\d?|idr|optimal|conservative|"
    r"merged|pooled|sorted|filtered|final|new|old|fixed|corrected|copy|all|plus|minus|fwd|rev|forward|reverse|"
    r"(?:all)?(?:valid)?pairs|pets|bams?|beds?|bedpe|bw|bigwigs?|data|files|raw|results?|output|uploads|"
    r"annotations?|extra|encode",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"(?<![a-z])(?<!vs.)(?<!over.)(?:input|igg)(?![a-z])", re.IGNORECASE)
_HUMP = r"(?<=[a-z0-9])(?=[A-Z])"  # where a word of CamelCase begins
_UCSC_PREFIX = "wgEncode"
_REPLICATE = r"(?i)(?<![a-z])(?:rep(?:licate)?[_-]?|r)\d+(?!\d)|(?-i:Rep\d+)"
_STRAND = r"(?i)(?<![a-z])(?:plus|minus|fwd|rev|forward|reverse)(?![a-z])|(?-i:Plus|Minus)"
_LOWER_CASE_PARTS = r"(?<=\d)(?:ME(?=\d$)|AC$|UB$)|SEQ$|(?<=^DN)ASE|PHOSPHO"


class Names(NamedTuple):
    """Either is empty where the name does not tell."""

    cell_line: str
    track: str


def _find(names: Iterable[str], text: str) -> tuple[str, tuple[int, int]] | None:
    """The longest of the names that is a word of the text, in any case and with or without hyphens, and its place."""
    for name in sorted(names, key=len, reverse=True):
        letters = "[-_ ]?".join(map(re.escape, re.sub(r"[-_ ]", "", name)))
        found = re.search(rf"(?:(?<![A-Za-z0-9])|{_HUMP})(?i:{letters})(?:(?![A-Za-z0-9])|{_HUMP})", text)
        if letters and found:
            return name, found.span()
    return None


def _words(text: str) -> list[str]:
    """Those that might name something. Hyphens hold a word together unless they join filler to it."""
    words = []
    for word in re.split(r"[_.\s]+", text):
        parts = word.split("-")
        kept = [part for place, part in enumerate(parts) if not _FILLER.fullmatch(part) or (place and part.isdigit())]
        words.append("-".join(kept).strip("-"))
    return [word for word in words if word and not word.isdigit()]


def _assay(name: str) -> str | None:
    """The well-known assay or target in the name, as written there."""
    humps = re.split(_HUMP, name)
    pairs = map("".join, pairwise(humps))  # H3K27ac has a hump of its own
    return next((found[0] for found in map(recognise, (name, *humps, *pairs)) if found), None)


def usual_spelling(assay: str) -> str:
    """Rad21 as RAD21, H3k27ac as H3K27ac, and Dnase as DNase."""
    return re.sub(_LOWER_CASE_PARTS, lambda part: part[0].lower(), assay.upper())


def _ucsc_names(name: str, cell_lines: list[str]) -> Names:
    """UCSC's ENCODE names run: project and laboratory, cell line, target, and the kind of file."""
    cell, _ = _find(cell_lines, name) or ("", None)
    assay = _assay(name)
    if cell and not assay:
        words = re.split(_HUMP, name.split(".", maxsplit=1)[0])
        after = [word for before, word in pairwise(words) if _find([cell], before)]
        assay = after[0] if after and after[0] not in ("Control", "Input") else None
    return Names(cell, usual_spelling(assay or ""))


def read_names(file: str, known_cells: Iterable[str] = ()) -> Names:
    """A cell line is looked for in the name, then in the folders, and then among the name's other words."""
    path = PurePosixPath(file)
    cell_lines = [*known_cells, *_CELL_LINES]
    if path.name.startswith(_UCSC_PREFIX):
        names = _ucsc_names(path.name, cell_lines)
        return names._replace(cell_line=names.cell_line or _folder_cell(path, cell_lines))
    assay = _assay(path.name)
    before, after = (path.name.partition(assay)[::2]) if assay else ("", path.name)
    others = _words(after.split(".")[0])
    in_folder = _folder_cell(path, cell_lines)
    if in_front := _find(cell_lines, before):
        # In K562_auxin_CTCF, the other words before the assay tell a sample of its own.
        known, (start, end) = in_front
        cell = "_".join([*_words(before[:start]), known, *_words(before[end:])])
    elif behind := _find(cell_lines, after):
        cell = behind[0]
    elif in_folder in cell_lines:
        cell = in_folder
    else:
        cell = "_".join(_words(before)) or in_folder or ("_".join(others) if assay else "")
    if assay:
        return Names(cell, usual_spelling(assay))
    others = [word for word in others if plain_name(word) not in plain_name(cell)]
    if not cell and len(others) == 2:
        return Names(*others)
    return Names(cell, others[0] if len(others) == 1 else "")


def _folder_cell(path: PurePosixPath, cell_lines: list[str]) -> str:
    folders = [folder for folder in path.parts[:-1] if _words(folder) and not recognise(folder)]
    known = _find(cell_lines, "/".join(folders))
    if known:
        return next((f for f in folders if _find([known[0]], f) and plain_name(f) != plain_name(known[0])), known[0])
    return folders[0] if folders else ""


def is_anonymous(file: str) -> bool:
    """Whether it is named by a portal, which holds many cell lines, so that its neighbours tell nothing of it."""
    name = PurePosixPath(file).name
    return name.startswith(_UCSC_PREFIX) or bool(re.match(_ACCESSION, name))


def is_control(file: str) -> bool:
    """Whether it is named as the input or IgG of a ChIP."""
    return bool(_CONTROL.search(PurePosixPath(file).name))


def plain_combination(files: list[str]) -> str | None:
    """`replicates` or `strands`, if the names differ in just that."""
    for combination, mark in (("replicates", _REPLICATE), ("strands", _STRAND)):
        marks = {tuple(re.findall(mark, file.lower()) or re.findall(mark, file)) for file in files}
        if len({re.sub(mark, "*", file).lower() for file in files}) == 1 and len(marks) == len(files):
            return combination
    return None


def named_assembly(file: str) -> str | None:
    """The one assembly in the file's name."""
    found = re.findall(rf"(?<![a-z0-9])(?:{'|'.join(NAMED)})(?![0-9])", PurePosixPath(file).name.lower())
    assemblies = {NAMED[name] for name in found}
    return assemblies.pop() if len(assemblies) == 1 else None
