"""The what-if edits that stand for each variant, and a status that says how far they can be trusted."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from ...features.motifs import matrix_of
from ...genome.arrays import Array
from ...genome.intervals import overlapping
from ...genome.locus import Locus
from ...io.alleles import MAX_SHORT_BASES, Kind
from ...pairs.sites import SITE_SPACING, site_axis
from ...study.inputs.genome import genome_of
from ...study.study import Study
from ..prediction.landscape import MOTIF_REACH
from .edits import Edit
from .reference import Agreement, checked_alleles, refuse_another_assembly
from .site_outcomes import Outcome, allele_outcomes, breakpoint_outcomes
from .what_if import MAX_VIEW


class Status(StrEnum):
    """What became of a variant. A row that gives none has an `Unusable` as its status."""

    MODELLED = "modelled"
    WORST_CASE = "worst case"
    SAME_MOTIF = "motif unchanged"
    MISMATCH = "reference mismatch"
    SWAPPED = "reference mismatch (alleles swapped)"
    NOT_MODELLED = "not modelled"
    TOO_LARGE = "too large"
    NO_SITE = "no site near"


_ACTIONS = {Kind.DELETION: "cut", Kind.INVERSION: "invert", Kind.DUPLICATION: "duplicate", Kind.INSERTION: "insert"}
_OTHER_KINDS = [Kind.TRANSLOCATION, Kind.BREAKEND, Kind.COPY_NUMBER, Kind.COMPLEX]
_MARGINS_A_SPAN = 10  # pairs within a tenth of max_span of the edits are summed
_LEAST_SHIFT = SITE_SPACING  # loop assays would not notice sites that move by less


def view_of(edits: Sequence[Edit], max_span: int) -> Locus:
    """The pairs that touch it count towards the effect of these edits."""
    margin = max_span // _MARGINS_A_SPAN
    start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
    return Locus(edits[0].chrom, start - margin, end + margin)


def site_hits(study: Study, sites: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """A row for each variant and site within 200 bp of it: the variant's row and index, and the site's `summit`."""
    axis = site_axis(sites, study.assembly)
    starts, ends = (study.assembly.linear(variants["chrom"], variants[column]) for column in ("start", "end"))
    variant, site = overlapping(starts, ends, axis - MOTIF_REACH, axis + MOTIF_REACH + 1)
    order = np.lexsort((site, variant))
    return variants.iloc[variant[order]].assign(summit=sites["position"].to_numpy()[site[order]])


def _is_structural(variants: pd.DataFrame) -> pd.Series:
    is_long = variants["end"] - variants["start"] > MAX_SHORT_BASES
    return variants["kind"].isin(list(_ACTIONS)) | (variants["kind"] == Kind.UNKNOWN) & is_long


def _status_without_edits(variants: pd.DataFrame, max_span: int) -> pd.Series:
    """Empty for the variants that are to be modelled."""
    kind, width = variants["kind"], variants["end"] - variants["start"]
    shift = width.where(kind.isin([Kind.DELETION, Kind.DUPLICATION]), variants["inserted"])
    widest = MAX_VIEW - 2 * (max_span // _MARGINS_A_SPAN + MOTIF_REACH + 1)
    reasons = {
        Status.MISMATCH: variants["agreement"] == Agreement.DIFFERS,
        Status.SWAPPED: variants["agreement"] == Agreement.SWAPPED,
        Status.NOT_MODELLED: kind.isin(_OTHER_KINDS) | (kind == Kind.INSERTION) & (variants["inserted"] == 0),
        Status.NO_SITE: (variants["sites_hit"] == 0) & (shift < _LEAST_SHIFT),
        Status.TOO_LARGE: _is_structural(variants) & (width > widest),
    }
    status = pd.Series(np.select(list(reasons.values()), [reason.value for reason in reasons], ""), variants.index)
    return status.where(variants["unusable"] == "", variants["unusable"]).astype("str")


def _rearrangement(variant: Any) -> Edit:
    if variant.kind == Kind.INSERTION:
        return Edit("insert", variant.chrom, variant.start, variant.start + 1, bases=variant.inserted)
    return Edit(_ACTIONS.get(variant.kind, "cut"), variant.chrom, variant.start, variant.end)


def _status_by_edits(variants: pd.DataFrame, outcomes: list[Outcome], edited: list[int]) -> Array:
    assumed = variants.index.isin([outcome.row for outcome in outcomes if outcome.assumed])
    cases = [assumed | (variants["kind"] == Kind.UNKNOWN), variants.index.isin(edited)]
    return np.select(cases, [Status.WORST_CASE.value, Status.MODELLED.value], Status.SAME_MOTIF.value)


def _binding_changes(status: pd.Series, outcomes: list[Outcome]) -> Array:
    """Of a variant that changes two sites' motifs, the larger change."""
    changes = np.where(status == Status.SAME_MOTIF, 0.0, np.nan)
    measured = [outcome for outcome in outcomes if not np.isnan(outcome.binding_change)]
    for outcome in sorted(measured, key=lambda outcome: abs(outcome.binding_change)):
        changes[outcome.row] = outcome.binding_change
    return changes


def consequences(
    study: Study, sites: pd.DataFrame, variants: pd.DataFrame
) -> tuple[pd.DataFrame, dict[int, tuple[Edit, ...]]]:
    """The variants with `sites_hit`, `status` and `binding_change`, and by row the edits of those that have any."""
    genome = genome_of(study)
    variants = checked_alleles(variants, genome)
    refuse_another_assembly(variants["agreement"], study.assembly)
    hits = site_hits(study, sites, variants[variants["unusable"] == ""])
    variants["sites_hit"] = np.bincount(hits.index, minlength=len(variants))
    status = _status_without_edits(variants, study.settings.max_span)
    hits = hits[status[hits.index].to_numpy() == ""]
    structural, matrix = _is_structural(hits).to_numpy(), matrix_of(study)
    outcomes = [
        *allele_outcomes(hits[~structural], genome, matrix),
        *breakpoint_outcomes(hits[structural], genome, matrix),
    ]
    edits: dict[int, tuple[Edit, ...]] = {}
    for outcome in outcomes:
        edits[outcome.row] = (*edits.get(outcome.row, ()), outcome.edit)
    for variant in variants[(status == "") & _is_structural(variants)].itertuples():
        edits[variant.Index] = (*edits.get(variant.Index, ()), _rearrangement(variant))
    status = status.where(status != "", _status_by_edits(variants, outcomes, list(edits)))
    return variants.assign(status=status, binding_change=_binding_changes(status, outcomes)), edits
