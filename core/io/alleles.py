"""What an allele, as VCF writes it, does and to which bases."""

import re
from enum import StrEnum
from typing import NamedTuple

from ..errors import InputError

MAX_SHORT_BASES = 50  # by convention, a longer change is a structural variant


class Kind(StrEnum):
    """A variant's kind. An `INDEL` is short, and a `DELETION` or an `INSERTION` is structural."""

    SUBSTITUTION = "substitution"
    INDEL = "indel"
    DELETION = "deletion"
    INSERTION = "insertion"
    DUPLICATION = "duplication"
    INVERSION = "inversion"
    TRANSLOCATION = "translocation"
    BREAKEND = "breakend"
    COPY_NUMBER = "copy-number change"
    COMPLEX = "complex change"
    UNKNOWN = "unknown"


class Change(NamedTuple):
    """The bases that a variant changes, counted from 0, or the one base beside which it adds or joins sequence."""

    start: int
    end: int
    kind: Kind


_STRUCTURAL_TYPES = {
    "del|deletion|loss|cn0": Kind.DELETION,
    "ins|insertion|alu|line1|sva|mei": Kind.INSERTION,
    "dup|duplication|gain": Kind.DUPLICATION,
    "inv|inversion": Kind.INVERSION,
    "tra|ctx|translocation": Kind.TRANSLOCATION,
    "bnd": Kind.BREAKEND,
    r"cnv|cn\d+": Kind.COPY_NUMBER,
    "cpx|complex": Kind.COMPLEX,
}
_POINTS = (Kind.INSERTION, Kind.TRANSLOCATION, Kind.BREAKEND)  # their END may lie on another chromosome
_BASES = re.compile(r"[A-Za-z]+|-")
_BREAKEND = re.compile(r".*[\[\]].*|\.[A-Za-z]+|[A-Za-z]+\.")


def structural_kind(label: str) -> Kind | None:
    """The kind that a label such as `DEL`, `<DUP:TANDEM>` or `inversion` stands for."""
    word = label.strip("<>").partition(":")[0].lower()
    return next((kind for words, kind in _STRUCTURAL_TYPES.items() if re.fullmatch(words, word)), None)


def _stated(info: str, key: str) -> str:
    found = re.search(rf"(?:^|;){key}=([^;]*)", info)
    return found[1] if found else ""


def _stated_end(position: int, info: str, allele: int) -> int | None:
    lengths, end = _stated(info, "SVLEN").split(","), _stated(info, "END")
    length = lengths[min(allele, len(lengths) - 1)].removeprefix("-")
    has_length, has_end = (re.fullmatch("[0-9]{1,10}", text) for text in (length, end))
    # One END cannot serve several alleles of different lengths.
    if has_length and (len(lengths) > 1 or not has_end):
        return position + int(length)
    return int(end) if has_end else None


def inserted_bases(ref: str, alt: str, info: str, allele: int) -> int:
    """The length of an insertion, or 0 where neither its bases nor SVLEN give it."""
    if _BASES.fullmatch(alt):
        return len(alt.strip("-")) - len(ref.strip("-"))
    lengths = _stated(info, "SVLEN").split(",")
    length = lengths[min(allele, len(lengths) - 1)]
    return int(length) if re.fullmatch("[0-9]{1,10}", length) else 0


def _structural(position: int, kind: Kind, end: int | None) -> Change:
    if kind in _POINTS or (kind == Kind.COMPLEX and end is None):
        return Change(position - 1, position, kind)
    if end is None:
        raise InputError(f"the {kind} states neither END nor SVLEN.")
    if end < position:
        raise InputError(f"the {kind} has its END before its POS.")
    return Change(min(position, end - 1), end, kind)  # POS is the base before it, which stays


def _shared_start(first: str, second: str) -> int:
    shorter = min(len(first), len(second))
    return next((place for place in range(shorter) if first[place] != second[place]), shorter)


def spelled_change(position: int, ref: str, alt: str) -> Change:
    """The change between two alleles given as bases, without those that they share. A dash is no base."""
    ref, alt = ref.strip("-").upper(), alt.strip("-").upper()
    leading = _shared_start(ref, alt)
    trailing = _shared_start(ref[leading:][::-1], alt[leading:][::-1])
    removed, added = (len(allele) - leading - trailing for allele in (ref, alt))
    if max(removed, added) <= MAX_SHORT_BASES:
        kind = Kind.SUBSTITUTION if removed == added else Kind.INDEL
    elif min(removed, added) > MAX_SHORT_BASES:
        kind = Kind.COMPLEX
    else:
        kind = Kind.DELETION if removed > added else Kind.INSERTION
    start = position - 1 + leading
    if not removed and leading:
        start -= 1
    return Change(start, start + max(removed, 1), kind)


def change_of(position: int, ref: str, alt: str, info: str, allele: int) -> Change:
    """What the `allele`-th ALT of a row does. `position` counts from 1."""
    stated_kind = structural_kind(_stated(info, "SVTYPE")) if "SVTYPE" in info else None
    if alt.startswith("<"):
        kind = structural_kind(alt) or stated_kind or Kind.COMPLEX
        return _structural(position, kind, _stated_end(position, info, allele))
    if _BREAKEND.fullmatch(alt):
        return _structural(position, Kind.TRANSLOCATION if stated_kind == Kind.TRANSLOCATION else Kind.BREAKEND, None)
    if not _BASES.fullmatch(ref) or not _BASES.fullmatch(alt):
        raise InputError(f"{ref[:20]!r} and {alt[:20]!r} are not two alleles. Are the columns in order?")
    if stated_kind in (Kind.INVERSION, Kind.DUPLICATION):
        return _structural(position, stated_kind, _stated_end(position, info, allele) or position - 1 + len(ref))
    return spelled_change(position, ref, alt)
