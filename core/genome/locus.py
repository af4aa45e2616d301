"""Places in the genome as people type and read them: 1-based on screen, half-open inside."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from .assembly import Assembly

MIN_WIDTH = 40
GENE_VIEW = 1_500_000  # room for loops of the usual lengths on both sides
_POSITION_VIEW = 10_000  # on each side of a single position
_MAX_LETTERS = 500
_ANCHORED_SHARE = 0.7  # of an opening view that holds left anchors; the rest is for their loops
_NUMBER = r"(\d[\d,]*(?:\.\d+)?)\s*([kKmM]?)(?:[bB][pP]?)?"
_RANGE = re.compile(rf"([^\s:]+)\s*:\s*{_NUMBER}(?:\s*(?:-|–|\.\.)\s*{_NUMBER})?")
_BED = re.compile(r"(\S+)\s+(\d[\d,]*)\s+(\d[\d,]*)(?:\s+\1\s+\d+\s+(\d+))?(?:\s.*)?")
_UNITS = {"": 1, "k": 10**3, "m": 10**6}


@dataclass(frozen=True)
class Locus:
    """A half-open interval of one chromosome. As text it is 1-based."""

    chrom: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.chrom}:{self.start + 1:,}-{self.end:,}"

    @property
    def width(self) -> int:
        """In bases."""
        return self.end - self.start

    def touched_by(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The pairs whose span overlaps the locus."""
        return pairs[(pairs["chrom"] == self.chrom) & (pairs["right"] >= self.start) & (pairs["left"] < self.end)]

    def fitted(self, assembly: Assembly) -> "Locus":
        """Moved onto the chromosome, keeping its width where it can."""
        size = assembly.sizes[self.chrom]
        width = min(max(self.width, MIN_WIDTH), size)
        widened_by = max(width - self.width, 0)
        start = min(max(self.start - widened_by // 2, 0), size - width)
        return Locus(self.chrom, start, start + width)


def around(chrom: str, start: int, end: int, at_least: int = 0) -> Locus:
    """The interval with its own length on either side."""
    half = max(3 * (end - start), at_least) // 2
    return Locus(chrom, max((start + end) // 2 - half, 0), (start + end) // 2 + half)


def _bases(number: str, unit: str) -> int:
    return round(min(float(number.replace(",", "")) * _UNITS[unit.lower()], 2**40))


def _typed_range(match: re.Match[str]) -> tuple[int, int]:
    first, first_unit, last, last_unit = match.group(2, 3, 4, 5)
    end = _bases(last, last_unit) if last else None
    if not first_unit and end and _bases(first, last_unit) <= end:  # as in 127-129M
        first_unit = last_unit
    start = _bases(first, first_unit) if first_unit else _bases(first, "") - 1  # only exact positions count from 1
    return start, start + 1 if end is None else end


def _as_typed(text: str, assembly: Assembly) -> Locus | None:
    """The coordinates in the text, if it has any. They may overhang the chromosome."""
    typed, bed = _RANGE.fullmatch(text), _BED.fullmatch(text)
    if typed:
        name, (start, end) = typed[1], _typed_range(typed)
    elif bed:
        name, start, end = bed[1], _bases(bed[2], ""), _bases(bed[4] or bed[3], "")
    else:
        return None
    chrom = assembly.match(name)
    if chrom is None:
        raise InputError(f"{assembly.name} has no chromosome {name[:40]!r}.")
    if end <= start or start >= assembly.sizes[chrom]:
        raise InputError(f"A locus must run forward and start on {chrom}, which has {assembly.sizes[chrom]:,} bases.")
    return Locus(chrom, start, end)


def _named(text: str, assembly: Assembly, genes: pd.DataFrame | None) -> Locus:
    chrom = assembly.match(text)
    if chrom:
        return Locus(chrom, 0, assembly.sizes[chrom])
    found = None if genes is None or not text else genes[genes["name"].str.upper() == text.upper()]
    if found is None or found.empty:
        raise InputError(
            f"{text[:60]!r} is neither a gene of this study nor a locus like chr8:127,000,000-129,000,000."
        )
    longest = found.iloc[(found["end"] - found["start"]).argmax()]
    return around(longest["chrom"], int(longest["start"]), int(longest["end"]), GENE_VIEW).fitted(assembly)


def parse_locus(text: str, assembly: Assembly, genes: pd.DataFrame | None = None) -> Locus:
    """A view of a range, a position, a BED or BEDPE line, a chromosome, or a gene's name in any case."""
    text = text.strip()[:_MAX_LETTERS]
    locus, typed = _as_typed(text, assembly), _RANGE.fullmatch(text)
    if locus is None:
        return _named(text, assembly, genes)
    if typed and not typed[4]:
        locus = Locus(locus.chrom, locus.start - _POSITION_VIEW, locus.end + _POSITION_VIEW)
    return locus.fitted(assembly)


def parse_region(text: str, assembly: Assembly) -> Locus:
    """Exactly the bases of a range, a position or a BED line. Unlike a view, it is never widened or moved."""
    text = text.strip()[:_MAX_LETTERS]
    region = _as_typed(text, assembly)
    if region is None or region.end <= 0:
        raise InputError(f"{text[:60]!r} is not a region like chr8:128,700,000-128,800,000.")
    return Locus(region.chrom, max(region.start, 0), min(region.end, assembly.sizes[region.chrom]))


def suggest_genes(genes: pd.DataFrame, typed: str, count: int = 12) -> list[str]:
    """The shortest names that begin with what was typed."""
    names = genes["name"][genes["name"].str.upper().str.startswith(typed.strip().upper())].unique()
    return sorted(names, key=lambda name: (len(name), name))[:count]


def rich_locus(loops: pd.DataFrame, assembly: Assembly, width: int = GENE_VIEW) -> Locus:
    """The stretch that holds the most left anchors, with room for its loops."""
    if loops.empty:
        return Locus(assembly.chromosomes[0], 0, width).fitted(assembly)
    left = assembly.linear(loops["chrom"], loops["left"])
    first = loops.iloc[(np.searchsorted(left, left + int(_ANCHORED_SHARE * width)) - np.arange(len(left))).argmax()]
    start = int(first["left"]) - width // 10
    return Locus(first["chrom"], start, start + width).fitted(assembly)
