"""Assemblies by name or from a chrom.sizes file."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly, without_version
from .table import matches
from .text import has_number, read_table

_FOLDER = Path(__file__).parents[2] / "data" / "assemblies"
_SYNONYMS = {
    "hg19": ("GRCh37",),
    "hg38": ("GRCh38",),
    "hs1": ("CHM13", "CHM13v2", "CHM13v2.0", "T2T-CHM13", "T2T-CHM13v2.0"),
    "mm10": ("GRCm38",),
    "mm39": ("GRCm39",),
    "dm6": ("BDGP6",),
    "danRer11": ("GRCz11",),
}
# From any name or synonym, in lower case, to the assembly's own name, which may hold capitals.
NAMED = {each.lower(): name for name, synonyms in _SYNONYMS.items() for each in (name, *synonyms)}
NAMED_IN_WORDS = ", ".join(_SYNONYMS)


def _with_accessions(assembly: Assembly) -> Assembly:
    known = pd.read_csv(_FOLDER / "accessions.tsv", sep="\t")
    own = known[known["assembly"] == assembly.name]
    related = known[known["species"] == own["species"].iloc[0]]
    return replace(
        assembly,
        accessions=frozenset(own["accession"]),
        species_accessions=dict(zip(map(without_version, related["accession"]), related["chrom"], strict=True)),
    )


def read_assembly(name_or_path: str | Path) -> Assembly:
    """One of `NAMED`, in any case, or the assembly in a chrom.sizes file."""
    named = NAMED.get(str(name_or_path).lower())
    path = _FOLDER / f"{named}.chrom.sizes" if named else Path(name_or_path)
    if not path.is_file():
        raise InputError(f"Unknown assembly {path.name!r}. Give {NAMED_IN_WORDS} or a chrom.sizes file.")
    table = read_table(path, has_number)
    table.require(1)
    names, lengths = table.text(0), table.positions(table.text(1), "the length")
    table.reject(pd.Series(names.to_pylist()).duplicated().to_numpy(), "{} is listed twice.", names)
    table.reject(matches(names, "(?i)^(total|sum)$"), "{} is no chromosome. Delete this row.", names)
    table.reject(lengths == 0, "the length of {} is 0.", names)
    assembly = Assembly(path.name.split(".")[0], dict(zip(names.to_pylist(), lengths.tolist(), strict=True)))
    return _with_accessions(assembly) if named else assembly
