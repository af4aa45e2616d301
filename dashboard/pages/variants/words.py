"""Variants and their statuses in words."""

from typing import Any

from ....core.analyses.variants.consequences import Status
from ....core.analyses.variants.what_if import MAX_VIEW
from ....core.genome.locus import Locus
from ....core.io.alleles import Kind
from ....core.io.variants import Unusable
from ...wording import length

_MOST_BASES = 12  # of an allele, in a table or a title
MEANINGS: dict[str, str] = {
    Status.MODELLED: "It changes a site's motif, or removes, turns, copies or moves sites.",
    Status.WORST_CASE: "The site is taken as lost, for want of the alleles or of the genome's sequence there.",
    Status.SAME_MOTIF: "It lies at a site but leaves the best motif match as it is, so no loop is predicted to change.",
    Status.MISMATCH: "The genome has neither allele there. Is it on another assembly or strand?",
    Status.SWAPPED: "The genome has the alternative allele there. Exchange the two alleles.",
    Status.NOT_MODELLED: "LoopScope does not model this kind of change, or an insertion of unknown length.",
    Status.TOO_LARGE: f"With its surroundings it spans more than {length(MAX_VIEW)}.",
    Status.NO_SITE: "It lies at no site and moves none far, so no loop is predicted to change.",
    Unusable.REFERENCE_BLOCK: "The row says that no variant was found there.",
    Unusable.NO_ALLELE: "The row has no alternative allele.",
    Unusable.FILTERED: "The row's FILTER is not PASS.",
    Unusable.NO_POSITION: "The row has no position.",
    Unusable.UNKNOWN_CHROMOSOME: "The assembly has no such chromosome.",
    Unusable.PAST_THE_END: "The position lies beyond the end of its chromosome.",
}


def _shortened(allele: str) -> str:
    return allele if len(allele) <= _MOST_BASES else f"{allele[:_MOST_BASES]}…"


def _described(variant: Any) -> str:
    """Alleles have their place as a VCF has it."""
    if variant.kind in (Kind.SUBSTITUTION, Kind.INDEL) and variant.ref:
        return f"{variant.chrom}:{variant.position + 1:,} {_shortened(variant.ref)}>{_shortened(variant.alt)}"
    place = f"{variant.chrom}:{variant.end:,}"
    if variant.end - variant.start > 1:
        place = str(Locus(variant.chrom, variant.start, variant.end))
    return f"the {'change' if variant.kind == Kind.UNKNOWN else variant.kind} at {place}"


def variant_words(variant: Any) -> str:
    """As in a sentence: rs1 (chr20:328,545 C>A), or without a name: the inversion at chr8:101-900."""
    return _described(variant) if variant.name in ("", ".") else f"{variant.name} ({_described(variant)})"
