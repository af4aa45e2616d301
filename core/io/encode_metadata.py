"""The metadata.tsv of an ENCODE batch download: which of its files make a study."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from .chrom_sizes import NAMED, NAMED_IN_WORDS
from .report import Report
from .text import read_table

_COLUMNS = {
    "accession": ("File accession",),
    "format": ("File format",),
    "output": ("Output type",),
    "experiment": ("Experiment accession",),
    "assay": ("Assay",),
    "cell_line": ("Biosample term name",),
    "target": ("Experiment target",),
    "assembly": ("File assembly", "Assembly"),
    "status": ("File Status",),
    "replicates": ("Biological replicate(s)",),
    "treatment": ("Biosample treatments",),
    "modification": ("Biosample genetic modifications categories",),
    "modified_target": ("Biosample genetic modifications targets",),
}
_OPTIONAL = ("status", "replicates", "treatment", "modification", "modified_target")
_LOOPS = ("loops", "long range chromatin interactions")
_CONTROL = r"(?i)\bcontrol\b|\bIgG\b"
_KNOCK_DOWN = r"(?i)s[hi]RNA|RNAi\b|CRISPR|knock"
_TAG = r"(?i)^(?:e?GFP|(?:3x)?FLAG|HA)-"
_SPECIES = r"-(?:human|mouse|dmelanogaster)$"
_INDIRECT_ASSAY = r"(?i)ChIA-PET|HiChIP|PLAC|CLIP|RIP-"  # their peaks are a poor measure of binding to DNA
# Cohesin's loops, then CTCF's, then those of Hi-C, which has no target, then any other.
_LOOP_TARGETS = ("RAD21|SMC1A?|SMC3|STAG[12]", "CTCF", "")
_PEAKS = r"bed \w*peak\|"
_THRESHOLDED = (
    "optimal idr",
    "idr thresholded",
    "conservative idr",
    "(?:representative |replicated)",
    "(?:pseudo-?replicated|stable)",
)
# From the most wanted to the least: peaks are small, and a study needs them for its sites. What goes into IDR is
# mostly noise, by design.
_TRACKS = (
    *(_PEAKS + output for output in _THRESHOLDED),
    _PEAKS + "(?:peaks|hotspots)$",
    r"bigwig\|(?:fold change|read-depth|.*signal of unique)",
    r"bigwig\|",
    r"bam\|alignments",
    _PEAKS,
)
_SLOT = ["cell_line", "role", "track"]  # a study takes one experiment for each


def is_accession(text: str) -> bool:
    """Whether it names a file of the ENCODE portal."""
    return bool(re.fullmatch(r"ENCFF\d{3}[A-Z]{3}", text))


def _first_match(texts: pd.Series, patterns: Sequence[str]) -> Array:
    """The place of the first pattern that starts each text, or the number of patterns."""
    found = [texts.str.match(pattern, case=False) for pattern in patterns]
    return np.select(found, range(len(patterns)), len(patterns))


def _unperturbed(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The files that show the cell line as it is, with `factor`, and `tagged` where that was pulled down by a tag."""
    factor = rows["target"].str.replace(_SPECIES, "", regex=True).str.replace(_TAG, "", regex=True)
    is_own_edit = [
        name != "" and (edited == "" or f"{name}-" in f"{edited}-")
        for name, edited in zip(factor, rows["modified_target"], strict=True)
    ]
    inserted = rows["modification"].str.fullmatch("insertion|tagging", case=False)
    has_tag = rows["target"].str.contains(_TAG) & (rows["modification"] == "")
    rows = rows.assign(factor=factor, tagged=has_tag | (inserted & np.array(is_own_edit, dtype=bool)))
    rows = report.drop(rows, (rows["assay"] + " " + rows["target"]).str.contains(_CONTROL).to_numpy(), "controls")
    rows = report.drop(rows, (rows["treatment"] != "").to_numpy(), "of treated cells")
    silenced = rows["assay"].str.contains(_KNOCK_DOWN) | rows["modification"].str.contains("(?i)interference|knock")
    rows = report.drop(rows, silenced.to_numpy(), "of knock-downs or knock-outs")
    modified = (rows["modification"] != "") & ~rows["tagged"]
    return report.drop(rows, modified.to_numpy(), "of genetically modified cells")


