"""What the genome-wide model predicts once a site or a region is changed. These are never measurements."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.task import Getter
from ...errors import InputError
from ...genome.arrays import Array, expand_ranges
from ...genome.intervals import merged
from ...genome.locus import Locus
from ...pairs.candidates import all_pairs
from ...study.study import Study
from ..prediction.features import REACH, PairFeatures
from ..prediction.tasks import Prediction
from .edited_sites import SiteEditor, Stretch, edited_stretch, joined
from .edits import Edit

MAX_VIEW = 10_000_000
_SITES_A_BATCH = 5000  # about fifty trials: enough to make a call's overhead small, and few enough for the CPU's cache
_PAIR_COLUMNS = ["left", "right", "before", "after", "change"]


class Trial(NamedTuple):
    """Edits that are made together, and where to look at their effect."""

    edits: Sequence[Edit]
    locus: Locus


class _Scores(NamedTuple):
    """Pairs by their trial and by their two rows among the chromosome's unedited sites, the lower row first."""

    trial: Array
    left: Array
    right: Array
    score: Array


class WhatIf:
    """One cell line's sites under one model. `earlier` says whether an earlier method made either."""

    def __init__(self, study: Study, prediction: Prediction, get: Getter | None = None) -> None:
        """`get` gives a task's result; by default it is computed if missing."""
        get = get or study.run
        self.study, self._model = study, prediction.model
        self._trained, landscape = get(prediction.model), get(prediction.landscape)
        self.sites, self.earlier = landscape.sites, self._trained.earlier or landscape.earlier
        architectural = [track for track in prediction.model.tracks if study.group(track) == "architectural"]
        self._editor = SiteEditor(self.sites, architectural)
        span = study.settings.max_span
        self._halo = span + max(span, REACH)  # all that a pair in view can feel

    def _stretch(self, positions: Array, trial: Trial) -> Stretch:
        edits = [edit for edit in trial.edits if edit.chrom == trial.locus.chrom]
        start = min([trial.locus.start, *(edit.start for edit in edits)])
        end = max([trial.locus.end, *(edit.end for edit in edits)])
        return edited_stretch(positions, start - self._halo, end + self._halo, edits)

    def _scores(
        self, chromosome: pd.DataFrame, stretches: dict[int, Stretch], in_view: Callable[[Array, Array, Array], Array]
    ) -> _Scores:
        """Scores the trials' stretches at once, as one chromosome on which they lie too far apart to feel each other.

        `in_view` chooses among pairs, given their trials and their two positions in the reference.
        """
        apart, offset = [], 0
        for stretch in stretches.values():
            apart.append(stretch._replace(positions=stretch.positions + offset))
            offset += stretch.positions.max(initial=0) + self._halo
        whole, settings = joined(apart), self.study.settings
        trial_of_site = np.repeat(list(stretches), [len(stretch.rows) for stretch in apart])
        sites = self._editor.sites(chromosome, whole)
        pairs = all_pairs(sites, self.study.assembly, settings.min_span, settings.max_span)
        ends = pairs["left_site"].to_numpy(np.intp), pairs["right_site"].to_numpy(np.intp)
        first, second = (whole.rows[end] for end in ends)
        trial, left, right = trial_of_site[ends[0]], np.minimum(first, second), np.maximum(first, second)
        positions = chromosome["position"].to_numpy()
        shown = np.flatnonzero(in_view(trial, positions[left], positions[right]) & (left != right))
        scores = np.zeros(0)
        if len(shown):
            scorer = self._model.scorer(self.study, self._trained, chromosome["chrom"].iloc[0])
            scores = scorer.score(PairFeatures(sites, *ends, self._model.tracks), shown)
        return _Scores(trial[shown], left[shown], right[shown], scores)

    def _unedited(self, chromosome: pd.DataFrame, chrom: str, starts: Array, ends: Array) -> _Scores:
        """The pairs that touch any of these views, in order, each scored once."""
        starts, ends = merged(starts, ends)
        stretch = self._stretch(chromosome["position"].to_numpy(), Trial([], Locus(chrom, starts[0], ends[-1])))

        def in_any_view(_: Array, left: Array, right: Array) -> Array:
            return np.asarray(starts.searchsorted(right, "right") > ends.searchsorted(left, "right"))

        return self._scores(chromosome, {0: stretch}, in_any_view)

    def _batches(self, positions: Array, trials: Sequence[Trial]) -> Iterator[dict[int, Stretch]]:
        batch, sites = {}, 0
        for number, trial in enumerate(trials):
            batch[number] = self._stretch(positions, trial)
            sites += len(batch[number].rows)
            if sites >= _SITES_A_BATCH or number == len(trials) - 1:
                yield batch
                batch, sites = {}, 0

    def _on_chromosome(self, chrom: str, trials: Sequence[Trial]) -> Iterator[pd.DataFrame]:
        chromosome = self.sites[self.sites["chrom"] == chrom]
        positions = chromosome["position"].to_numpy()
        starts, ends = np.array([(trial.locus.start, trial.locus.end) for trial in trials]).T
        unedited = self._unedited(chromosome, chrom, starts, ends)
        lefts, rights = positions[unedited.left], positions[unedited.right]
        firsts, stops = lefts.searchsorted(starts - self.study.settings.max_span), lefts.searchsorted(ends)

        def in_view(trial: Array, left: Array, right: Array) -> Array:
            return np.asarray((right >= starts[trial]) & (left < ends[trial]))

        for batch in self._batches(positions, trials):
            numbers = np.array(list(batch))
            place, pair = expand_ranges(firsts[numbers], stops[numbers])
            shown = in_view(numbers[place], lefts[pair], rights[pair])
            before = _Scores(numbers[place[shown]], *(values[pair[shown]] for values in unedited[1:]))
            yield _side_by_side(before, self._scores(chromosome, batch, in_view), positions)

    def compare_each(self, trials: Sequence[Trial]) -> Iterator[pd.DataFrame]:
        """What `compare` gives for each trial, far sooner, with the columns chrom and trial (its place in `trials`).

        The rows come in several tables, so that they need not all fit in memory. No trial is split between two.
        """
        numbers_on: dict[str, list[int]] = {}
        for number, trial in enumerate(trials):
            if trial.locus.width > MAX_VIEW:
                raise InputError(f"Edits are shown in views of up to {MAX_VIEW // 10**6} Mb. Zoom in.")
            numbers_on.setdefault(trial.locus.chrom, []).append(number)
        for chrom, numbers in numbers_on.items():
            for pairs in self._on_chromosome(chrom, [trials[number] for number in numbers]):
                yield pairs.assign(chrom=chrom, trial=np.array(numbers)[pairs["trial"].to_numpy()])

    def compare(self, edits: Sequence[Edit], locus: Locus) -> pd.DataFrame:
        """The pairs that touch the locus: left, right, before, after and change, in the reference's coordinates.

        A pair that is gone scores 0. After a duplication, a pair scores as the best of the pairs that its two sites'
        copies form. The pair of a site with its own copy has no place in the reference, and is left out.
        """
        (pairs,) = self.compare_each([Trial(edits, locus)])
        return pairs[_PAIR_COLUMNS]


def _side_by_side(before: _Scores, after: _Scores, positions: Array) -> pd.DataFrame:
    sites = len(positions)
    keys = [(scores.trial * sites + scores.left) * sites + scores.right for scores in (before, after)]
    distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
    old, new = np.zeros((2, len(distinct)))
    old[rows[: len(before.score)]] = before.score
    np.maximum.at(new, rows[len(before.score) :], after.score.astype(float))
    trial, left, right = distinct // sites**2, distinct // sites % sites, distinct % sites
    ends = {"trial": trial, "left": positions[left], "right": positions[right]}
    return pd.DataFrame(ends | {"before": old, "after": new, "change": new - old})
