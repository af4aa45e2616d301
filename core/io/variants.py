"""Variants from a VCF or BED, as columns chrom, start, end and name."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..genome.assembly import Assembly
from .report import Report
from .table import Table, on_assembly
from .text import has_number, read_table


def _vcf(table: Table) -> pd.DataFrame:
    table.require(4)
    start = table.positions(table.text(1), "POS") - 1
    reference, other = table.text(3).to_pandas(), table.text(4).to_pandas()
    stated = pc.extract_regex(table.text(7), r"(?:^|;)END=(?P<end>\d{1,10})").field("end").to_pandas()
    end = pd.to_numeric(stated).fillna(reference.str.len() + start).to_numpy(np.int64)
    # A deletion is written with the base before it, which stays.
    is_deletion = (other.str.len() < reference.str.len()) & (other.str[:1] == reference.str[:1])
    anchored = (is_deletion | other.str.startswith("<")).to_numpy()
    start = np.minimum(np.where(anchored, start + 1, start), end - 1).clip(min=0)
    return pd.DataFrame(
        {"chrom": table.text(0).to_pandas(), "start": start, "end": end, "name": table.text(2).to_pandas()}
    )


def read_variants(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The bases that each variant changes, at least one, counted from 0."""
    table = read_table(path, lambda cells: len(cells) > 2 and has_number(cells[:2]))
    is_vcf = table.find(["POS"]) == 1 or (table.mostly(3, "(?i)^[ACGTN]+$") and not table.mostly(2, r"^\d+$"))
    table.report.layout = "VCF" if is_vcf else "BED"
    rows = _vcf(table) if is_vcf else table.interval_columns().assign(name=table.text(3).to_pandas())
    rows["end"] = np.maximum(rows["end"], rows["start"] + 1)
    return on_assembly(rows, assembly, table.report), table.report
