"""Variants from a VCF, a table of positions or a BED.

Columns: chrom, start, end, name, kind (a `Kind`), and ref and alt, which are as the file has them or empty. Then:

- `position`: of the first base of `ref`, from 0, or of the base before an insertion whose `ref` is a dash.
- `inserted`: the length of a long insertion, or 0 where the file does not state it.
- `either`: two bases, such as `AG`, where a table does not say which of them is the reference's.
- `unusable`: empty, or an `Unusable`. Such a row has its place as the file has it, or 0 without one.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from .alleles import MAX_SHORT_BASES, Kind, change_of, inserted_bases, spelled_change, structural_kind
from .attributes import rest_of_row
from .report import Report
from .table import CHROM_NAMES, END_NAMES, NUMERIC, START_NAMES, Table, matches, on_assembly
from .text import has_number, read_table, read_text

_SPELLED = ["chrom", "start", "end", "name", "kind", "ref", "alt", "position", "inserted"]
_COLUMNS = [*_SPELLED, "either", "unusable"]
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
# An effect allele, or A1, may be the reference's or the other one. Only the genome can tell.
_UNORDERED_HEADERS = (
    ("effect_allele", "ea", "a1", "allele1", "tested_allele", "risk_allele"),
    ("other_allele", "non_effect_allele", "nea", "oa", "a2", "allele2", "allele0"),
)
_VCF_COLUMNS = {name: place for place, name in enumerate(_HEADERS)}
_CHROMOSOME = re.compile(r"(?i)chr[\dXYM]\w*|\d{1,2}|[XY]|MT|NC_[\d.]+")
_CONTIG = re.compile(r"##contig=<(?=.*?\bID=([^,;>\s\"]+))(?=.*?\blength=(\d{1,12}))")
_ANY_OTHER_ALLELE = ("<NON_REF>", "<*>")  # what a gVCF writes where it found no variant
_NO_ALLELE = ("", ".", "*", *_ANY_OTHER_ALLELE)


class Unusable(StrEnum):
    """Why a row gives no variant of this assembly."""

    REFERENCE_BLOCK = "reference block"
    NO_ALLELE = "no allele"
    FILTERED = "failed a filter"
    NO_POSITION = "no position"
    UNKNOWN_CHROMOSOME = "unknown chromosome"
    PAST_THE_END = "past the chromosome's end"


_AS_COUNTED = {
    Unusable.REFERENCE_BLOCK: "reference blocks",
    Unusable.NO_ALLELE: "without an allele",
    Unusable.FILTERED: "that failed a filter",
    Unusable.NO_POSITION: "without a position",
}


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


def _set_aside(table: Table, columns: dict[str, int], unwanted: Array, reason: Unusable) -> pd.DataFrame:
    """Takes these rows out of the table, and returns what can be read of them."""
    rows = pd.DataFrame({"line": table.lines[unwanted], "kind": Kind.UNKNOWN.value, "unusable": reason.value})
    if len(rows):
        for name in ("chrom", "name", "ref", "alt", "position"):
            rows[name] = _texts(table, columns.get(name))[unwanted].reset_index(drop=True)
        end = rows["position"].where(rows["position"].str.fullmatch("[0-9]{1,10}"), "0").astype(int)
        start = (end - 1).clip(lower=0)
        rows = rows.assign(start=start, end=end, position=start, inserted=0, either="")
    table.keep(~unwanted, _AS_COUNTED[reason])
    return rows


def _not_called(table: Table, columns: dict[str, int]) -> list[pd.DataFrame]:
    """Sets aside the rows that call no variant."""
    table.require(columns["alt"])
    if "quality" in columns:
        cells = table.text(columns["quality"])
        wrong = ~matches(cells, rf"{NUMERIC}|(?i)^(|\.|na|nan|inf)$")
        table.reject(wrong, "QUAL is {}, which is not a number. Does a cell hold the separator?", cells)
    blocks = _texts(table, columns["alt"]).isin(_ANY_OTHER_ALLELE).to_numpy()
    aside = [_set_aside(table, columns, blocks, Unusable.REFERENCE_BLOCK)]
    nothing = "|".join(map(re.escape, _NO_ALLELE))
    no_allele = matches(table.text(columns["alt"]), f"^({nothing})(,({nothing}))*$")
    aside.append(_set_aside(table, columns, no_allele, Unusable.NO_ALLELE))
    if "filter" in columns:
        failed = ~matches(table.text(columns["filter"]), r"(?i)^(|\.|PASS)$")
        aside.append(_set_aside(table, columns, failed, Unusable.FILTERED))
    return aside


def _points(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    table.require(max(columns["chrom"], columns["position"]))
    position = table.positions(table.text(columns["position"]), "the position").clip(min=1)  # 0 is a telomere
    rows = pd.DataFrame({name: _texts(table, columns.get(name)) for name in ("chrom", "name")})
    rows = rows.assign(start=position - 1, end=position, kind=Kind.UNKNOWN.value, ref="", alt="")
    return rows.assign(position=position - 1, inserted=0, either="", line=table.lines)


def _with_unordered_alleles(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Only single bases are taken: of `A` and `AT`, both may agree with the genome."""
    first, second = (_texts(table, table.find(headers)).str.upper() for headers in _UNORDERED_HEADERS)
    bases = first.isin(list("ACGT")) & second.isin(list("ACGT")) & (first != second)
    kind = rows["kind"].where(~bases, Kind.SUBSTITUTION.value)
    return rows.assign(either=(first + second).where(bases, ""), kind=kind)


