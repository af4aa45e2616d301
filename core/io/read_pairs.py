"""Single read pairs look like loops, but are what loops are called from."""

import pandas as pd

from ..errors import InputError
from .table import POSITION, Table

_STRAND = r"^[-+]$"
_SHORTEST_READ, _LONGEST_READ = 20, 300  # a CTCF motif is shorter
_FRAGMENT_BASES = 1000
# The columns of the two positions and the two strands, in HiC-Pro's validPairs and in 4DN's .pairs.
_PAIR_LAYOUTS = (((2, 5), (3, 6)), ((2, 4), (5, 6)))


def _refusal(table: Table) -> InputError:
    return InputError(
        f"{table.report.file} holds single read pairs, not loops. Call loops from them first, with "
        "`loopscope call-loops`. If its rows are loops, name their counts with strength_column."
    )


def _is_stranded(table: Table, columns: tuple[int, int]) -> bool:
    return all(table.mostly(column, _STRAND) for column in columns)


def refuse_pair_list(table: Table) -> None:
    """Fails on the layouts that hold nothing but read pairs."""
    for positions, strands in _PAIR_LAYOUTS:
        if _is_stranded(table, strands) and all(table.mostly(column, POSITION) for column in positions):
            raise _refusal(table)


def refuse_paired_reads(table: Table, first: pd.DataFrame, second: pd.DataFrame) -> None:
    """Fails on a BEDPE of stranded ends as short as reads, unless they face each other from afar as motifs do."""
    if not _is_stranded(table, (8, 9)):
        return
    length = pd.concat([ends["end"] - ends["start"] for ends in (first, second)]).median()
    span = second["start"] - first["start"]
    first_strand, second_strand = (table.text(column).to_pandas() for column in (8, 9))
    convergent = (first_strand != second_strand) & ((first_strand == "+") == (span > 0))
    like_motifs = convergent.mean() > 0.5 and span.abs().median() > _FRAGMENT_BASES
    if _SHORTEST_READ <= length <= _LONGEST_READ and not like_motifs:
        raise _refusal(table)
