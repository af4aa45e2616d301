"""One convolutional network for all of a cell line's peak tracks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part
from ...engine.task import Task
from ...errors import InputError
from ...genome.arrays import Array
from ...learning.cross_validation import cross_validate
from ...learning.dataset import Dataset
from ...learning.deep.binding import UNLABELLED, BindingNetwork
from ...learning.splits import FOLDS
from ...study.study import Study
from .fold_networks import FoldNetworks, network_entries
from .table import scoring_methods, summary_rows
from .windows import GENOMIC, READ_WIDTH, WIDTH, BindingWindows, holdout_of, peak_tracks, sequence_splits, too_few

NETWORK = "cnn"
FEATURES = "bases"
_HISTONES = "histone"  # the group of tracks whose broad peaks have no motif at their summit
_FACTOR_WEIGHT = 4  # any other track's windows are seen this many times as often
_TORCH_BYTES = 500e6


class NetworkScores(FoldNetworks):
    """Held-out scores, with chrom, position and fold, and the network of each fold."""

    tracks = Part[list[str]]()  # the network's outputs, in order; none if nothing could be trained

    def network(self, fold: int) -> BindingNetwork:
        """The network that was trained without this fold."""
        return BindingNetwork().load(self.state(fold))

    def output(self, track: str) -> int:
        """The track's column in the network's predictions."""
        if track not in self.tracks:
            raise InputError(f"The network does not predict {track}. It has: {', '.join(self.tracks) or 'no track'}.")
        return self.tracks.index(track)


class _Inputs(NamedTuple):
    cell: str  # the tables carry the names
    tracks: list[tuple[str, bool, BindingWindows]]  # name, whether it is a histone mark, and rows
    seed: int


@dataclass(frozen=True)
class BindingNet(Task[Study, NetworkScores]):
    """Each track's output learns from, and is scored on, the same windows as that track's other models."""

    cell: str
    negatives: str = GENOMIC

    def windows(self, track: str) -> BindingWindows:
        """The rows of one track."""
        return BindingWindows(self.cell, track, self.negatives)

    def describe(self) -> str:
        return f"{self.cell}: the binding network, {self.negatives} negatives"

    def inputs(self, study: Study) -> _Inputs:
        tracks = [(name, study.group(name) == _HISTONES, self.windows(name)) for name in peak_tracks(study, self.cell)]
        return _Inputs(self.cell, tracks, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**scoring_methods(), **BindingNetwork.methods(), "network": dict(BindingNetwork.defaults)}

    def _most_windows(self, study: Study) -> int:
        return 2 * study.settings.max_windows * len(peak_tracks(study, self.cell))

    def cost(self, study: Study) -> float:
        return FOLDS * BindingNetwork().seconds(self._most_windows(study))

    def memory(self, study: Study) -> float:
        return _TORCH_BYTES + 3 * WIDTH * self._most_windows(study)

    def compute(self, study: Study) -> Entries:
        tracks: list[str] = []
        row_tables, bases, lacks = [], [], []
        for track, is_histone, task in self.inputs(study).tracks:
            windows = study.run(task)
            lack = too_few(windows.rows, sequence_splits(windows.rows, study))
            if lack:
                lacks.append(f"{self.cell} {track} is not in the network: {lack}.")
                continue
            weight = 1 if is_histone else _FACTOR_WEIGHT
            row_tables.append(windows.rows.assign(target=track, output=len(tracks), weight=weight))
            bases.append(windows.bases)
            tracks.append(track)
        yield NetworkScores.tracks(tracks)
        if lacks:
            yield NetworkScores.skipped(" ".join(lacks))
        if tracks:
            yield from self._trained(study, pd.concat(row_tables, ignore_index=True), np.concatenate(bases))
        else:
            yield from self._scored(pd.DataFrame(columns=["chrom", "position", "label", "group", "target", "score"]))

    def _scored(self, rows: pd.DataFrame) -> Entries:
        scores = rows.assign(negatives=self.negatives, model=NETWORK, features=FEATURES)
        return [NetworkScores.scores(scores), NetworkScores.summary(summary_rows(self.cell, scores))]

    def _trained(self, study: Study, rows: pd.DataFrame, bases: Array) -> Entries:
        outputs, weights = rows.pop("output").to_numpy(), rows.pop("weight").to_numpy()
        targets = np.full((len(rows), outputs.max() + 1), UNLABELLED, dtype=np.int8)
        targets[np.arange(len(rows)), outputs] = rows["label"]
        estimator = BindingNetwork({"width": READ_WIDTH}, study.settings.seed, study.threads)
        fitted = cross_validate(Dataset(bases, targets, weights), estimator, sequence_splits(rows, study))
        own_output = fitted.predictions[np.arange(len(fitted.rows)), outputs[fitted.rows]]
        yield from self._scored(rows.iloc[fitted.rows].assign(fold=fitted.fold_numbers, score=own_output))
        yield from network_entries({fold.split.fold: fold.model.save() for fold in fitted.folds}, holdout_of(study))
