"""A motif's matrix from JASPAR, MEME, HOMER or plain counts: a row a position, with its chances of A, C, G and T."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .lines import read_text
from .motif_names import is_ctcf_name
from .report import Report

BASES = list("ACGT")
CTCF_FILE = Path(__file__).parents[2] / "data" / "motifs" / "MA0139.1.jaspar"
_SHORTEST, _LONGEST = 6, 60  # positions; a matrix of four could not be told from its transpose
_PSEUDOCOUNT = 0.8  # a position, shared by the four bases, so that one unseen base does not rule a match out
_ASSUMED_SITES = 200  # behind probabilities that do not say; it leaves any base a chance of 0.001, as HOMER does
_ROUNDING = 0.05  # how far probabilities may be from adding up to 1
_LEAST_FILLED = 0.2  # of the fullest position's total; an emptier one shows that the numbers are no counts
_LEAST_LIKENESS = 0.7  # from here a matrix is taken for CTCF's; see `_likeness`
_CELL = re.compile(r"""[^\s,;:|\[\]"']+""")
_CELL_WITH_COMMAS = re.compile(r"""[^\s;:|\[\]"']+""")  # between tabs or semicolons, a comma separates nothing
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_MEME_MATRIX = "letter-probability matrix"


@dataclass
class _Motif:
    """One motif's lines, as cells by line number."""

    name: str
    layout: str
    sites: float = _ASSUMED_SITES
    length: int | None = None  # where the file states it
    lines: dict[int, list[str]] = field(default_factory=dict)


def _meme_motifs(lines: list[str]) -> list[_Motif]:
    """MEME's own output has other tables between the matrices."""
    motifs, name, inside = [], "", False
    for number, line in enumerate(lines, 1):
        cells = _CELL.findall(line)
        if cells[:1] == ["MOTIF"]:
            name, inside = " ".join(line.split("width")[0].split()[1:3]), False
        elif line.lstrip().startswith(_MEME_MATRIX):
            stated = {key: int(value) for key, value in re.findall(r"(\w+)\s*=\s*(\d{1,9})", line)}
            motifs.append(_Motif(name, "MEME", stated.get("nsites") or _ASSUMED_SITES, stated.get("w")))
            inside = True
        elif inside and cells:
            inside = bool(_NUMBER.fullmatch(cells[0]))
            if inside:
                motifs[-1].lines[number] = cells
    return motifs


def _headed_motifs(lines: list[str]) -> list[_Motif]:
    """Each begins at a line with `>`, which a lone one may lack."""
    motifs = [_Motif("", "plain")]
    for number, line in enumerate(lines, 1):
        text = line.strip(' \t",;')
        if text.startswith(">"):
            fields = text[1:].split("\t")
            if len(fields) > 2 and _NUMBER.fullmatch(fields[2].strip()):  # consensus, name and threshold
                motifs.append(_Motif(fields[1], "HOMER"))
            else:
                motifs.append(_Motif(" ".join(text[1:].split()), "JASPAR"))
        elif text and not text.startswith("#"):
            cell = _CELL_WITH_COMMAS if re.search(r"[\t;]", text) else _CELL
            motifs[-1].lines[number] = cell.findall(text)
    return [motif for motif in motifs if motif.lines]


def _numbers(lines: dict[int, list[str]], file: str) -> Array:
    width = len(next(iter(lines.values()), []))
    for number, cells in lines.items():
        for cell in cells:
            if not _NUMBER.fullmatch(cell):
                raise InputError(
                    f"{file}, line {number}: {cell[:30]!r} is no number. A motif's matrix is needed here: "
                    "JASPAR, MEME, HOMER, or plain counts of A, C, G and T."
                )
        if len(cells) != width:
            raise InputError(f"{file}, line {number}: it has {len(cells)} numbers, and the lines above have {width}.")
    return np.array(list(lines.values()), dtype=float).reshape(len(lines), width)


def _beneath_header(lines: dict[int, list[str]], header_line: int, file: str) -> Array:
    """The columns named A, C, G and T. Row names, as R writes them, have no header of their own."""
    header = [cell.upper() for cell in lines[header_line]]
    body = {number: cells for number, cells in lines.items() if number > header_line}
    width = max([len(header), *map(len, body.values())])
    columns = [header.index(base) + (width - len(header)) for base in BASES]
    for number, cells in body.items():
        if len(cells) != width or width > len(header) + 1:
            raise InputError(f"{file}, line {number}: it has {len(cells)} filled cells for {len(header)} columns.")
    return _numbers({number: [cells[column] for column in columns] for number, cells in body.items()}, file)


