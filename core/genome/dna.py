"""DNA as arrays of codes: 0 to 3 for A, C, G and T, and `UNKNOWN` for anything else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .arrays import Array

LETTERS = "ACGTN"
UNKNOWN = 4

_CODES = bytes("ACGT".index(letter) if letter in "ACGT" else UNKNOWN for letter in (chr(b).upper() for b in range(256)))
_LETTER_BYTES = np.frombuffer(LETTERS.encode(), np.uint8)
_COMPLEMENTS = np.array([3, 2, 1, 0, UNKNOWN], np.uint8)


def encode(text: str) -> Array:
    """One code for each letter. Lower case, which marks repeats, counts as upper case."""
    return np.frombuffer(bytearray(text, "ascii", "replace").translate(_CODES), np.uint8)


def decode(codes: Array) -> str:
    """The letters, in upper case, with N for `UNKNOWN`."""
    return _LETTER_BYTES[codes].tobytes().decode()


def reverse_complement(codes: Array) -> Array:
    """The other strand, read along the last axis."""
    return np.asarray(_COMPLEMENTS[codes[..., ::-1]])


@dataclass(frozen=True)
class Genome:
    """The bases of some chromosomes, under the assembly's names. All else is `UNKNOWN`."""

    sizes: Mapping[str, int]
    letters: Callable[[str, int, int], str]  # asked only for stretches of a base or more inside a chromosome

    @classmethod
    def from_text(cls, sequences: Mapping[str, str]) -> Self:
        """A genome held in memory."""
        sizes = {chrom: len(sequence) for chrom, sequence in sequences.items()}
        return cls(sizes, lambda chrom, start, end: sequences[chrom][start:end])

    @property
    def chromosomes(self) -> list[str]:
        """Those that have sequence."""
        return list(self.sizes)

    def _padded(self, chrom: str, start: int, end: int) -> str:
        first, last = max(start, 0), min(end, self.sizes.get(chrom, 0))
        if first >= last:
            return "N" * (end - start)
        return "N" * (first - start) + self.letters(chrom, first, last) + "N" * (end - last)

    def fetch(self, chrom: str, start: int, end: int) -> Array:
        """The codes of a stretch that counts from 0 and leaves out its end. It may reach past the chromosome."""
        return encode(self._padded(chrom, int(start), int(end)))

    def windows(self, chroms: Any, starts: Any, width: int) -> Array:
        """The codes of stretches of one width, shaped (stretches, width)."""
        places = list(zip(np.asarray(chroms).tolist(), np.asarray(starts, np.int64).tolist(), strict=True))
        width = int(width)
        letters = "".join([self._padded(chrom, start, start + width) for chrom, start in places])
        return encode(letters).reshape(len(places), width)
