"""Genes from BED6, BED12 or GTF.

Columns: chrom, start, end, name, strand, id, type, and the lists exon_starts and exon_ends.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..genome.assembly import Assembly
from ..genome.intervals import merged
from .report import Report
from .table import Table, matches, on_assembly
from .text import read_table

_GENE_STRIDE = 2**33  # longer than any chromosome: genes set this far apart have their exons merged in one call


def strands(table: Table, column: int) -> list[str]:
    """The column as +, - or a dot, which R's * also becomes."""
    table.require(column)
    cells = table.text(column)
    table.reject(~matches(cells, r"^[-+.*]$"), "the strand is {}, not +, - or a dot.", cells)
    return list(pc.replace_substring(cells, "*", ".").to_pylist())


def _gtf(table: Table) -> pd.DataFrame:
    table.require(8)
    table.keep(matches(table.text(2), "(?i)^(gene|transcript|exon)$"), "that are no gene, transcript or exon")

    def attribute(names: str) -> pd.Series:
        found = pc.extract_regex(table.text(8), rf'(?:^|;)\s*(?:{names})\s+"*(?P<value>[^";]+)')
        return found.field("value").to_pandas()

    rows = table.interval_columns(0, 3, 4).assign(
        strand=strands(table, 6),
        id=attribute("gene_id"),
        name=attribute("gene_name"),
        type=attribute("gene_type|gene_biotype"),
    )
    table.reject((rows["id"] == "").to_numpy(), "there is no gene_id. Give a GTF (not GFF3) or BED file.")
    rows["start"] = (rows["start"] - 1).clip(lower=0)
    grouped = rows.groupby(["chrom", "id", "strand"])
    genes = grouped.agg(start=("start", "min"), end=("end", "max"), name=("name", "max"), type=("type", "max"))
    genes = genes.reset_index()
    exon = matches(table.text(2), "(?i)^exon$")
    shift = grouped.ngroup().to_numpy()[exon].astype(np.int64) * _GENE_STRIDE
    starts, ends = merged(rows["start"].to_numpy()[exon] + shift, rows["end"].to_numpy()[exon] + shift)
    cuts = np.searchsorted(starts // _GENE_STRIDE, np.arange(1, len(genes)))
    table.report.notes.append(f"{len(rows):,} rows make {len(genes):,} genes.")
    return genes.assign(
        name=genes["name"].where(genes["name"] != "", genes["id"]),
        exon_starts=pd.Series(np.split(starts % _GENE_STRIDE, cuts), dtype=object),
        exon_ends=pd.Series(np.split(ends % _GENE_STRIDE, cuts), dtype=object),
    )


def _bed(table: Table, has_exons: bool) -> pd.DataFrame:
    genes = table.interval_columns().assign(
        strand=strands(table, table.locate(["strand"], 5)),
        name=table.text(table.locate(["name", "symbol", "gene_name", "gene"], 3)).to_pandas(),
    )
    ensembl = next((c for c in range(3, table.width) if table.mostly(c, r"(?i)^ENS[A-Z]*\d")), None)
    for name, column in (
        ("id", table.find(["Ensembl_ID", "gene_id"]) or ensembl),
        ("type", table.find(["gene_type", "gene_biotype"])),
    ):
        genes[name] = "" if column is None else table.text(column).to_pandas()
    exons = [(np.zeros(0, dtype=np.int64),) * 2] * len(genes)
    if has_exons:
        for column in (10, 11):
            cells = table.text(column)
            table.reject(~matches(cells, r"^\d{1,9}(,\d{1,9})*,?$"), "{} is not a list of exon blocks.", cells)
        blocks = zip(genes["start"], table.text(10).to_pylist(), table.text(11).to_pylist(), strict=True)
        for row, (start, *lists) in enumerate(blocks):
            sizes, offsets = (np.array(text.rstrip(",").split(","), dtype=np.int64) for text in lists)
            if len(sizes) != len(offsets):
                table.fail(row, "the exons' sizes and starts differ in number.")
            exons[row] = (start + offsets, start + offsets + sizes)
    return genes.assign(
        exon_starts=pd.Series([each[0] for each in exons], dtype=object),
        exon_ends=pd.Series([each[1] for each in exons], dtype=object),
    )


def read_genes(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The genes in genome order. The layout is told from the content."""
    table = read_table(path)
    if table.width >= 9 and table.mostly(2, r"^[A-Za-z_]") and table.mostly(3, r"^\d") and not table.mostly(1, r"^\d"):
        table.report.layout, genes = "GTF", _gtf(table)
    else:
        has_exons = table.width >= 12 and table.mostly(11, r"^0(,\d+)*,?$")
        table.report.layout, genes = "BED12" if has_exons else "BED6", _bed(table, has_exons)
    genes = on_assembly(genes, assembly, table.report)
    return genes.sort_values(["chrom", "start", "end"], ignore_index=True), table.report
