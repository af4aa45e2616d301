"""Files of read pairs, from which a cell line's loops are called."""

from collections.abc import Iterator

from ...errors import InputError
from ...io.glimpse import glimpse
from ...io.loop_layouts import LAYOUTS
from ...io.read_pairs import are_paired_reads, is_pair_list
from ..schema import StudyFile
from .head import Head
from .kind import Fit, InputKind, Reading

READ_PAIRS = "read pairs"
_PAIRS_SIGNATURE = "## pairs format"  # the header that follows it can be longer than a glimpse


def _is_bedpe_of_reads(head: Head) -> bool:
    table = glimpse(head.path).table  # its own, since a layout may drop rows
    if table is None:
        return False
    try:
        reading = next(filter(None, (layout(table) for layout in LAYOUTS)), None)
    except InputError:
        return False
    return reading is not None and are_paired_reads(table, reading.first, reading.second)


class PairFiles(InputKind):
    """It takes the files that the reader of loops refuses as read pairs."""

    key = "pairs"
    role = READ_PAIRS
    pattern = r"(\.|valid)pairs$"
    per_cell_line = True

    def fit(self, head: Head) -> Fit:
        lines = head.start.lines
        if not lines:
            return Fit.NO
        if lines[0].startswith(_PAIRS_SIGNATURE) or (head.table is not None and is_pair_list(head.table)):
            return Fit.CERTAIN
        return Fit.CERTAIN if _is_bedpe_of_reads(head) else Fit.IF_NAMED

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        return [options.file for options in spec.cell_lines[cell].pairs]

    def helping_files(self, spec: StudyFile, cell: str) -> list[str]:
        line = spec.cell_lines[cell]
        chains, peaks = [options.liftover for options in line.pairs if options.liftover], line.calling.peaks
        return [*chains, peaks] if line.calls_loops and peaks and peaks not in line.tracks else chains

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        """None here: their task lies with the loop callers, a layer above, where `check` asks for it."""
        yield from ()
