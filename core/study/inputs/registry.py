"""Every kind of input file."""

from collections.abc import Iterator

from ..schema import StudyFile
from .annotations import BLACKLIST, GENES, MOTIF_MATRIX, MOTIFS
from .contacts import CONTACTS
from .expression import ExpressionTable
from .genome import GENOME
from .kind import InputKind, Reading
from .loops import IndependentLoopFiles, LoopFiles
from .read_pairs import PairFiles
from .tracks import SiteFile, Tracks

# Where a file fits several kinds equally well, the first of these takes it.
KINDS: tuple[InputKind, ...] = (
    BLACKLIST, MOTIF_MATRIX, MOTIFS, ExpressionTable(), GENES, GENOME,
    CONTACTS, PairFiles(), Tracks(), SiteFile(), LoopFiles(), IndependentLoopFiles(),
)  # fmt: skip
SHARED_KINDS = [kind for kind in KINDS if not kind.per_cell_line]
CELL_LINE_KINDS = [kind for kind in KINDS if kind.per_cell_line]


def places(spec: StudyFile) -> Iterator[tuple[InputKind, str]]:
    """Each shared kind with an empty name, then each cell line's kinds with its name."""
    yield from ((kind, "") for kind in SHARED_KINDS)
    yield from ((kind, cell) for cell in spec.cell_lines for kind in CELL_LINE_KINDS)


def sources(spec: StudyFile) -> list[str]:
    """Every input file but the assembly, once."""
    named = ([*kind.files(spec, cell), *kind.helping_files(spec, cell)] for kind, cell in places(spec))
    return list(dict.fromkeys(source for files in named for source in files))


def readings(spec: StudyFile) -> Iterator[Reading]:
    """Every input file with the task that reads it."""
    for kind, cell in places(spec):
        yield from kind.readings(spec, cell)
