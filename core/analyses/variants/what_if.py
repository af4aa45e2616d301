"""What the genome-wide model predicts once a site or a region is changed. These are never measurements."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...engine.task import Getter
from ...errors import InputError
from ...genome.intervals import merged
from ...genome.locus import Locus
from ...pairs.candidates import all_pairs
from ...study.study import Study
from ..prediction.features import REACH, PairFeatures
from ..prediction.tasks import Prediction
from .edits import Edit, edited

MAX_VIEW = 10_000_000


class WhatIf:
    """One cell line's sites under one model. `earlier` says whether an earlier method made either."""

    def __init__(self, study: Study, prediction: Prediction, get: Getter | None = None) -> None:
        """`get` gives a task's result; by default it is computed if missing."""
        get = get or study.run
        self.study, self._model = study, prediction.model
        self._trained, landscape = get(prediction.model), get(prediction.landscape)
        self.sites, self.earlier = landscape.sites, self._trained.earlier or landscape.earlier
        architectural = [track for track in prediction.model.tracks if study.group(track) == "architectural"]
        self._binding = [f"{kind}:{track}" for track in architectural for kind in ("at", "around")]

    def _scores(self, sites: pd.DataFrame, locus: Locus) -> pd.DataFrame:
        settings = self.study.settings
        pairs = all_pairs(sites, self.study.assembly, settings.min_span, settings.max_span)
        ends = pairs["left_site"].to_numpy(), pairs["right_site"].to_numpy()
        left, right = (sites["origin"].to_numpy()[end] for end in ends)
        shown = np.flatnonzero((right >= locus.start) & (left < locus.end))
        scores = np.zeros(0)
        if len(shown):
            scorer = self._model.scorer(self.study, self._trained, locus.chrom)
            scores = scorer.score(PairFeatures(sites, *ends, self._model.tracks), shown)
        return pd.DataFrame({"left": left[shown], "right": right[shown], "score": scores})

    def compare(self, edits: Sequence[Edit], locus: Locus) -> pd.DataFrame:
        """The pairs that touch the locus: left, right, before, after and change. A pair that is gone scores 0."""
        if locus.width > MAX_VIEW:
            raise InputError(f"Edits are shown in views of up to {MAX_VIEW // 10**6} Mb. Zoom in.")
        edits = [edit for edit in edits if edit.chrom == locus.chrom]
        deleted = np.array([(edit.start, edit.end) for edit in edits if edit.action == "cut"], dtype=int)
        cut_starts, cut_ends = merged(*deleted.reshape(-1, 2).T)
        bases_cut = np.r_[0, np.cumsum(cut_ends - cut_starts)]
        span = self.study.settings.max_span
        halo = span + max(span, REACH) + int(bases_cut[-1])  # all that a pair in view can feel
        near = self.sites[self.sites["position"].between(locus.start - halo, locus.end + halo)]
        near = near[near["chrom"] == locus.chrom]
        before = after = near.assign(origin=near["position"])
        for edit in edits:
            after = edited(after, edit, self.sites, self._binding)
        after = after.assign(position=after["origin"] - bases_cut[np.searchsorted(cut_ends, after["origin"], "right")])
        scores = self._scores(before, locus).rename(columns={"score": "before"})
        scores = scores.merge(self._scores(after, locus).rename(columns={"score": "after"}), "outer").fillna(0)
        return scores.assign(change=scores["after"] - scores["before"])
