"""Variants ranked by what the loss of the sites that they hit would do to the loops."""

from functools import cache

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.intervals import overlapping
from ...genome.locus import Locus
from ...io.alleles import MAX_SHORT_BASES, Kind
from ...pairs.sites import site_axis
from ..prediction.landscape import MOTIF_REACH
from .edits import Edit
from .what_if import MAX_VIEW, WhatIf

MAX_VARIANT_HITS = 5000
NOT_MODELLED = "not modelled"
# These can be taken as a loss. Any other kind moves or adds sequence, and its sites may well stay bound.
_LOSSES = (Kind.SUBSTITUTION, Kind.INDEL, Kind.DELETION, Kind.UNKNOWN)
_MARGINS_A_SPAN = 10  # pairs within a tenth of max_span of the edit are summed
_COLUMNS = ["name", "chrom", "start", "end", "sites_hit", "edit", "predicted_change", "lost", "gained"]


def _sites_hit(what_if: WhatIf, variants: pd.DataFrame) -> pd.DataFrame:
    """The variants that hit a site, with the `first_site` and `last_site` that they hit and `sites_hit`."""
    assembly = what_if.study.assembly
    axis = site_axis(what_if.sites, assembly)
    starts, ends = (assembly.linear(variants["chrom"], variants[column]) for column in ("start", "end"))
    variant, site = overlapping(starts, ends, axis - MOTIF_REACH, axis + MOTIF_REACH + 1)
    positions = pd.Series(what_if.sites["position"].to_numpy()[site]).groupby(variant)
    hits = positions.agg(first_site="min", last_site="max", sites_hit="size")
    return variants.reset_index(drop=True).join(hits, how="inner")


def rank_variants(what_if: WhatIf, variants: pd.DataFrame) -> pd.DataFrame:
    """The variants within 200 bp of a site, by the summed change of loop scores if that site is lost.

    No sequence is modelled, so for a short variant this is the worst case. Inversions, duplications and other
    rearrangements come last, with no effect and with `not modelled: KIND` as their edit.
    """
    hits = _sites_hit(what_if, variants)
    if len(hits) > MAX_VARIANT_HITS:
        raise InputError(
            f"{len(hits):,} variants hit a site; the limit is {MAX_VARIANT_HITS:,}. Filter or split the file."
        )

    @cache
    def effect(edit: Edit) -> tuple[float, float, float]:
        margin = what_if.study.settings.max_span // _MARGINS_A_SPAN
        view = Locus(edit.chrom, edit.start - margin, edit.end + margin)
        if view.width > MAX_VIEW:
            return np.nan, np.nan, np.nan
        change = what_if.compare([edit], view)["change"]
        return change.abs().sum(), (-change.clip(upper=0)).sum(), change.clip(lower=0).sum()

    rows = []
    for hit in hits.itertuples():
        variant = (hit.name, hit.chrom, hit.start, hit.end, hit.sites_hit)
        if hit.kind not in _LOSSES:
            rows.append((*variant, f"{NOT_MODELLED}: {hit.kind}", np.nan, np.nan, np.nan))
            continue
        edit = Edit("delete", hit.chrom, hit.first_site, hit.last_site + 1)
        if hit.end - hit.start > MAX_SHORT_BASES:
            edit = Edit("cut", hit.chrom, min(hit.start, edit.start), max(hit.end, edit.end))
        rows.append((*variant, str(edit), *effect(edit)))
    return pd.DataFrame(rows, columns=_COLUMNS).sort_values("predicted_change", ascending=False, ignore_index=True)