def _info(table: Table, column: int | None) -> pd.Series:
    if column is None or table.all_match(column + 1, "^GT"):
        return _texts(table, column)
    return rest_of_row(table, column, ";").to_pandas()


def _alleles(table: Table, columns: dict[str, int]) -> pd.DataFrame:
    """One variant for each alternative allele."""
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
            inserted = inserted_bases(row.ref, alt, row.info, allele) if kind == Kind.INSERTION else 0
            others.append((row.chrom, start, end, row.name, kind.value, row.ref, alt, row.position, inserted, row.line))
            places.append(row.Index)
    rows = rows.loc[simple, [*_SPELLED, "line"]]
    rows = pd.concat([rows, pd.DataFrame(others, places, rows.columns).astype(rows.dtypes)]).assign(either="")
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
    inserted = (rows["alt"].str.len() - rows["ref"].str.strip("-").str.len()).where(spelled & (kind == Kind.INSERTION))
    between_bases = (rows["end"] == rows["start"]) & (rows["ref"] == "-")
    position = rows["start"].where(~between_bases, rows["start"] - 1)
    rows = rows.assign(position=position, inserted=inserted.fillna(0).astype(int), either="", line=table.lines)
    return rows.assign(end=np.maximum(rows["end"], rows["start"] + 1), kind=kind)


def _positions(table: Table, columns: dict[str, int], assembly: Assembly) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    table.require(columns["position"])
    aside = [_set_aside(table, columns, matches(table.text(columns["position"]), "^(|NA)$"), Unusable.NO_POSITION)]
    if {"ref", "alt"} <= set(columns):
        aside += _not_called(table, columns)
        rows = _alleles(table, columns)
    else:
        rows = _points(table, columns)
        end = table.find(END_NAMES)
        if end is not None and "alt" not in columns:
            spans = table.interval_columns(columns["chrom"], columns["position"], end)
            rows = rows.assign(end=np.maximum(spans["end"], rows["end"]), kind=_labelled_kinds(table, spans))
        else:
            rows = _with_unordered_alleles(table, rows)
    if assembly.match("22") and assembly.match("X") and not assembly.match("23"):
        rows["chrom"] = rows["chrom"].replace({"23": "X", "24": "Y"})  # as PLINK numbers them in humans
    return rows, aside


def _with_unusable(rows: pd.DataFrame, aside: list[pd.DataFrame], assembly: Assembly, report: Report) -> pd.DataFrame:
    """All rows in the file's order, with those that are set aside or that lie off the assembly."""
    rows = rows.astype({"kind": "str"}).assign(order=np.arange(len(rows)), unusable="")
    placed = on_assembly(rows, assembly, report)
    off = rows.drop(index=placed["order"])
    known = assembly.codes(off["chrom"]) >= 0
    off = off.assign(unusable=np.where(known, Unusable.PAST_THE_END.value, Unusable.UNKNOWN_CHROMOSOME.value))
    unusable = [part for part in (off, *aside) if len(part)]
    if not unusable:
        return placed[_COLUMNS]
    rows = pd.concat(unusable)
    rows["chrom"] = rows["chrom"].map({name: assembly.match(name) or name for name in rows["chrom"].unique()})
    rows = pd.concat([placed, rows]).sort_values(["line", "order"], ignore_index=True)
    return rows[_COLUMNS].astype(placed.dtypes[_COLUMNS])


def read_variants(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    """Every row of the file, once for each allele, with the bases that it changes: at least one, counted from 0."""
    table = read_table(path, _is_row)
    report = table.report
    columns = {name: column for name, headers in _HEADERS.items() if (column := table.find(headers)) is not None}
    has_positions = {"chrom", "position"} <= set(columns) and table.find(START_NAMES) is None
    if not has_positions and table.mostly(3, "(?i)^[ACGTN]+$") and not table.mostly(2, rf"{NUMERIC}|^\d[\d,.' ]*$"):
        columns = _VCF_COLUMNS
    if columns == _VCF_COLUMNS:
        _check_contigs(path, assembly)
        report.layout, aside = "VCF", _not_called(table, columns)
        rows = _alleles(table, columns)
    elif has_positions:
        _check_contigs(path, assembly)
        report.layout = "table of positions from 1"
        rows, aside = _positions(table, columns, assembly)
    else:
        report.layout, rows, aside = "BED", _regions(table, columns), []
    return _with_unusable(rows, aside, assembly, report), report