def _ranked(rows: pd.DataFrame) -> pd.DataFrame:
    """With each file's role and track, and the columns that rank it: lower is better."""
    kind = (rows["format"] + "|" + rows["output"]).str.lower()
    loops = rows["output"].str.lower().isin(_LOOPS) & ~kind.str.startswith("big")
    return rows.assign(
        role=np.where(loops, "loops", "track"),
        track=rows["factor"].where(rows["factor"] != "", rows["assay"]).where(~loops, ""),
        is_peaks=kind.str.match(_PEAKS) & ~loops,
        loop_target=np.where(loops, _first_match(rows["factor"], [f"(?:{each})$" for each in _LOOP_TARGETS]), 0),
        indirect=rows["assay"].str.contains(_INDIRECT_ASSAY) & ~loops,
        archived=rows["status"] == "archived",
        choice=np.where(loops, -1, _first_match(kind, _TRACKS)),
        pooled=-rows["replicates"].str.count(","),
        unstranded_output=rows["output"].str.replace("^(?:plus|minus) strand ", "", regex=True),
    )


def _outranked(rows: pd.DataFrame, merit: list[str]) -> Array:
    """Whether another file for the same slot is better by these columns."""
    ordered = rows.sort_values(merit)
    best = ordered.groupby(_SLOT)[merit].transform("first").sort_index()
    return np.asarray((rows[merit] != best).any(axis=1))


def _best(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    rows = report.drop(rows, (rows["choice"] == len(_TRACKS)).to_numpy(), "that are no track or loop list")
    rows = report.drop(rows, _outranked(rows, ["loop_target"]), "loop lists of a less suitable target")
    rows = report.drop(rows, _outranked(rows, ["indirect"]), "where a more direct assay exists")
    rows = report.drop(rows, _outranked(rows, ["tagged"]), "of tagged factors that were also assayed untagged")
    rows = rows.assign(unthresholded=rows["choice"] >= len(_THRESHOLDED))
    loose = _outranked(rows, ["unthresholded"]) & rows["is_peaks"].to_numpy()
    rows = report.drop(rows, loose, "unthresholded peak lists")
    merit = ["archived", "choice", "pooled", "experiment", "format", "unstranded_output"]
    rows = rows.sort_values([*_SLOT, *merit, "accession"], ignore_index=True)
    repeated = rows.duplicated([*_SLOT, *merit, "output", "replicates"]).to_numpy()
    return report.drop(rows, _outranked(rows, merit) | repeated, "where a better file exists")


def read_metadata(path: Path, assembly: str | None) -> tuple[pd.DataFrame, str, Report]:
    """Columns accession, role, cell_line and track: for each track the best files of one experiment and type."""
    table = read_table(path, lambda cells: len(cells) > 5 and any(map(is_accession, cells)))
    report = table.report
    report.layout = "ENCODE metadata"
    found = {name: table.find(headers) for name, headers in _COLUMNS.items()}
    absent = [headers[0] for name, headers in _COLUMNS.items() if found[name] is None and name not in _OPTIONAL]
    if absent:
        raise InputError(f"{path.name} is not an ENCODE metadata.tsv: it has no column {absent[0]!r}.")
    rows = pd.DataFrame({name: "" if at is None else table.text(at).to_pandas() for name, at in found.items()})
    rows["status"] = rows["status"].str.lower()
    rows["assembly"] = rows["assembly"].str.lower().map(NAMED)
    if rows["assembly"].isna().all():
        raise InputError(f"{path.name} lists no file on any of {NAMED_IN_WORDS}.")
    assembly = NAMED.get(assembly.lower(), assembly) if assembly else rows["assembly"].mode().iloc[0]
    rows = report.drop(rows, (rows["assembly"] != assembly).to_numpy(), f"not on {assembly}")
    rows = report.drop(rows, rows["status"].isin(["revoked", "replaced", "deleted"]).to_numpy(), "revoked")
    rows = report.drop(rows, (rows["cell_line"] == "").to_numpy(), "without a cell line")
    rows = _best(_ranked(_unperturbed(rows, report)), report)
    tagged = rows[rows["tagged"]]
    if len(tagged):
        names = dict.fromkeys(tagged["factor"] + " in " + tagged["cell_line"])
        report.notes.append(f"From cells with a tagged factor, as there is no other file: {', '.join(names)}.")
    return rows, str(assembly), report
