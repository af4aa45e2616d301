"""Do a file's alleles agree with the genome?"""

from enum import IntEnum

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...genome.dna import LETTERS, UNKNOWN, Genome, decode, encode

# On another assembly, half of all SNPs have neither allele of the genome. On the right one hardly any has.
_WRONG_ASSEMBLY_SHARE = 1 / 3
_LEAST_EVIDENCE = 20  # checked variants; fewer could be a few slips of the pen


class Agreement(IntEnum):
    """Of a variant's reference allele with the genome. It is `UNCHECKED` where either has no known base."""

    UNCHECKED = 0
    MATCHES = 1
    SWAPPED = 2
    DIFFERS = 3


def _agreement(genome: Genome, chrom: str, position: int, ref: str, alt: str) -> Agreement:
    bases, stated = genome.fetch(chrom, position, position + len(ref)), encode(ref)
    known = (bases != UNKNOWN) & (stated != UNKNOWN)
    if not known.any():
        return Agreement.UNCHECKED
    if (bases == stated)[known].all():
        return Agreement.MATCHES
    # A deletion's ALT is only the base before it, which agrees whatever follows.
    is_swapped = len(alt) >= len(ref) and decode(genome.fetch(chrom, position, position + len(alt))) == alt.upper()
    return Agreement.SWAPPED if is_swapped else Agreement.DIFFERS


def _codes(letters: pd.Series) -> Array:
    return encode("".join(letters.tolist()))


def checked_alleles(variants: pd.DataFrame, genome: Genome | None) -> pd.DataFrame:
    """The variants, numbered from 0, with an `agreement`. The genome decides which of `either` base is the `ref`."""
    agreement = np.full(len(variants), Agreement.UNCHECKED)
    variants = variants.reset_index(drop=True)
    if genome is None:
        return variants.assign(agreement=agreement)
    usable = (variants["unusable"] == "") & variants["chrom"].isin(genome.chromosomes)
    unordered = variants["either"] != ""
    one_base = usable & (unordered | (variants["ref"].str.len() == 1) & (variants["alt"].str.len() == 1))
    snps, unordered = variants[one_base], unordered[one_base]
    base = genome.windows(snps["chrom"], snps["position"], 1)[:, 0]
    ref, alt = (
        _codes(snps[name].where(~unordered, snps["either"].str[place])) for place, name in enumerate(("ref", "alt"))
    )
    turned = unordered.to_numpy() & (alt == base)
    ref, alt = np.where(turned, alt, ref), np.where(turned, ref, alt)
    agreement[snps.index] = np.select(
        [(base == UNKNOWN) | (ref == UNKNOWN), ref == base, alt == base],
        [Agreement.UNCHECKED, Agreement.MATCHES, Agreement.SWAPPED],
        Agreement.DIFFERS,
    )
    for name, codes in (("ref", ref), ("alt", alt)):
        ordered = unordered.to_numpy() & (base != UNKNOWN)
        variants.loc[snps.index[ordered], name] = np.array(list(LETTERS))[codes[ordered]]
    for row in variants[usable & ~one_base & variants["ref"].str.fullmatch("[A-Za-z]+")].itertuples():
        agreement[row.Index] = _agreement(genome, row.chrom, row.position, row.ref, row.alt)
    return variants.assign(agreement=agreement)


def refuse_another_assembly(agreement: pd.Series, assembly: Assembly) -> None:
    """There the few alleles that agree do so by chance, and every number would be of another place."""
    checked, differing = (agreement != Agreement.UNCHECKED).sum(), (agreement == Agreement.DIFFERS).sum()
    if assembly.checked and checked >= _LEAST_EVIDENCE and differing >= _WRONG_ASSEMBLY_SHARE * checked:
        raise InputError(
            f"These variants are probably on another assembly than {assembly.name}: in {differing:,} of the "
            f"{checked:,} that could be checked, neither allele matches the reference genome. Give positions on "
            f"{assembly.name}, with the alleles of its forward strand. If the assembly is right, set "
            "check_assembly = false under [settings]."
        )
