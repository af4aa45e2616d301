"""What a variant does to a site at it. A hit is a variant's row, under the variant's index, with a site's `summit`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...features.motifs import LEAST_BITS, MotifMatrix, best_matches, has_sequence, scan_window
from ...genome.dna import Genome
from ...io.alleles import Kind
from .binding import Allele, AlleleEffect, allele_effects, predicted_binding
from .edits import Edit, Motif

_NO_MOTIF = Motif(0.0, True)
_SAME_BITS = 1e-9  # scores that differ by less are one sum in two orders


class Outcome(NamedTuple):
    """The edit of one site by the variant in this `row`. The site's loss is `assumed` where nothing better is known."""

    row: int
    edit: Edit
    assumed: bool = False
    binding_change: float = np.nan


def _worst_case(hit: Any) -> Outcome:
    return Outcome(hit.Index, Edit("delete", hit.chrom, hit.summit, hit.summit + 1), assumed=True)


def _rebound(hit: Any, binding_change: float, motif: Motif) -> Outcome:
    """The numbers are rounded, so that the edit's text is short and still gives the same result."""
    factor, motif = float(f"{2**binding_change:.4g}"), motif._replace(bits=round(motif.bits, 2))
    return Outcome(
        hit.Index, Edit("scale", hit.chrom, hit.summit, hit.summit + 1, factor, motif), False, binding_change
    )


def allele_of(variant: Any, summit: int) -> Allele:
    """A row of `read_variants` as `allele_effect` takes it. A dash is no base."""
    if variant.ref == "-":
        return Allele(variant.chrom, variant.position + 1, "", variant.alt.strip("-"), summit)
    return Allele(variant.chrom, variant.position, variant.ref, variant.alt.strip("-"), summit)


def _motif(bits: float, strand: int) -> Motif:
    return Motif(bits, strand > 0) if bits >= LEAST_BITS else _NO_MOTIF


def _by_motif(hit: Any, effect: AlleleEffect) -> Outcome | None:
    if np.isnan(effect.binding_change):
        return _worst_case(hit)
    before, after = _motif(effect.ref_score, effect.ref_strand), _motif(effect.alt_score, effect.alt_strand)
    if before.forward == after.forward and abs(after.bits - before.bits) < _SAME_BITS:
        return None
    return _rebound(hit, effect.binding_change, after)


def allele_outcomes(hits: pd.DataFrame, genome: Genome | None, matrix: MotifMatrix) -> Iterator[Outcome]:
    """For SNPs and indels. One that leaves a site's best match as it was has no outcome."""
    spelled = hits["kind"].isin([Kind.SUBSTITUTION, Kind.INDEL]) & (hits["ref"] != "") & (genome is not None)
    yield from map(_worst_case, hits[~spelled].itertuples())
    if genome is not None:
        rows = list(hits[spelled].itertuples())
        effects = allele_effects(genome, matrix, [allele_of(hit, hit.summit) for hit in rows])
        yield from filter(None, map(_by_motif, rows, effects))


def _holds_summit(hit: Any) -> bool:
    return bool(hit.start <= hit.summit < hit.end)


def _by_breakpoints(hit: Any, bits: float, start: int, end: int) -> Outcome | None:
    """`bits`, `start` and `end` are those of the site's motif."""
    joins = [hit.start + 1] if hit.kind == Kind.INSERTION else [hit.start, hit.end]
    holds_motif = hit.kind != Kind.INSERTION and hit.start <= start and end <= hit.end
    if any(start < join < end for join in joins) or (holds_motif and hit.kind == Kind.DELETION):
        return _rebound(hit, float(np.log2(predicted_binding(0) / predicted_binding(bits))), _NO_MOTIF)
    if hit.kind == Kind.INVERSION and holds_motif != _holds_summit(hit):  # the site turns with its motif
        return Outcome(hit.Index, Edit("flip", hit.chrom, hit.summit, hit.summit + 1))
    return None


def breakpoint_outcomes(hits: pd.DataFrame, genome: Genome | None, matrix: MotifMatrix) -> Iterator[Outcome]:
    """For rearrangements: the sites that they break, as opposed to those that they remove, turn or copy whole."""
    inside = (hits["start"] <= hits["summit"]) & (hits["summit"] < hits["end"])
    removed = hits["kind"].isin([Kind.DELETION, Kind.UNKNOWN]) & inside
    hits = hits[~removed & (hits["kind"] != Kind.DUPLICATION)]  # one copy of a duplication's edge stays whole
    starts, width = scan_window(hits["summit"].to_numpy(), matrix)
    windows = (genome or Genome.from_text({})).windows(hits["chrom"], starts, width)
    matches = best_matches(windows, matrix)
    motifs = zip(has_sequence(windows), matches.score.tolist(), (starts + matches.offset).tolist(), strict=True)
    for hit, (known, bits, start) in zip(hits.itertuples(), motifs, strict=True):
        if not known or hit.kind == Kind.UNKNOWN:
            if hit.kind != Kind.INVERSION:
                yield _worst_case(hit)
        elif bits >= LEAST_BITS:
            yield from filter(None, [_by_breakpoints(hit, bits, start, start + len(matrix))])
