"""Assemblies by name or from a chrom.sizes file."""

from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from .table import matches
from .text import has_number, read_table

_FOLDER = Path(__file__).parents[2] / "data" / "assemblies"
NAMED = {"hg19": "hg19", "grch37": "hg19", "hg38": "hg38", "grch38": "hg38", "mm10": "mm10", "grcm38": "mm10"}


def read_assembly(name_or_path: str | Path) -> Assembly:
    """One of `NAMED`, in any case, or the assembly in a chrom.sizes file."""
    named = NAMED.get(str(name_or_path).lower())
    path = _FOLDER / f"{named}.chrom.sizes" if named else Path(name_or_path)
    if not path.is_file():
        raise InputError(f"Unknown assembly {path.name!r}. Give hg19, hg38, mm10 or a chrom.sizes file.")
    table = read_table(path, has_number)
    table.require(1)
    names, lengths = table.text(0), table.positions(table.text(1), "the length")
    table.reject(pd.Series(names.to_pylist()).duplicated().to_numpy(), "{} is listed twice.", names)
    table.reject(matches(names, "(?i)^(total|sum)$"), "{} is no chromosome. Delete this row.", names)
    table.reject(lengths == 0, "the length of {} is 0.", names)
    return Assembly(path.name.split(".")[0], dict(zip(names.to_pylist(), lengths.tolist(), strict=True)))
