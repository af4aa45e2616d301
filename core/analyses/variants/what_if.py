"""What the genome-wide model predicts once a site or a region is changed. These are never measurements."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.result import Result
from ...errors import InputError
from ...genome.arrays import merged, overlapping
from ...genome.locus import Locus
from ...pairs.candidates import all_pairs
from ...pairs.sites import site_axis
from ...study.study import Study
from ..prediction.features import REACH, PairFeatures
from ..prediction.landscape import MOTIF_REACH
from ..prediction.tasks import Prediction

ACTIONS = {
    "delete": "Delete the site",
    "weaken": "Weaken the site",
    "flip": "Flip its motif",
    "cut": "Delete the region",
}
WEAKENED = 0.25
MAX_VIEW = 10_000_000
MAX_VARIANT_HITS = 5000
_STRUCTURAL = 50  # bases; a longer variant is taken as a deletion of its region


@dataclass(frozen=True)
class Edit:
    """An action on the sites from `start` up to `end`."""

    action: str
    chrom: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.action}@{self.chrom}:{self.start}-{self.end}"

    @classmethod
    def parse(cls, text: str) -> "Edit":
        match = re.fullmatch(rf"({'|'.join(ACTIONS)})@(\S+):(\d{{1,10}})-(\d{{1,10}})", text)
        if not match or int(match[3]) >= int(match[4]):
            raise InputError(f"{text[:60]!r} is not an edit such as delete@chr8:1000-1001.")
        return cls(match[1], match[2], int(match[3]), int(match[4]))


def _edited(sites: pd.DataFrame, edit: Edit, whole: pd.DataFrame, binding: Sequence[str]) -> pd.DataFrame:
    hit = ((sites["origin"] >= edit.start) & (sites["origin"] < edit.end)).to_numpy()
    sites = sites.copy()
    if edit.action == "weaken":
        sites.loc[hit, "weight"] *= WEAKENED
        rank = (whole["weight"].to_numpy() <= sites["weight"].to_numpy()[hit, None]).mean(axis=1)
        for column in ("rank", *binding):
            sites.loc[hit, column] = np.minimum(sites.loc[hit, column], rank)
    elif edit.action == "flip":
        forward, reverse = (["motif_" + way, "nearby_" + way] for way in ("forward", "reverse"))
        sites.loc[hit, forward + reverse] = sites.loc[hit, reverse + forward].to_numpy()
        sites.loc[hit, "lean"] = 1 - sites.loc[hit, "lean"]
    return sites[~hit] if edit.action in ("delete", "cut") else sites


class WhatIf:
    def __init__(self, study: Study, prediction: Prediction, get: Callable[..., Result] | None = None) -> None:
        """`get` gives a task's result; by default it is computed if missing."""
        get = get or study.run
        self._study, self._model = study, prediction.model
        self._trained, self.sites = get(prediction.model), get(prediction.landscape)["sites"]
        architectural = [track for track in prediction.model.tracks if study.group(track) == "architectural"]
        self._binding = [f"{kind}:{track}" for track in architectural for kind in ("at", "around")]

    def _scores(self, sites: pd.DataFrame, locus: Locus) -> pd.DataFrame:
        settings = self._study.settings
        pairs = all_pairs(sites, self._study.assembly, settings.min_span, settings.max_span)
        ends = pairs["left_site"].to_numpy(), pairs["right_site"].to_numpy()
        left, right = (sites["origin"].to_numpy()[end] for end in ends)
        shown = np.flatnonzero((right >= locus.start) & (left < locus.end))
        scores = np.zeros(0)
        if len(shown):
            scorer = self._model.scorer(self._study, self._trained, locus.chrom)
            scores = scorer.score(PairFeatures(sites, *ends, self._model.tracks), shown)
        return pd.DataFrame({"left": left[shown], "right": right[shown], "score": scores})

    def compare(self, edits: Sequence[Edit], locus: Locus) -> pd.DataFrame:
        """The pairs that touch the locus: left, right, before, after and change. A pair that is gone scores 0."""
        if locus.width > MAX_VIEW:
            raise InputError(f"Edits are shown in views of up to {MAX_VIEW // 10**6} Mb. Zoom in.")
        edits = [edit for edit in edits if edit.chrom == locus.chrom]
        span = self._study.settings.max_span
        cuts = merged(*np.array([(e.start, e.end) for e in edits if e.action == "cut"], dtype=int).reshape(-1, 2).T)
        halo = span + max(span, REACH) + int((cuts[1] - cuts[0]).sum())  # all that a pair in view can feel
        near = self.sites["position"].between(locus.start - halo, locus.end + halo) & (
            self.sites["chrom"] == locus.chrom
        )
        before = after = self.sites[near].assign(origin=self.sites["position"][near])
        for edit in edits:
            after = _edited(after, edit, self.sites, self._binding)
        closed = np.r_[0, np.cumsum(cuts[1] - cuts[0])][np.searchsorted(cuts[1], after["origin"], "right")]
        after = after.assign(position=after["origin"] - closed)
        scores = self._scores(before, locus).rename(columns={"score": "before"})
        scores = scores.merge(self._scores(after, locus).rename(columns={"score": "after"}), "outer").fillna(0)
        return scores.assign(change=scores["after"] - scores["before"])

    def rank_variants(self, variants: pd.DataFrame) -> pd.DataFrame:
        """The variants within 200 bp of a site, by the summed change of loop scores if that site is lost.

        No sequence is modelled, so for a short variant this is the worst case.
        """
        assembly = self._study.assembly
        axis, starts = site_axis(self.sites, assembly), assembly.linear(variants["chrom"], variants["start"])
        ends = starts + (variants["end"] - variants["start"]).to_numpy()
        variant, site = overlapping(starts, ends, axis - MOTIF_REACH, axis + MOTIF_REACH + 1)
        hits = pd.Series(self.sites["position"].to_numpy()[site]).groupby(variant).agg(["min", "max", "size"])
        if len(hits) > MAX_VARIANT_HITS:
            raise InputError(
                f"{len(hits):,} variants hit a site; the limit is {MAX_VARIANT_HITS:,}. Filter or split the file."
            )
        rows, effects = [], {}
        for row, (first, last, count) in zip(
            variants.iloc[hits.index].itertuples(), hits.to_numpy().tolist(), strict=True
        ):
            edit = Edit("delete", row.chrom, first, last + 1)
            if row.end - row.start > _STRUCTURAL:
                edit = Edit("cut", row.chrom, min(row.start, first), max(row.end, last + 1))
            if edit not in effects:
                margin = self._study.settings.max_span // 10
                view = Locus(row.chrom, edit.start - margin, edit.end + margin)
                change = self.compare([edit], view)["change"] if view.width <= MAX_VIEW else pd.Series([np.nan])
                effects[edit] = [
                    part.sum(skipna=False) for part in (change.abs(), -change.clip(upper=0), change.clip(lower=0))
                ]
            rows.append((row.name, row.chrom, row.start, row.end, count, str(edit), *effects[edit]))
        columns = ["name", "chrom", "start", "end", "sites_hit", "edit", "predicted_change", "lost", "gained"]
        return pd.DataFrame(rows, columns=columns).sort_values("predicted_change", ascending=False, ignore_index=True)
