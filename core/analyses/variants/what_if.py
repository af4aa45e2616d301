"""What the genome-wide model predicts once a site or a region is changed. These are never measurements."""

import copy
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.task import Getter
from ...errors import InputError
from ...genome.locus import Locus
from ...study.study import Study
from ..prediction.tasks import Prediction
from .edited_sites import SiteEditor
from .edits import Edit
from .trials import Chromosome, Trial

MAX_VIEW = 10_000_000
_SITES_A_BATCH = 12_000  # some 150 trials: enough to make a call's overhead small, and few enough to share out
_PAIR_COLUMNS = ["left", "right", "before", "after", "change"]


class _Batch(NamedTuple):
    chromosome: Chromosome
    numbers: list[int]  # of its trials


def _check_view(locus: Locus) -> None:
    if locus.width > MAX_VIEW:
        raise InputError(f"Edits are shown in views of up to {MAX_VIEW // 10**6} Mb. Zoom in.")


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

    def _chromosome(self, study: Study, chrom: str) -> Chromosome:
        scorer = self._model.scorer(study, self._trained, chrom)
        return Chromosome(study, self.sites[self.sites["chrom"] == chrom], self._editor, scorer, self._model.tracks)

    def compare(self, edits: Sequence[Edit], locus: Locus) -> pd.DataFrame:
        """The pairs that touch the locus: left, right, before, after and change, in the reference's coordinates.

        A pair that is gone scores 0. After a duplication, a pair scores as the best of the pairs that its two sites'
        copies form. The pair of a site with its own copy has no place in the reference, and is left out.
        """
        _check_view(locus)
        return self._chromosome(self.study, locus.chrom).compare([Trial(edits, locus)])[_PAIR_COLUMNS]

    def _batches(self, trials: Sequence[Trial]) -> Iterator[_Batch]:
        """Neighbours go together, since they share their scores before any edit."""
        on_one_core = copy.copy(self.study)
        on_one_core.threads = 1  # batches side by side use the cores better than the trees' own threads
        order = sorted(range(len(trials)), key=lambda number: (trials[number].locus.chrom, trials[number].locus.start))
        for chrom, numbers in groupby(order, lambda number: trials[number].locus.chrom):
            chromosome, sites = self._chromosome(on_one_core, chrom), 0
            batch: list[int] = []
            for number in numbers:
                if sites >= _SITES_A_BATCH:
                    yield _Batch(chromosome, batch)
                    batch, sites = [], 0
                batch.append(number)
                sites += chromosome.sites_involved(trials[number])
            yield _Batch(chromosome, batch)

    def compare_each(self, trials: Sequence[Trial]) -> Iterator[pd.DataFrame]:
        """What `compare` gives for each trial, far sooner, with the columns chrom and trial (its place in `trials`).

        The rows come in several tables, so that they need not all fit in memory. No trial is split between two.
        """
        for trial in trials:
            _check_view(trial.locus)

        def compared(batch: _Batch) -> pd.DataFrame:
            own = [trials[number] for number in batch.numbers]
            pairs = batch.chromosome.compare(own)
            return pairs.assign(chrom=own[0].locus.chrom, trial=np.array(batch.numbers)[pairs["trial"]])

        with ThreadPoolExecutor(self.study.threads) as pool:
            yield from pool.map(compared, self._batches(trials))
