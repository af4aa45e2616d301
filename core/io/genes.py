"""Genes from BED6, BED12, GTF, GFF3, or UCSC's refFlat and genePred tables.

Columns: chrom, start, end, name, strand, id, type, and the lists exon_starts and exon_ends.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import merged
from .gff import gff_parts, is_gff
from .report import Report
from .table import Table, matches, on_assembly
from .text import has_interval, has_number, read_table

_ENSEMBL_ID = r"(?i)^ENS[A-Z]*\d"
_UNSPLIT_ROW = re.compile(r"[\s;|][-+][\s;|]\d")
_GENE_STRIDE = 2**33  # longer than any chromosome: genes set this far apart have their exons merged in one call


def strands(table: Table, column: int) -> list[str]:
    """The column as +, - or a dot, which R's * and GFF3's ? also become."""
    table.require(column)
    cells = table.text(column)
    table.reject(~matches(cells, r"^[-+.*?]$"), "the strand is {}, not +, - or a dot.", cells)
    return list(pc.replace_substring_regex(cells, "[*?]", ".").to_pylist())


def _number_lists(table: Table, column: int) -> list[Array]:
    cells = table.text(column)
    table.reject(~matches(cells, r"^\d{1,9}(,\d{1,9})*,?$"), "{} is not a list of exon blocks.", cells)
    return [np.array(text.rstrip(",").split(","), dtype=np.int64) for text in cells.to_pylist()]


def _loci(parts: pd.DataFrame) -> Array:
    """Each part's gene as a number. Transcripts that share a name but no base are copies, and genes of their own."""
    gene = ["chrom", "gene", "strand"]
    transcripts = parts.groupby([*gene, "transcript"])
    # Where only exons are listed, they alone tell how far their transcript reaches.
    only_exons = transcripts["is_exon"].transform("all")
    starts = transcripts["start"].transform("min").where(only_exons, parts["start"]).to_numpy()
    ends = transcripts["end"].transform("max").where(only_exons, parts["end"]).to_numpy()
    # An Ensembl id names one locus, whether or not its transcripts overlap.
    starts = np.where(parts["id"].str.match(_ENSEMBL_ID), 0, starts)
    shift = parts.groupby(gene).ngroup().to_numpy(np.int64) * _GENE_STRIDE
    locus_starts, _ = merged(starts + shift, ends + shift)
    return np.asarray(np.searchsorted(locus_starts, starts + shift, "right") - 1)


def _assemble(parts: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Genes from their parts, which have the columns of `gff_parts` and a strand."""
    grouped = parts.groupby(_loci(parts))
    genes = grouped.agg(
        {"chrom": "first", "id": "max", "strand": "first", "start": "min", "end": "max", "name": "max", "type": "max"}
    ).reset_index(drop=True)
    exon = parts["is_exon"].to_numpy()
    shift = grouped.ngroup().to_numpy(np.int64)[exon] * _GENE_STRIDE
    starts, ends = merged(parts["start"].to_numpy()[exon] + shift, parts["end"].to_numpy()[exon] + shift)
    cuts = np.searchsorted(starts // _GENE_STRIDE, np.arange(1, len(genes)))
    report.notes.append(f"{report.kept:,} rows make {len(genes):,} genes.")
    return genes.assign(
        name=genes["name"].where(genes["name"] != "", genes["id"]),
        exon_starts=pd.Series(np.split(starts % _GENE_STRIDE, cuts), dtype=object),
        exon_ends=pd.Series(np.split(ends % _GENE_STRIDE, cuts), dtype=object),
    )


def _gene_pred_start(table: Table) -> int | None:
    """The column of the transcript's name in a UCSC table. refFlat puts the symbol before it, and refGene a bin."""
    for first in (0, 1):
        strand, start, exon_ends = first + 2, first + 3, first + 9
        has_strand = table.width > exon_ends and table.mostly(strand, "^[-+]$")
        if has_strand and table.mostly(start, r"^\d") and not table.mostly(first, r"^\d+$"):
            return first
    return None


def _gene_pred_parts(table: Table, first: int) -> pd.DataFrame:
    transcript, chrom, strand, start, end, _, _, count, starts, ends, score, symbol = range(first, first + 12)
    table.require(ends)
    if first and not table.mostly(0, r"^\d+$"):
        table.report.layout, symbol = "refFlat", 0
    else:
        table.report.layout = "genePred"
        if not table.mostly(score, r"^\d+$"):  # only the extended table has a score, and a symbol after it
            symbol = transcript
    names = table.text(symbol).to_pandas()
    names = names.where(names != "", table.text(transcript).to_pandas())
    transcripts = table.interval_columns(chrom, start, end).assign(
        strand=strands(table, strand), gene=names, id=names, name=names, type="", transcript=np.arange(len(table))
    )
    counts = table.positions(table.text(count), "the number of exons")
    edges = {"start": _number_lists(table, starts), "end": _number_lists(table, ends)}
    for lists in edges.values():
        table.reject(np.array(list(map(len, lists))) != counts, "the lists of exons do not hold the stated number.")
    exons = transcripts.loc[transcripts.index.repeat(counts)]
    exons = exons.assign(**{edge: np.concatenate(lists) for edge, lists in edges.items()})
    return pd.concat([transcripts.assign(is_exon=False), exons.assign(is_exon=True)], ignore_index=True)


def _bed(table: Table, has_exons: bool) -> pd.DataFrame:
    genes = table.interval_columns().assign(
        strand=strands(table, table.locate(["strand"], 5)),
        name=table.text(table.locate(["name", "symbol", "gene_name", "gene"], 3)).to_pandas(),
    )
    ensembl = next((c for c in range(3, table.width) if table.mostly(c, _ENSEMBL_ID)), None)
    for name, column in (
        ("id", table.find(["Ensembl_ID", "gene_id"]) or ensembl),
        ("type", table.find(["gene_type", "gene_biotype"])),
    ):
        genes[name] = "" if column is None else table.text(column).to_pandas()
    exons = [(np.zeros(0, dtype=np.int64),) * 2] * len(genes)
    if has_exons:
        blocks = zip(genes["start"], _number_lists(table, 10), _number_lists(table, 11), strict=True)
        for row, (start, sizes, offsets) in enumerate(blocks):
            if len(sizes) != len(offsets):
                table.fail(row, "the exons' sizes and starts differ in number.")
            exons[row] = (start + offsets, start + offsets + sizes)
    return genes.assign(
        exon_starts=pd.Series([each[0] for each in exons], dtype=object),
        exon_ends=pd.Series([each[1] for each in exons], dtype=object),
    )


def _is_row(cells: Sequence[str]) -> bool:
    """A row with a strand and a damaged position is no title. One split within its lists of exons is not yet a row."""
    has_strand = has_number(cells) and ("+" in cells or "-" in cells)
    return (has_interval(cells) or has_strand) and not _UNSPLIT_ROW.search(cells[0])


def read_genes(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The genes in genome order. The layout is told from the content."""
    table = read_table(path, _is_row)
    if is_gff(table):
        parts = gff_parts(table)
        table.report.kept = len(table)
        genes = _assemble(parts.assign(strand=strands(table, 6)), table.report)
    elif (first := _gene_pred_start(table)) is not None:
        genes = _assemble(_gene_pred_parts(table, first), table.report)
    else:
        has_exons = table.width >= 12 and table.mostly(11, r"^0(,\d+)*,?$")
        table.report.layout, genes = "BED12" if has_exons else "BED6", _bed(table, has_exons)
    genes = on_assembly(genes, assembly, table.report)
    return genes.sort_values(["chrom", "start", "end"], ignore_index=True), table.report
