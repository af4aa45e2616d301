"""Variants from a VCF, a table of positions or a BED.

Columns: chrom, start, end, name, kind (a `Kind`), and ref and alt, which are as the file has them or empty.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from .alleles import MAX_SHORT_BASES, Kind, change_of, spelled_change, structural_kind
from .attributes import rest_of_row
from .report import Report
from .table import CHROM_NAMES, END_NAMES, NUMERIC, START_NAMES, Table, matches, on_assembly
from .text import has_number, read_table, read_text

_COLUMNS = ["chrom", "start", "end", "name", "kind", "ref", "alt"]
# An effect allele, or A1, may be either of the two, so only these headers give alleles.
_HEADERS = {
    "chrom": (*CHROM_NAMES, "chr_id", "chr_name"),
    "position": ("pos", "bp", "position", "base_pair_location", "chr_pos", "chr_position", "genpos"),
    "name": ("rsid", "snp", "snps", "id", "variant_id", "markername", "name"),
    "ref": ("ref", "reference", "ref_allele", "reference_allele"),
    "alt": ("alt", "alternative", "alt_allele", "alternate_allele"),
    "quality": ("qual",),
    "filter": ("filter",),
    "info": ("info",),
}
_VCF_COLUMNS = {name: place for place, name in enumerate(_HEADERS)}
_CHROMOSOME = re.compile(r"(?i)chr[\dXYM]\w*|\d{1,2}|[XY]|MT|NC_[\d.]+")
_CONTIG = re.compile(r"##contig=<(?=.*?\bID=([^,;>\s\"]+))(?=.*?\blength=(\d{1,12}))")
_ANY_OTHER_ALLELE = ("<NON_REF>", "<*>")  # what a gVCF writes where it found no variant
_NO_ALLELE = ("", ".", "*", *_ANY_OTHER_ALLELE)


def _is_row(cells: Sequence[str]) -> bool:
    if len(cells) > 2 and has_number(cells[:2]):
        return True
    chromosome = next((place for place, cell in enumerate(cells) if _CHROMOSOME.fullmatch(cell)), None)
    return chromosome is not None and has_number([cells[chromosome], *cells[:chromosome], *cells[chromosome + 1 :]])


def _texts(table: Table, column: int | None) -> pd.Series:
    return pd.Series("", range(len(table)), dtype="str") if column is None else table.text(column).to_pandas()


def _check_contigs(path: Path, assembly: Assembly) -> None:
    """A VCF's header may state the lengths of its chromosomes."""
    if path.suffix.lower() != ".xlsx":
        header = read_text(path).partition("#CHROM")[0].replace("\r", "\n")
        lengths = {name: int(length) for name, length in _CONTIG.findall(header)}
        if lengths:
            assembly.spellings_in(path, lengths)


def _keep_called(table: Table, columns: dict[str, int]) -> None:
    table.require(columns["alt"])
    if "quality" in columns:
        cells = table.text(columns["quality"])
        wrong = ~matches(cells, rf"{NUMERIC}|(?i)^(|\.|na|nan|inf)$")
        table.reject(wrong, "QUAL is {}, which is not a number. Does a cell hold the separator?", cells)
    table.keep(~_texts(table, columns["alt"]).isin(_ANY_OTHER_ALLELE).to_numpy(), "reference blocks")
    nothing = "|".join(map(re.escape, _NO_ALLELE))
    table.keep(~matches(table.text(columns["alt"]), f"^({nothing})(,({nothing}))*$"), "without an allele")
    if "filter" in columns:
        table.keep(matches(table.text(columns["filter"]), r"(?i)^(|\.|PASS)$"), "that failed a filter")


