"""Loops told from undetected pairs by their anchors: a two-anchor network from scratch, and two baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...engine.task import Task
from ...features.motifs import MotifMatrix, match_scores, matrix_of, scan_window
from ...genome.arrays import Array
from ...learning.algorithms.base import Settings
from ...learning.algorithms.registry import MAIN_ALGORITHM
from ...learning.cross_validation import CrossValidation, Fold, cross_validate
from ...learning.dataset import Dataset
from ...learning.deep.anchors import AnchorNetwork, anchor_values
from ...pairs.sample import DEFAULT_NEGATIVES
from ...study.inputs.annotations import MOTIF_MATRIX
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ..balanced.estimators import estimator_for, settings_for
from ..balanced.fits import fitting_methods, require_known
from .binding import MOTIF
from .fold_networks import FoldNetworks, network_entries
from .loop_pairs import AnchorPairs, LoopPairs
from .negatives import REACH
from .network import NETWORK
from .table import LOOPS, SequenceScores, scoring_methods, summary_rows
from .windows import READ_WIDTH, holdout_of, sequence_splits

SEQUENCE, CHROMATIN, BOTH = "sequence", "chromatin", "both"
INPUTS = (SEQUENCE, CHROMATIN, BOTH)
CONVERGENT = "convergent motifs"
FEWEST_LOOPS = 20  # to train on, in every fold
NETWORK_BYTES = 600e6  # mostly PyTorch itself
NETWORK_SECONDS = 4


def too_few_loops(study: Study, task: LoopPairs) -> str | None:
    """A sentence on why these rows cannot be cross-validated, if they cannot."""
    rows = study.run(task).rows
    labels = rows["label"].to_numpy()
    if min((labels[split.train].sum() for split in sequence_splits(rows, study)), default=0) >= FEWEST_LOOPS:
        return None
    return (
        f"{task.cell} has no loop models with {task.negatives} negatives: {labels.sum():,} loops have sequence and an "
        f"undetected pair, and every fold needs {FEWEST_LOOPS} on other chromosomes to train on."
    )


def skipped_entries(cell: str, why: str) -> Entries:
    """Those of a result that has no model."""
    scores = pd.DataFrame(columns=["chrom", "left", "right", "label", "group", "score"])
    summary = summary_rows(cell, scores)
    return [SequenceScores.scores(scores), SequenceScores.summary(summary), SequenceScores.skipped(why)]


def _scored_entries(pairs: LoopPairs, scores: pd.DataFrame) -> Entries:
    scores = scores.assign(target=LOOPS, negatives=pairs.negatives)
    return [SequenceScores.scores(scores), SequenceScores.summary(summary_rows(pairs.cell, scores))]


def convergence(bases: Array, matrix: MotifMatrix) -> Array:
    """For (pairs, 2, `WIDTH`) codes, the bits of the weaker of the two anchors' best motifs that point inward."""
    start, width = scan_window(np.array(REACH), matrix)
    near = bases[:, :, max(start, 0) : start + width]
    forward_at_left = match_scores(near[:, 0], matrix)[:, :, 0].max(axis=1)
    reverse_at_right = match_scores(near[:, 1], matrix)[:, :, 1].max(axis=1)
    return np.asarray(np.minimum(forward_at_left, reverse_at_right))


class _BaselineInputs(NamedTuple):
    cell: str  # the tables carry the name
    pairs: LoopPairs
    matrix: Annotation | None
    settings: Settings


