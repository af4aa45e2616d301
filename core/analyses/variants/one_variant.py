"""A close look at one row of a ranking, and a variant to look at where the user has given none."""

from typing import Any

import numpy as np
import pandas as pd

from ...features.motifs import MotifMatrix, best_matches, scan_window
from ...genome.dna import LETTERS, Genome
from ...io.alleles import Kind
from ..prediction.landscape import MOTIF_REACH
from .binding import AlleleEffect, allele_effects
from .consequences import view_of
from .edits import Edit
from .genes import visible_changes
from .site_outcomes import allele_of
from .what_if import WhatIf

_LOOPS_TRIED = 2000  # for an illustration; a genome may cover only a few chromosomes
_CLEAR_MOTIF_BITS = 10


def edits_of(variant: Any) -> list[Edit]:
    """The what-if edits of a ranking's row."""
    return [Edit.parse(text) for text in variant.edit.split(",") if text]


def changed_pairs(what_if: WhatIf, edits: list[Edit]) -> pd.DataFrame:
    """Of the pairs that a ranking sums, those that change visibly, the largest change first."""
    view = view_of(edits, what_if.study.settings.max_span)
    pairs = visible_changes(what_if.compare(edits, view)).assign(chrom=view.chrom)
    return pairs.sort_values("change", key=abs, ascending=False, ignore_index=True)


def motif_effect(variant: Any, sites: pd.DataFrame, genome: Genome, matrix: MotifMatrix) -> AlleleEffect | None:
    """What a SNP or an indel does to the site whose binding it changes most. None if that cannot be told."""
    if variant.kind not in (Kind.SUBSTITUTION, Kind.INDEL) or not variant.ref:
        return None
    near = sites["position"].between(variant.start - MOTIF_REACH, variant.end - 1 + MOTIF_REACH)
    summits = sites["position"][near & (sites["chrom"] == variant.chrom)].tolist()
    effects = allele_effects(genome, matrix, [allele_of(variant, summit) for summit in summits])
    known = [effect for effect in effects if not np.isnan(effect.binding_change)]
    return max(known, key=lambda effect: abs(effect.binding_change), default=None)


def _most_damaging(chrom: str, start: int, strand: int, genome: Genome, matrix: MotifMatrix) -> str:
    """The change of one base that lowers the score of the match at `start` most."""
    bases = genome.fetch(chrom, start, start + len(matrix))
    log_odds = matrix.log_odds if strand > 0 else matrix.log_odds[::-1, ::-1]
    place = int((log_odds[np.arange(len(bases)), bases] - log_odds.min(axis=1)).argmax())
    return f"{chrom}:{start + place + 1:,} {LETTERS[bases[place]]}>{LETTERS[log_odds[place].argmin()]}"


def illustration(pairs: pd.DataFrame, scores: pd.Series, genome: Genome | None, matrix: MotifMatrix) -> str | None:
    """As `read_typed_variant` reads it: the worst change of one base at the left anchor of a top-scoring pair.

    Where no such pair has sequence and a clear motif, it is an unknown change at the best one's anchor.
    """
    best = pairs.iloc[np.argsort(-scores.to_numpy(), kind="stable")[:_LOOPS_TRIED]]
    if best.empty:
        return None
    chroms, summits = best["chrom"].astype(str).to_numpy(), best["left"].to_numpy()
    if genome is not None:
        starts, width = scan_window(summits, matrix)
        matches = best_matches(genome.windows(chroms, starts, width), matrix)
        clear = np.flatnonzero(matches.score >= _CLEAR_MOTIF_BITS)
        if len(clear):
            row = clear[0]
            return _most_damaging(
                chroms[row], int(starts[row] + matches.offset[row]), matches.strand[row], genome, matrix
            )
    return f"{chroms[0]}:{summits[0] + 1:,}"
