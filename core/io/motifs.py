"""CTCF motifs from BED or FIMO, as columns chrom, start, end, score and strand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..genome.assembly import Assembly
from .genes import strands
from .report import Report
from .table import Table, on_assembly
from .text import read_table


def _fimo(table: Table) -> pd.DataFrame:
    """FIMO counts from 1, within each sequence; `bedtools getfasta` names those `chr1:100-200`."""
    rows = table.interval_columns()
    regions = pc.extract_regex(pc.cast(table.text(table.locate(["sequence_name"], 2)), "string"),
                               r"^(?P<chrom>[^:]+)(?::(?P<start>\d{1,10})-\d+)?")  # fmt: skip
    offset = pd.to_numeric(regions.field("start").to_pandas()).fillna(0).astype(np.int64)
    return pd.DataFrame(
        {
            "chrom": regions.field("chrom").to_pandas(),
            "start": rows["start"] - 1 + offset,
            "end": rows["end"] + offset,
        }
    )


def read_motifs(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The motifs that have a strand, in genome order."""
    table = read_table(path)
    report = table.report
    fimo = table.find(["sequence_name"]) is not None
    report.layout = "FIMO" if fimo else "BED"
    rows = (_fimo(table) if fimo else table.interval_columns()).assign(
        strand=strands(table, table.locate(["strand"], 5)),
        score=np.nan_to_num(table.numbers(table.locate(["score"], 4), "the score")),
    )
    rows = on_assembly(rows, assembly, report)
    rows = report.drop(rows, (rows["strand"] == ".").to_numpy(), "without a strand")
    return rows.sort_values(["chrom", "start"], ignore_index=True), report
