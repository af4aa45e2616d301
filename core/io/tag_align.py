"""Reads as text: tagAlign, and the BED of `bedtools bamtobed`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from .report import Report
from .table import Table, blocks_on_assembly
from .text import table_blocks

_READ_NAME = r"^N$|^[ACGTN]{25,}$|:\d+:\d+:\d+|^[SED]RR\d+\.\d+|/[12]$"
_READ_LENGTHS = range(25, 152)  # longer than a motif


def is_stranded(table: Table) -> bool:
    """Whether it is a BED6 with a strand for each row."""
    return table.mostly(5, r"^[-+]$") and table.mostly(6, "^$")


def holds_reads(table: Table) -> bool:
    """Whether its rows are named as reads are, or lie on both strands and mostly have one read's length."""
    if not is_stranded(table):
        return False
    if table.mostly(3, _READ_NAME):
        return True
    rows = table.interval_columns()
    shares = (rows["end"] - rows["start"]).value_counts(normalize=True)
    one_length = shares.iloc[0] > 0.5 and shares.index[0] in _READ_LENGTHS
    return bool(one_length and {"+", "-"} <= set(table.text(5).to_pylist()))


def read_tags(path: Path, assembly: Assembly, report: Report) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Chunks as `read_alignments` gives them. These reads have no gaps."""
    report.layout = "reads"
    no_gaps = pd.DataFrame({"start": [], "end": [], "reads": []}, dtype=np.int64)
    kept = 0
    blocks = (table.interval_columns() for table in table_blocks(path, report=report))
    for block in blocks_on_assembly(blocks, assembly, report):
        rows = report.drop(block, (block["end"] == block["start"]).to_numpy(), "of zero width")
        kept += len(rows)
        for chrom, reads in rows.groupby("chrom"):
            ordered = pd.DataFrame({column: np.sort(reads[column]) for column in ("start", "end")})
            yield str(chrom), ordered.astype(np.uint32), no_gaps
    report.kept = kept
    if not kept:
        raise InputError(f"{path.name} has no read that counts: dropped {report.losses}.")
