"""Places in the genome as people type and read them: 1-based on screen, half-open inside."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from .assembly import Assembly

MIN_WIDTH = 40
GENE_VIEW = 1_500_000
_NUMBER = r"(\d[\d,]*(?:\.\d+)?)\s*([kKmM]?)(?:[bB][pP]?)?"
_RANGE = re.compile(rf"([^\s:]+)\s*:\s*{_NUMBER}(?:\s*(?:-|–|\.\.)\s*{_NUMBER})?")
_BED = re.compile(r"(\S+)\s+(\d[\d,]*)\s+(\d[\d,]*)(?:\s+\1\s+\d+\s+(\d+))?(?:\s.*)?")
_UNITS = {"": 1, "k": 10**3, "m": 10**6}


@dataclass(frozen=True)
class Locus:
    chrom: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.chrom}:{self.start + 1:,}-{self.end:,}"

    @property
    def width(self) -> int:
        return self.end - self.start

    def touched_by(self, pairs: pd.DataFrame) -> pd.DataFrame:
        return pairs[(pairs["chrom"] == self.chrom) & (pairs["right"] >= self.start) & (pairs["left"] < self.end)]

    def fitted(self, assembly: Assembly) -> "Locus":
        """Moved onto the chromosome, keeping its width where it can."""
        size = assembly.sizes[self.chrom]
        width = min(max(self.width, MIN_WIDTH), size)
        start = min(max(self.start - (width - self.width) // 2 * (width > self.width), 0), size - width)
        return Locus(self.chrom, start, start + width)


def around(chrom: str, start: int, end: int, at_least: int = 0) -> Locus:
    """The interval with its own length on either side."""
    half = max(3 * (end - start), at_least) // 2
    return Locus(chrom, max((start + end) // 2 - half, 0), (start + end) // 2 + half)


def _bases(number: str, unit: str) -> int:
    return round(min(float(number.replace(",", "")) * _UNITS[unit.lower()], 2**40))


def parse_locus(text: str, assembly: Assembly, genes: pd.DataFrame | None = None) -> Locus:
    """A range, a position, a BED or BEDPE line, a chromosome, or a gene's name in any case."""
    text = text.strip()[:500]
    if match := _RANGE.fullmatch(text):
        name, last = match[1], _bases(*match.group(4, 5)) if match[4] else None
        unit = match[3] or (match[5] if last and _bases(match[2], match[5]) <= last else "")  # as in 127-129M
        start = _bases(match[2], unit) - (not unit)
        start, end = (start, last) if last is not None else (start - 10_000, start + 10_001)
    elif match := _BED.fullmatch(text):
        name, start, end = match[1], _bases(match[2], ""), _bases(match[4] or match[3], "")
    elif chrom := assembly.match(text):
        return Locus(chrom, 0, assembly.sizes[chrom])
    elif genes is not None and text and len(found := genes[genes["name"].str.upper() == text.upper()]):
        gene = found.iloc[(found["end"] - found["start"]).argmax()]
        return around(gene["chrom"], int(gene["start"]), int(gene["end"]), GENE_VIEW).fitted(assembly)
    else:
        raise InputError(
            f"{text[:60]!r} is neither a gene of this study nor a locus like chr8:127,000,000-129,000,000."
        )
    if (chrom := assembly.match(name)) is None:
        raise InputError(f"{assembly.name} has no chromosome {name[:40]!r}.")
    if end <= start or start >= assembly.sizes[chrom]:
        raise InputError(f"A locus must run forward and start on {chrom}, which has {assembly.sizes[chrom]:,} bases.")
    return Locus(chrom, start, end).fitted(assembly)


def suggest_genes(genes: pd.DataFrame, typed: str, count: int = 12) -> list[str]:
    names = genes["name"][genes["name"].str.upper().str.startswith(typed.strip().upper())].unique()
    return sorted(names, key=lambda name: (len(name), name))[:count]


def rich_locus(loops: pd.DataFrame, assembly: Assembly, width: int = GENE_VIEW) -> Locus:
    """The stretch that holds the most left anchors, with room for its loops."""
    if loops.empty:
        return Locus(assembly.chromosomes[0], 0, width).fitted(assembly)
    left = assembly.linear(loops["chrom"], loops["left"])
    first = loops.iloc[(np.searchsorted(left, left + int(0.7 * width)) - np.arange(len(left))).argmax()]
    start = int(first["left"]) - width // 10
    return Locus(first["chrom"], start, start + width).fitted(assembly)
