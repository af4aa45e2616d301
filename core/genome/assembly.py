"""Chromosome names and lengths."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .arrays import Array

MAX_LENGTH = 2**32 - 1  # the largest coordinate of a bigWig
_STRIDE = 2**34  # leaves room to pad any interval without reaching the next chromosome


def _plain(name: str) -> str:
    plain = name.strip().lower().removeprefix("chr").removesuffix(".0")  # pandas writes 8.0 in a column with gaps
    return "m" if plain == "mt" else plain


def without_version(accession: str) -> str:
    """NC_000008 for NC_000008.11."""
    return accession.strip().upper().partition(".")[0]


def is_mitochondrial(name: str) -> bool:
    """Releases of one assembly differ in this chromosome's length, so it is no evidence of a mismatch."""
    return _plain(name) == "m"


@dataclass(frozen=True)
class Assembly:
    """A genome's chromosomes with their lengths, in the order that tables are sorted in."""

    name: str
    sizes: Mapping[str, int]
    checked: bool = True  # False where the study overrides the assembly checks
    accessions: frozenset[str] = frozenset()  # NCBI's names for these very sequences, such as NC_000008.10
    # The chromosome of each unversioned accession, in this assembly or in another of the same species.
    species_accessions: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def chromosomes(self) -> list[str]:
        """Their names."""
        return list(self.sizes)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_plain(name): name for name in self.sizes}

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.sizes)}

    def match(self, name: str) -> str | None:
        """The assembly's own spelling: `1` and NCBI's accession for it are `chr1`, and `MT` is `chrM`."""
        if name in self.sizes:
            return name
        if self._is_foreign(name):
            return None
        return self._spellings.get(_plain(name)) or self.species_accessions.get(without_version(name))

    def _is_foreign(self, name: str) -> bool:
        """Whether it is the accession of one of our chromosomes in another assembly."""
        unversioned = without_version(name)
        chrom = self.species_accessions.get(unversioned)
        if chrom is None or is_mitochondrial(chrom) or not self.checked:
            return False
        if "." in name:
            return name.strip().upper() not in self.accessions
        return unversioned not in map(without_version, self.accessions)

    def _refuse_foreign(self, names: Iterable[str], source: str) -> None:
        for name in names:
            if self._is_foreign(name):
                chrom = self.species_accessions[without_version(name)]
                raise self.mismatch(source, f"its {name} is {chrom} of another assembly")

    def codes(self, names: Any, source: str = "A file") -> Array:
        """Each name's place in `chromosomes`, or -1. Another assembly's accession is an error that names `source`."""
        inverse, distinct = pd.factorize(pd.Series(names))
        self._refuse_foreign(distinct, source)
        places = [self._index.get(self.match(name) or "", -1) for name in distinct]
        return np.asarray(np.array(places, dtype=np.int64)[inverse])

    def linear(self, names: Any, positions: Any) -> Array:
        """Positions on one axis that holds all chromosomes far apart."""
        return np.asarray(self.codes(names) * _STRIDE + np.asarray(positions, dtype=np.int64))

    def spellings_in(self, path: Path, lengths: Mapping[str, int]) -> dict[str, str]:
        """Our names to those of a file that carries its own chromosome lengths, which must be ours."""
        self._refuse_foreign(lengths, path.name)
        spellings = {}
        for theirs in lengths:
            if ours := self.match(theirs):
                spellings[ours] = theirs
        if not spellings:
            raise InputError(
                f"{path.name}: none of its chromosomes ({', '.join(list(lengths)[:3])}) is in {self.name}. "
                "Check the assembly."
            )
        for ours, theirs in spellings.items():
            if self.checked and lengths[theirs] != self.sizes[ours] and not is_mitochondrial(ours):
                raise self.mismatch(path.name, f"its {theirs} has {lengths[theirs]:,} bp, not {self.sizes[ours]:,}")
        return spellings

    def mismatch(self, what: str, evidence: str) -> InputError:
        """The error for a file that seems to be on another assembly."""
        return InputError(
            f"{what} does not fit assembly {self.name}: {evidence}. Use a file made on {self.name}. "
            'Loops can be lifted over: give { file = "…", liftover = "….over.chain.gz" } in the study, or '
            "--liftover. If the assembly is right, set check_assembly = false under [settings]."
        )
