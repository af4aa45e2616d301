"""The genes, transcripts and exons of a GTF or GFF3, each with the gene that it belongs to.

Columns: chrom, start, end, `gene` and `transcript` (the file's keys), `is_exon`, and the gene's id, name and type.
"""

from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .attributes import rest_of_row
from .table import Table, matches

_TYPE, _ATTRIBUTES = 2, 8
_MAX_DEPTH = 5  # exon, miRNA, primary transcript and gene make the deepest usual nesting
_NO_PART = "that are no gene, transcript or exon"


def is_gff(table: Table) -> bool:
    """Whether it has the nine columns that GTF and GFF3 share."""
    has_strand_and_no_start = table.mostly(6, "^[-+.?]$") and not table.mostly(1, r"^\d")
    return table.width > _ATTRIBUTES and table.mostly(_TYPE, r"^[A-Za-z_]") and has_strand_and_no_start


def _attribute(cells: pa.Array, *keys: str) -> pd.Series:
    """The value of the first of these keys that a row has, written `key "value"` or `key=value`."""
    values = pd.Series("", range(len(cells)), dtype="str")
    for key in keys:
        found = pc.extract_regex(cells, rf'(?:^|;)\s*{key}(?:=|\s+)"*(?P<value>[^";]+)').field("value")
        values = values.where(values != "", pc.utf8_trim_whitespace(found).to_pandas())
    return values


def _attributes(table: Table) -> pa.Array:
    is_split_at_spaces = table.mostly(_ATTRIBUTES, r"^\w+$")
    return rest_of_row(table, _ATTRIBUTES, " " if is_split_at_spaces else ";")


def _gtf(table: Table) -> pd.DataFrame:
    table.keep(matches(table.text(_TYPE), "(?i)^(gene|transcript|exon)$"), _NO_PART)
    cells = _attributes(table)
    gene = _attribute(cells, "gene_id")
    table.reject((gene == "").to_numpy(), "there is no gene_id.")
    return pd.DataFrame(
        {
            "gene": gene,
            "transcript": _attribute(cells, "transcript_id"),
            "id": gene,
            "name": _attribute(cells, "gene_name", "gene_symbol", "gene"),
            "type": _attribute(cells, "gene_type", "gene_biotype"),
        }
    )


def _gff3(table: Table) -> pd.DataFrame:
    table.keep(matches(table.text(_TYPE), "(?i)(gene|gene_segment|RNA|transcript|exon)$"), _NO_PART)
    cells = _attributes(table)
    is_gene, is_exon = matches(table.text(_TYPE), "(?i)gene$"), matches(table.text(_TYPE), "(?i)exon$")
    key = _attribute(cells, "ID")
    # An exon of several transcripts lists them all, and they share their gene.
    parent = _attribute(cells, "Parent").str.replace(",.*", "", regex=True).where(~is_gene, "")
    gene = parent.where(parent != "", key)
    table.reject((gene == "").to_numpy(), "there is no ID or Parent.")
    nested = (key != "") & (parent != "")
    parents = pd.Series(parent[nested].to_numpy(), key[nested]).groupby(level=0).first()
    for _ in range(_MAX_DEPTH):
        gene = gene.map(parents).fillna(gene).astype("str")

    # Only a gene's own row describes the gene: a transcript's Name and biotype are its own.
    is_top = (parent == "").to_numpy()
    stated_id, unprefixed = _attribute(cells, "gene_id"), gene.str.replace("^gene[:-]", "", regex=True)
    name = _attribute(cells, "gene_name", "Name", "gene").where(is_top, "")
    return pd.DataFrame(
        {
            "gene": gene,
            "transcript": parent.where(is_exon, key),
            "id": stated_id.where(stated_id != "", unprefixed),
            "name": name.map(unquote),
            "type": _attribute(cells, "gene_type", "gene_biotype", "biotype").where(is_top, ""),
        }
    )


def gff_parts(table: Table) -> pd.DataFrame:
    """One row for each row that the table keeps, counted from 0. Sets the report's layout."""
    table.keep(~np.maximum.accumulate(matches(table.text(0), "^>")), "lines of appended sequence")
    table.require(_ATTRIBUTES)
    is_gff3 = table.mostly(_ATTRIBUTES, r"^\w+=")
    table.report.layout = "GFF3" if is_gff3 else "GTF"
    keys = _gff3(table) if is_gff3 else _gtf(table)
    parts = table.interval_columns(0, 3, 4).join(keys)
    return parts.assign(start=(parts["start"] - 1).clip(lower=0), is_exon=matches(table.text(_TYPE), "(?i)exon$"))
