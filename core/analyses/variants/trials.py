"""Scores before and after many sets of edits on one chromosome, all computed together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...genome.arrays import Array, expand_ranges
from ...genome.intervals import merged
from ...genome.locus import Locus
from ...pairs.candidates import all_pairs
from ...study.study import Study
from ..prediction.features import REACH, PairFeatures
from ..prediction.model import Scorer
from .edited_sites import SiteEditor, Stretch, edited_stretch, joined
from .edits import Edit


class Trial(NamedTuple):
    """Edits that are made together, and where to look at their effect."""

    edits: Sequence[Edit]
    locus: Locus

    @property
    def own_edits(self) -> list[Edit]:
        """Those on the locus's chromosome."""
        return [edit for edit in self.edits if edit.chrom == self.locus.chrom]


class _Scores(NamedTuple):
    """Pairs by their trial and by their two rows among the chromosome's unedited sites, the lower row first."""

    trial: Array
    left: Array
    right: Array
    score: Array


@dataclass(frozen=True)
class Chromosome:
    """One chromosome's part of a landscape, with the trees that score it."""

    study: Study
    sites: pd.DataFrame
    editor: SiteEditor
    scorer: Scorer
    tracks: Sequence[str]

    @cached_property
    def _positions(self) -> Array:
        return np.asarray(self.sites["position"].to_numpy())

    @cached_property
    def _halo(self) -> int:
        """All that a pair in view can feel."""
        span = self.study.settings.max_span
        return span + max(span, REACH)

    def _bounds(self, trial: Trial) -> tuple[int, int]:
        start = min([trial.locus.start, *(edit.start for edit in trial.own_edits)])
        end = max([trial.locus.end, *(edit.end for edit in trial.own_edits)])
        return start - self._halo, end + self._halo

    def sites_involved(self, trial: Trial) -> int:
        """A measure of the work that it takes."""
        first, stop = self._positions.searchsorted(self._bounds(trial))
        return int(stop - first)

    def _scores(self, stretches: Sequence[Stretch], in_view: Callable[[Array, Array, Array], Array]) -> _Scores:
        """Scores the stretches as one chromosome, on which they lie too far apart to feel each other.

        `in_view` chooses among pairs, given the numbers of their stretches and their two positions in the reference.
        """
        apart, offset = [], 0
        for stretch in stretches:
            apart.append(stretch._replace(positions=stretch.positions + offset))
            offset += stretch.positions.max(initial=0) + self._halo
        whole, settings = joined(apart), self.study.settings
        trial_of_site = np.repeat(np.arange(len(apart)), [len(stretch.rows) for stretch in apart])
        sites = self.editor.sites(self.sites, whole)
        pairs = all_pairs(sites, self.study.assembly, settings.min_span, settings.max_span)
        ends = pairs["left_site"].to_numpy(np.intp), pairs["right_site"].to_numpy(np.intp)
        first, second = (whole.rows[end] for end in ends)
        trial, left, right = trial_of_site[ends[0]], np.minimum(first, second), np.maximum(first, second)
        shown = np.flatnonzero(in_view(trial, self._positions[left], self._positions[right]) & (left != right))
        scores = self.scorer.score(PairFeatures(sites, *ends, self.tracks), shown) if len(shown) else np.zeros(0)
        return _Scores(trial[shown], left[shown], right[shown], scores)

    def _before(self, starts: Array, ends: Array) -> _Scores:
        """The unedited pairs that touch each view. One that touches several is scored once."""
        firsts, lasts = merged(starts, ends)
        stretch = edited_stretch(self._positions, firsts[0] - self._halo, lasts[-1] + self._halo, [])
        once = self._scores(
            [stretch], lambda _, left, right: firsts.searchsorted(right, "right") > lasts.searchsorted(left, "right")
        )
        left, right = self._positions[once.left], self._positions[once.right]
        trial, pair = expand_ranges(left.searchsorted(starts - self.study.settings.max_span), left.searchsorted(ends))
        touching = right[pair] >= starts[trial]
        trial, pair = trial[touching], pair[touching]
        return _Scores(trial, once.left[pair], once.right[pair], once.score[pair])

    def compare(self, trials: Sequence[Trial]) -> pd.DataFrame:
        """The columns of `WhatIf.compare`, and `trial`: the place in `trials`."""
        starts, ends = np.array([(trial.locus.start, trial.locus.end) for trial in trials]).T
        stretches = [edited_stretch(self._positions, *self._bounds(trial), trial.own_edits) for trial in trials]
        after = self._scores(stretches, lambda trial, left, right: (right >= starts[trial]) & (left < ends[trial]))
        return _side_by_side(self._before(starts, ends), after, self._positions)


def _side_by_side(before: _Scores, after: _Scores, positions: Array) -> pd.DataFrame:
    sites = len(positions)
    keys = [(scores.trial * sites + scores.left) * sites + scores.right for scores in (before, after)]
    distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
    old, new = np.zeros((2, len(distinct)))
    old[rows[: len(before.score)]] = before.score
    np.maximum.at(new, rows[len(before.score) :], after.score.astype(float))  # the best of a pair's copies
    trial, left, right = distinct // sites**2, distinct // sites % sites, distinct % sites
    ends = {"trial": trial, "left": positions[left], "right": positions[right]}
    return pd.DataFrame(ends | {"before": old, "after": new, "change": new - old})
