"""CTCF motifs from BED, FIMO or HOMER, as columns chrom, start, end, strand and score."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..genome.assembly import Assembly
from .genes import strands
from .motif_names import keep_ctcf
from .report import Report
from .table import NUMERIC, START_NAMES, Table, matches, on_assembly
from .text import read_table

_NAME_HEADERS = ("name", "motif_id", "motif_alt_id", "pattern_name", "motif", "motif_name", "TF", "TF_name", "factor")
# As `bedtools getfasta` names its sequences: chr1:100-200, with (-) after -s, and with a name in front after -name.
_SEQUENCE_NAME = r"^(?:.*::)?(?P<chrom>[^:]+)(?::(?P<start>\d{1,10})-(?P<end>\d{1,10})(?:\((?P<strand>[-+.]?)\))?)?$"
_OPPOSITE = {"+": "-", "-": "+", ".": "."}


def _name_columns(table: Table) -> list[int]:
    found = (table.find([header]) for header in _NAME_HEADERS)
    return [column for column in found if column is not None]


def _stranded(table: Table, rows: pd.DataFrame, strand: int, score: int) -> pd.DataFrame:
    return rows.assign(strand=strands(table, strand), score=np.nan_to_num(table.numbers(score, "the score")))


def _from_one(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    table.reject((rows["start"] == 0).to_numpy(), f"the start is 0, but {table.report.layout} counts from 1.")
    return rows.assign(start=rows["start"] - 1)


def _fimo(table: Table) -> pd.DataFrame:
    """FIMO counts within each sequence, which runs backwards if it was cut from the minus strand."""
    keep_ctcf(table, _name_columns(table))
    rows = _from_one(table, table.interval_columns())
    rows = _stranded(table, rows, table.locate(["strand"], 5), table.locate(["score"], 4))
    names = table.text(table.locate(["sequence_name"], 2))
    table.reject(~matches(names, _SEQUENCE_NAME), "the sequence {} is not named as chr1 or chr1:100-200.", names)
    regions = pc.extract_regex(names, _SEQUENCE_NAME)
    first, last = (pd.to_numeric(regions.field(edge).to_pandas()) for edge in ("start", "end"))
    overlong = rows["end"] > last - first + 1
    table.reject(overlong.to_numpy(), "the motif lies past the end of its sequence {}.", names)
    backwards = regions.field("strand").to_pandas() == "-"
    return rows.assign(
        chrom=regions.field("chrom").to_pandas(),
        start=np.where(backwards, last - rows["end"], first.fillna(0) + rows["start"]).astype(np.int64),
        end=np.where(backwards, last - rows["start"], first.fillna(0) + rows["end"]).astype(np.int64),
        strand=rows["strand"].where(~backwards, rows["strand"].map(_OPPOSITE)),
    )


def _is_homer(table: Table) -> bool:
    has_columns = table.mostly(3, r"^\d") and table.mostly(4, "^[-+]$") and table.mostly(5, NUMERIC)
    return has_columns and table.find(START_NAMES) != 1


def _homer(table: Table) -> pd.DataFrame:
    """The table of scanMotifGenomeWide.pl: name, chrom, start, end, strand and score."""
    keep_ctcf(table, [0])
    return _stranded(table, _from_one(table, table.interval_columns(1, 2, 3)), strand=4, score=5)


def _bed(table: Table) -> pd.DataFrame:
    """Some lists have the strand in place of the name, or after a second score."""
    strand = next((column for column in (5, 3, 6) if table.mostly(column, "^[-+]$")), 5)
    names = _name_columns(table) or [3]
    if not table.header and table.mostly(3, r"^(MA|UN)\d{4}\."):
        names.append(6)  # JASPAR's genome tracks have the matrix as the name, and the factor here
    keep_ctcf(table, names)
    return _stranded(table, table.interval_columns(), table.locate(["strand"], strand), table.locate(["score"], 4))


def read_motifs(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The CTCF motifs that have a strand, in genome order."""
    table = read_table(path)
    report = table.report
    if table.find(["sequence_name"]) is not None:
        report.layout, read = "FIMO", _fimo
    elif _is_homer(table):
        report.layout, read = "HOMER", _homer
    else:
        report.layout, read = "BED", _bed
    rows = on_assembly(read(table), assembly, report)
    rows = report.drop(rows, (rows["strand"] == ".").to_numpy(), "without a strand")
    return rows.sort_values(["chrom", "start"], ignore_index=True), report
