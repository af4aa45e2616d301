"""The metadata.tsv of an ENCODE batch download: which of its files make a study."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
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
}
_OPTIONAL = ("status", "replicates", "treatment")
_LOOPS = ("loops", "long range chromatin interactions")
# From the most wanted to the least: peaks are small, and a study needs them for its sites.
_TRACKS = (
    r"bed \w*peak\|(?:optimal idr|idr thresholded|replicated)",
    r"bed \w*peak\|",
    r"bigwig\|(?:fold change|read-depth|.*signal of unique)",
    r"bigwig\|",
    r"bam\|alignments",
)


def is_accession(text: str) -> bool:
    """Whether it names a file of the ENCODE portal."""
    return bool(re.fullmatch(r"ENCFF\d{3}[A-Z]{3}", text))


def read_metadata(path: Path, assembly: str | None) -> tuple[pd.DataFrame, str, Report]:
    """Columns accession, role, cell_line and track: for each track the best files of one experiment."""
    table = read_table(path, lambda cells: len(cells) > 5 and any(map(is_accession, cells)))
    report = table.report
    report.layout = "ENCODE metadata"
    found = {name: table.find(headers) for name, headers in _COLUMNS.items()}
    absent = [headers[0] for name, headers in _COLUMNS.items() if found[name] is None and name not in _OPTIONAL]
    if absent:
        raise InputError(f"{path.name} is not an ENCODE metadata.tsv: it has no column {absent[0]!r}.")
    rows = pd.DataFrame({name: "" if at is None else table.text(at).to_pandas() for name, at in found.items()})
    rows["assembly"] = rows["assembly"].str.lower().map(NAMED)
    if rows["assembly"].isna().all():
        raise InputError(f"{path.name} lists no file on any of {NAMED_IN_WORDS}.")
    assembly = NAMED.get(assembly.lower(), assembly) if assembly else rows["assembly"].mode().iloc[0]
    rows = report.drop(rows, (rows["assembly"] != assembly).to_numpy(), f"not on {assembly}")
    rows = report.drop(rows, (rows["status"] == "revoked").to_numpy(), "revoked")
    rows = report.drop(rows, (rows["treatment"] != "").to_numpy(), "of treated cells")
    rows = report.drop(rows, (rows["cell_line"] == "").to_numpy(), "without a cell line")

    kind = (rows["format"] + "|" + rows["output"]).str.lower()
    loops = rows["output"].str.lower().isin(_LOOPS) & ~kind.str.startswith("big")
    rows = rows.assign(
        role=np.where(loops, "loops", "track"),
        track=rows["target"]
        .str.replace(r"-(human|mouse)$", "", regex=True)
        .where(rows["target"] != "", rows["assay"])
        .where(~loops, ""),
        choice=np.select([loops, *(kind.str.match(pattern) for pattern in _TRACKS)], range(len(_TRACKS) + 1), -1),
        archived=rows["status"] == "archived",
        pooled=-rows["replicates"].str.count(","),
    )
    rows = report.drop(
        rows,
        ((rows["choice"] < 0) | (rows["track"] == "Control")).to_numpy(),
        "that are no track or loop list",
    )
    merit, slot = ["archived", "choice", "pooled", "experiment", "format"], ["cell_line", "role", "track"]
    rows = rows.sort_values([*slot, *merit, "accession"], ignore_index=True)
    worse = (rows[merit] != rows.groupby(slot)[merit].transform("first")).any(axis=1)
    worse |= rows.duplicated([*slot, *merit, "output", "replicates"])
    return report.drop(rows, worse.to_numpy(), "where a better file exists"), str(assembly), report