@dataclass(frozen=True)
class LoopBaselines(Task[Study, SequenceScores]):
    """Convergent motifs, and XGBoost on the chromatin that the network reads. Neither needs PyTorch."""

    cell: str
    negatives: str = DEFAULT_NEGATIVES

    def describe(self) -> str:
        return f"{self.cell}: baselines for loops from sequence, {self.negatives} negatives"

    def inputs(self, study: Study) -> _BaselineInputs:
        pairs = LoopPairs(self.cell, self.negatives)
        return _BaselineInputs(self.cell, pairs, MOTIF_MATRIX.task(study.spec), settings_for(study, MAIN_ALGORITHM))

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**scoring_methods(), **fitting_methods(MAIN_ALGORITHM)}

    def compute(self, study: Study) -> Entries:
        task = self.inputs(study).pairs
        lack = too_few_loops(study, task)
        if lack:
            return skipped_entries(self.cell, lack)
        pairs = study.run(task)
        rows = pairs.rows
        tables = [rows.assign(model=MOTIF, features=CONVERGENT, score=convergence(pairs.bases, matrix_of(study)))]
        if study.tracks(self.cell):
            data = Dataset(pairs.chromatin.reshape(len(rows), -1), rows["label"].to_numpy())
            fitted = cross_validate(data, estimator_for(study, MAIN_ALGORITHM), sequence_splits(rows, study))
            tables.append(rows.assign(model=MAIN_ALGORITHM, features=CHROMATIN, score=fitted.predictions))
        return _scored_entries(task, pd.concat(tables, ignore_index=True))


class LoopScores(FoldNetworks):
    """Held-out scores, with chrom, left, right and fold, and the network of each fold unless it is `skipped`."""

    def network(self, fold: int) -> AnchorNetwork:
        """The network that was trained without this fold."""
        return AnchorNetwork().load(self.state(fold))


def network_dataset(pairs: AnchorPairs, features: str) -> Dataset:
    """The rows as a network with these `INPUTS` reads them."""
    bases = None if features == CHROMATIN else pairs.bases
    chromatin = None if features == SEQUENCE else pairs.chromatin
    return Dataset(anchor_values(bases, chromatin), pairs.rows["label"].to_numpy())


def network_methods() -> dict[str, object]:
    """For the `methods` of a task that trains the two-anchor network."""
    return {**scoring_methods(), **AnchorNetwork.methods(), "network": dict(AnchorNetwork.defaults)}


def fitted_entries(study: Study, pairs: LoopPairs, features: str, folds: Sequence[Fold[AnchorNetwork]]) -> Entries:
    """Those of `LoopScores`, from folds that test every row of these pairs."""
    fitted = CrossValidation(list(folds), 0)
    rows = study.run(pairs).rows.assign(fold=fitted.fold_numbers, score=fitted.predictions)
    yield from _scored_entries(pairs, rows.assign(model=NETWORK, features=features))
    yield from network_entries({fold.split.fold: fold.model.save() for fold in folds}, holdout_of(study))


class _NetworkInputs(NamedTuple):
    cell: str
    pairs: LoopPairs
    features: str
    seed: int


@dataclass(frozen=True)
class LoopNet(Task[Study, LoopScores]):
    """The two-anchor network, trained from scratch on one cell line's loops."""

    cell: str
    negatives: str = DEFAULT_NEGATIVES
    features: str = SEQUENCE

    def __post_init__(self) -> None:
        require_known("features", self.features, INPUTS)

    def describe(self) -> str:
        return f"{self.cell}: the loop network on {self.features}, {self.negatives} negatives"

    def inputs(self, study: Study) -> _NetworkInputs:
        return _NetworkInputs(self.cell, LoopPairs(self.cell, self.negatives), self.features, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        return network_methods()

    def cost(self, study: Study) -> float:
        return NETWORK_SECONDS

    def memory(self, study: Study) -> float:
        return NETWORK_BYTES

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        lack = too_few_loops(study, inputs.pairs)
        if lack:
            return skipped_entries(self.cell, lack)
        pairs = study.run(inputs.pairs)
        estimator = AnchorNetwork({"width": READ_WIDTH}, inputs.seed, study.threads)
        fitted = cross_validate(network_dataset(pairs, self.features), estimator, sequence_splits(pairs.rows, study))
        return fitted_entries(study, inputs.pairs, self.features, fitted.folds)