def _points(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    table.require(max(columns["chrom"], columns["position"]))
    position = table.positions(table.text(columns["position"]), "the position").clip(min=1)  # 0 is a telomere
    rows = pd.DataFrame({name: _texts(table, columns.get(name)) for name in ("chrom", "name")})
    return rows.assign(start=position - 1, end=position, kind=Kind.UNKNOWN.value, ref="", alt="")


def _info(table: Table, column: int | None) -> pd.Series:
    if column is None or table.all_match(column + 1, "^GT"):
        return _texts(table, column)
    return rest_of_row(table, column, ";").to_pandas()


def _alleles(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    """One variant for each alternative allele."""
    _keep_called(table, columns)
    rows = _points(table, columns).assign(
        ref=_texts(table, columns["ref"]),
        alt=_texts(table, columns["alt"]),
        kind=Kind.SUBSTITUTION.value,
        info=_info(table, columns.get("info")),
    )
    # Nearly all rows change one base, and are right as they stand.
    simple = rows["ref"].str.fullmatch("[A-Za-z]") & rows["alt"].str.fullmatch("[A-Za-z]")
    others, places = [], []
    for row in rows[~simple].itertuples():
        for allele, alt in enumerate(row.alt.split(",")):
            if alt in _NO_ALLELE:
                continue
            try:
                start, end, kind = change_of(row.end, row.ref, alt, row.info, allele)
            except InputError as error:
                table.fail(row.Index, str(error))
            others.append((row.chrom, start, end, row.name, kind.value, row.ref, alt))
            places.append(row.Index)
    rows = rows.loc[simple, _COLUMNS]
    rows = pd.concat([rows, pd.DataFrame(others, places, _COLUMNS).astype(rows.dtypes)])
    if len(rows) > len(table):
        table.report.notes.append(f"{len(table):,} rows make {len(rows):,} variants, one for each allele.")
    return rows.sort_index(kind="stable").reset_index(drop=True)


def _labelled_kinds(table: Table, spans: pd.DataFrame) -> pd.Series:
    """The kinds that a column of labels such as DEL and INV gives."""
    kinds = pd.Series(Kind.UNKNOWN.value, range(len(table)))
    is_long = spans["end"] - spans["start"] > MAX_SHORT_BASES
    for column in range(3, table.width):
        labels = table.text(column).to_pandas().str.replace(r"[-_.]?\d{2,}$|[-_.]\d+$", "", regex=True)
        found = {label: kind.value for label in labels.unique() if (kind := structural_kind(label))}
        labelled = labels.isin(list(found))
        if labelled.mean() <= 0.5:
            labelled &= is_long  # a short variant in the gene INS is no insertion
        kinds = kinds.where(~labelled, labels.map(found).astype("str"))
    return kinds


def _regions(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    spans = table.interval_columns()
    rows = spans.assign(
        name=_texts(table, columns.get("name", 3)),
        ref=_texts(table, columns.get("ref")),
        alt=_texts(table, columns.get("alt")),
        kind=_labelled_kinds(table, spans),
    )
    spelled = (rows["ref"] + " " + rows["alt"]).str.fullmatch("(?i)[-ACGTN]+ [-ACGTN]+") & (
        rows["kind"] == Kind.UNKNOWN
    )
    kinds = {row.Index: spelled_change(1, row.ref, row.alt).kind.value for row in rows[spelled].itertuples()}
    kind = pd.Series(kinds, rows.index, dtype="str").fillna(rows["kind"])
    return rows.assign(end=np.maximum(rows["end"], rows["start"] + 1), kind=kind)


def _positions(table: Table, columns: dict[str, int], assembly: Assembly) -> pd.DataFrame:
    table.require(columns["position"])
    table.keep(~matches(table.text(columns["position"]), "^(|NA)$"), "without a position")
    rows = _alleles(table, columns) if {"ref", "alt"} <= set(columns) else _points(table, columns)
    end = table.find(END_NAMES)
    if end is not None and "alt" not in columns:
        spans = table.interval_columns(columns["chrom"], columns["position"], end)
        rows = rows.assign(end=np.maximum(spans["end"], rows["end"]), kind=_labelled_kinds(table, spans))
    if assembly.match("22") and assembly.match("X") and not assembly.match("23"):
        rows["chrom"] = rows["chrom"].replace({"23": "X", "24": "Y"})  # as PLINK numbers them in humans
    return rows


def read_variants(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """The bases that each variant changes, at least one, counted from 0."""
    table = read_table(path, _is_row)
    report = table.report
    columns = {name: column for name, headers in _HEADERS.items() if (column := table.find(headers)) is not None}
    has_positions = {"chrom", "position"} <= set(columns) and table.find(START_NAMES) is None
    if not has_positions and table.mostly(3, "(?i)^[ACGTN]+$") and not table.mostly(2, rf"{NUMERIC}|^\d[\d,.' ]*$"):
        columns = _VCF_COLUMNS
    if columns == _VCF_COLUMNS:
        _check_contigs(path, assembly)
        report.layout, rows = "VCF", _alleles(table, columns)
    elif has_positions:
        _check_contigs(path, assembly)
        report.layout, rows = "table of positions from 1", _positions(table, columns, assembly)
    else:
        report.layout, rows = "BED", _regions(table, columns)
    return on_assembly(rows[_COLUMNS].astype({"kind": "str"}), assembly, report), report
