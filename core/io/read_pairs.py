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
        "`loopscope call-loops`, or give the file to a study as `pairs`. If its rows are loops, name their counts "
        "with strength_column."
    )


def _is_stranded(table: Table, columns: tuple[int, int]) -> bool:
    return all(table.mostly(column, _STRAND) for column in columns)


def is_pair_list(table: Table) -> bool:
    """Whether it has one of the layouts that hold nothing but read pairs."""
    return any(
        _is_stranded(table, strands) and all(table.mostly(column, POSITION) for column in positions)
        for positions, strands in _PAIR_LAYOUTS
    )


def are_paired_reads(table: Table, first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Whether a BEDPE has stranded ends as short as reads, which do not face each other from afar as motifs do."""
    if not _is_stranded(table, (8, 9)):
        return False
    length = pd.concat([ends["end"] - ends["start"] for ends in (first, second)]).median()
    span = second["start"] - first["start"]
    first_strand, second_strand = (table.text(column).to_pandas() for column in (8, 9))
    convergent = (first_strand != second_strand) & ((first_strand == "+") == (span > 0))
    like_motifs = convergent.mean() > 0.5 and span.abs().median() > _FRAGMENT_BASES
    return bool(_SHORTEST_READ <= length <= _LONGEST_READ and not like_motifs)


def refuse_pair_list(table: Table) -> None:
    """Fails on `is_pair_list`."""
    if is_pair_list(table):
        raise _refusal(table)


def refuse_paired_reads(table: Table, first: pd.DataFrame, second: pd.DataFrame) -> None:
    """Fails on `are_paired_reads`."""
    if are_paired_reads(table, first, second):
        raise _refusal(table)
