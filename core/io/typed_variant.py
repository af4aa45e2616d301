"""One variant as people type or paste it."""

import re
import tempfile
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..genome.assembly import Assembly
from ..genome.locus import parse_region
from .alleles import structural_kind
from .files import write_text
from .variants import read_variants

_EXAMPLES = "chr20:328,545 C>A or chr8:128,700,001-128,800,000 inversion"
_MAX_LETTERS = 2000
_PLACE = r"(?P<chrom>[^\s:]+?)[\s:_-]+(?:g\.)?(?P<position>\d[\d,]{0,12})"
# As in a VCF, which has a name before the alleles, and as gnomAD, GTEx and HGVS write a change of bases.
_SPELLED = re.compile(
    rf"{_PLACE}(?:\s+(?P<name>\S*[^\sACGTN>/]\S*)\s)?[\s:_-]*(?P<ref>[ACGTN]+)[\s:_>/→-]+(?P<alt>[ACGTN,]+|<[\w:]+>)"
    r"(?:_b\d+)?(?P<rest>\s.*)?",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"(?P<region>.*\d\w*?)[\s:]*<?(?P<label>[A-Za-z]{3,}(?::\w+)?)>?")


def _vcf_row(*cells: object) -> str:
    return "#CHROM\tPOS\tID\tREF\tALT\tINFO\n" + "\t".join(map(str, cells))


def _as_file(text: str, assembly: Assembly) -> str:
    """A file that holds this variant alone."""
    spelled, labelled = _SPELLED.fullmatch(text), _LABELLED.fullmatch(text)
    if spelled and "," in spelled["alt"]:
        raise InputError(f"This has several alternative alleles ({spelled['alt'][:40]}). Give one at a time.")
    if spelled:
        info = next((word for word in (spelled["rest"] or "").split() if "=" in word), ".")
        place = parse_region(f"{spelled['chrom']}:{spelled['position']}", assembly)
        alleles = spelled["ref"].upper(), spelled["alt"].upper()
        return _vcf_row(place.chrom, place.end, spelled["name"] or ".", *alleles, info)
    if labelled and structural_kind(labelled["label"]):
        place = parse_region(labelled["region"], assembly)
        return _vcf_row(place.chrom, place.start, ".", "N", f"<{labelled['label']}>", f"END={place.end}")
    if re.fullmatch(r"[^\s:]+:[\d,]+", text):
        place = parse_region(text, assembly)
        return f"{place.chrom}\t{place.start}\t{place.end}"
    if re.fullmatch(r"(?i)rs\d+", text):
        raise InputError(f"LoopScope cannot look {text} up. Type its position and alleles, as in {_EXAMPLES}.")
    raise InputError(f"{text[:60]!r} is not a variant such as {_EXAMPLES}.")


def read_typed_variant(text: str, assembly: Assembly) -> pd.DataFrame:
    """The row that `read_variants` gives for it. Positions count from 1."""
    content = _as_file(text.strip()[:_MAX_LETTERS], assembly)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "The variant"
        write_text(path, f"{content}\n")
        return read_variants(path, assembly)[0]