def _by_position(motif: _Motif, file: str) -> Array:
    """(length, 4), whether the bases are rows or columns, and in whichever order they are labelled."""
    lines = {number: cells for number, cells in motif.lines.items() if cells}
    labelled = [number for number, cells in lines.items() if cells[0].upper() in BASES]
    headers = [number for number, cells in lines.items() if set(BASES) <= {cell.upper() for cell in cells}]
    if headers:
        values = _beneath_header(lines, headers[0], file)
    elif sorted(lines[number][0].upper() for number in labelled) == BASES:
        order = np.argsort([lines[number][0].upper() for number in labelled])
        values = _numbers({number: lines[number][1:] for number in labelled}, file)[order].T
    else:
        values = _numbers(lines, file)
        if len(values) == 4:
            values = values.T
    if values.shape[1] != 4:
        raise InputError(
            f"{file} has {len(values)} rows of {values.shape[1]} numbers. A matrix has four rows or four columns, "
            "for A, C, G and T."
        )
    return values


def _probabilities(motif: _Motif, file: str) -> Array:
    counts = _by_position(motif, file)
    if motif.length not in (None, len(counts)):
        raise InputError(f"{file}: the matrix has {len(counts)} of its {motif.length} positions. Save it again.")
    if (counts < 0).any():
        raise InputError(f"{file} has negative numbers, as log odds do. Give the motif's counts or probabilities.")
    totals = counts.sum(axis=1, keepdims=True)
    if not np.isfinite(totals).all() or totals.min() <= _LEAST_FILLED * totals.max():
        raise InputError(
            f"{file}: its positions add up to between {totals.min():g} and {totals.max():g}, so these are neither "
            "counts nor probabilities."
        )
    if np.allclose(totals, 1, atol=_ROUNDING):
        counts = motif.sites * counts / totals
    counts = counts + _PSEUDOCOUNT / 4
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _motifs(lines: list[str]) -> list[_Motif]:
    return _meme_motifs(lines) if any(_MEME_MATRIX in line for line in lines) else _headed_motifs(lines)


def _motifs_in(path: Path) -> list[_Motif]:
    motifs = _motifs(read_text(path).splitlines())
    if not motifs:
        raise InputError(f"{path.name} holds no matrix.")
    return motifs


@cache
def ctcf_probabilities() -> Array:
    """Those of JASPAR's MA0139.1, whose forward strand points into a loop from its left anchor."""
    return _probabilities(_motifs_in(CTCF_FILE)[0], CTCF_FILE.name)


def _likeness(probabilities: Array) -> float:
    """The share of CTCF's preferences that it has too, where the two align best. CTCF's own matrix has 1."""
    ours, theirs = ctcf_probabilities() - 0.25, probabilities - 0.25
    shared = sum(np.correlate(theirs[:, base], ours[:, base], "full") for base in range(4))
    return float(np.max(shared) / np.sum(ours**2))


def _likeness_either_way(probabilities: Array) -> float:
    return max(_likeness(probabilities), _likeness(probabilities[::-1, ::-1]))


def _chosen(motifs: list[_Motif], file: str) -> _Motif:
    """Of several, the first that is named CTCF, or else the one most like CTCF's."""
    named = [motif for motif in motifs if is_ctcf_name(motif.name)]
    if named or len(motifs) == 1:
        return (named or motifs)[0]
    likeness = [_likeness_either_way(_probabilities(motif, file)) for motif in motifs]
    if max(likeness) < _LEAST_LIKENESS:
        raise InputError(f"{file} holds {len(motifs):,} matrices, and none is CTCF's. Keep only the one to scan for.")
    return motifs[int(np.argmax(likeness))]


def is_matrix(lines: list[str]) -> bool:
    """Whether a file begins with a matrix like CTCF's. Another factor's is never scanned for unless it is asked for."""
    try:
        matrices = [_probabilities(motif, "") for motif in _motifs(lines)[:1]]
    except InputError:
        return False
    return any(len(each) <= _LONGEST and _likeness_either_way(each) >= _LEAST_LIKENESS for each in matrices)


def read_matrix(path: Path, assembly: Assembly | None = None) -> tuple[pd.DataFrame, Report]:
    """Columns A, C, G, T and name. A CTCF matrix is turned to run as JASPAR's does, since models rely on that."""
    motifs = _motifs_in(path)
    motif = _chosen(motifs, path.name)
    probabilities, name = _probabilities(motif, path.name), motif.name or path.name
    if not _SHORTEST <= len(probabilities) <= _LONGEST:
        raise InputError(
            f"{path.name}: the matrix has {len(probabilities):,} positions, and {_SHORTEST} to {_LONGEST} are needed."
        )
    report = Report(path.name, f"{motif.layout} matrix", kept=1, notes=[f"{name} has {len(probabilities)} positions."])
    report.count("other matrices", len(motifs) - 1)
    if _likeness_either_way(probabilities) < _LEAST_LIKENESS:
        report.notes.append("It is unlike CTCF's. Its forward strand is taken to point into a loop from the left.")
    elif _likeness(probabilities) < _likeness_either_way(probabilities):
        probabilities = probabilities[::-1, ::-1]
        report.notes.append("It was reverse-complemented, to run as JASPAR's CTCF matrix does.")
    return pd.DataFrame(probabilities, columns=BASES).assign(name=name), report
