"""Transfer learning: the binding network's filters, then all cell lines' loops, then one cell line's.

Every stage of a fold leaves out the same chromosomes, in every cell line.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...engine.task import Task
from ...learning.algorithms.base import Settings
from ...learning.cross_validation import Fold, cross_validate
from ...learning.dataset import Dataset
from ...learning.deep.anchors import TOWER_OPTIONS, AnchorNetwork, anchor_values
from ...learning.splits import Split
from ...learning.uncertainty import Difference
from ...pairs.sample import DEFAULT_NEGATIVES
from ...pairs.sites import has_peak_sites
from ...study.study import Study
from ..balanced.fits import require_known
from .fold_networks import FoldNetworks
from .loop_pairs import LoopPairs
from .loops import (
    BOTH,
    NETWORK_BYTES,
    NETWORK_SECONDS,
    SEQUENCE,
    LoopNet,
    LoopScores,
    fitted_entries,
    network_dataset,
    network_methods,
    skipped_entries,
    too_few_loops,
)
from .network import BindingNet
from .table import SequenceScores, estimates
from .windows import sequence_splits

TRANSFERABLE = (SEQUENCE, BOTH)
POOLED = "sequence, all samples"
_POOLING: Settings = {"passes": 8, "learning_rate": 0.005}
_FINE_TUNING: Settings = {"passes": 4, "learning_rate": 0.002}


def cells_with_loop_models(study: Study) -> list[str]:
    """Those with loops whose sites are summits. A loop's own anchor is too coarse for a window of bases."""
    return [cell for cell in study.mapped_cells if has_peak_sites(study, cell)]


def _continued(
    data: Dataset,
    rows: pd.DataFrame,
    splits: Sequence[Split],
    earlier: FoldNetworks,
    layers: tuple[str, ...],
    untrained: AnchorNetwork,
) -> list[Fold[AnchorNetwork]]:
    """Each split's network starts with these layers of the earlier network that never saw its test rows."""
    settings = {**untrained.settings, **{name: earlier.options[name] for name in TOWER_OPTIONS}}
    folds = []
    for split in splits:
        tested = rows.iloc[split.test]
        (unseen_by,) = np.unique(earlier.folds(tested["chrom"], tested["left"]))
        start = {name: weights for name, weights in earlier.state(int(unseen_by)).items() if name.startswith(layers)}
        folds += cross_validate(data, AnchorNetwork(settings, untrained.seed, start=start), [split]).folds
    return folds


class _PooledInputs(NamedTuple):
    cell: str  # the tables carry the name
    binding: BindingNet
    pairs: list[LoopPairs]  # the cell line's own come first
    seed: int


@dataclass(frozen=True)
class PooledLoopNet(Task[Study, LoopScores]):
    """Starts from the cell line's binding network, and learns from the sequence of all cell lines' loops.

    Chromatin waits for the fine-tuning, since cell lines differ in their tracks and in those tracks' depth.
    """

    cell: str
    negatives: str = DEFAULT_NEGATIVES

    def describe(self) -> str:
        return f"{self.cell}: the loop network on all cell lines, {self.negatives} negatives"

    def inputs(self, study: Study) -> _PooledInputs:
        cells = dict.fromkeys([self.cell, *cells_with_loop_models(study)])
        pairs = [LoopPairs(cell, self.negatives) for cell in cells]
        return _PooledInputs(self.cell, BindingNet(self.cell), pairs, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**network_methods(), "pooling": dict(_POOLING)}

    def cost(self, study: Study) -> float:
        return NETWORK_SECONDS

    def memory(self, study: Study) -> float:
        return NETWORK_BYTES

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        own, binding = inputs.pairs[0], study.run(inputs.binding)
        lack = too_few_loops(study, own)
        if lack or not binding.tracks:
            return skipped_entries(self.cell, lack or f"{self.cell} has no binding network to transfer from.")
        samples = [study.run(task) for task in inputs.pairs]
        rows = pd.concat([sample.rows for sample in samples], ignore_index=True)
        data = Dataset(anchor_values(np.concatenate([sample.bases for sample in samples])), rows["label"].to_numpy())
        is_own = np.arange(len(rows)) < len(samples[0].rows)
        splits = [split.within(np.ones_like(is_own), is_own) for split in sequence_splits(rows, study)]
        splits = [split for split in splits if len(split.test)]
        folds = _continued(data, rows, splits, binding, ("tower.",), AnchorNetwork(_POOLING, inputs.seed))
        return fitted_entries(study, own, POOLED, folds)


class _TunedInputs(NamedTuple):
    pooled: PooledLoopNet
    pairs: LoopPairs
    features: str
    seed: int


@dataclass(frozen=True)
class TransferredLoopNet(Task[Study, LoopScores]):
    """The network of all cell lines, fine-tuned on one."""

    cell: str
    negatives: str = DEFAULT_NEGATIVES
    features: str = SEQUENCE

    def __post_init__(self) -> None:
        require_known("features", self.features, TRANSFERABLE)

    @property
    def from_scratch(self) -> LoopNet:
        """The network on the same rows and inputs, without the transfer."""
        return LoopNet(self.cell, self.negatives, self.features)

    def describe(self) -> str:
        return f"{self.cell}: fine-tuning the loop network on {self.features}, {self.negatives} negatives"

    def inputs(self, study: Study) -> _TunedInputs:
        pooled, pairs = PooledLoopNet(self.cell, self.negatives), LoopPairs(self.cell, self.negatives)
        return _TunedInputs(pooled, pairs, self.features, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        return {**network_methods(), "fine-tuning": dict(_FINE_TUNING)}

    def memory(self, study: Study) -> float:
        return NETWORK_BYTES

    def compute(self, study: Study) -> Entries:
        inputs = self.inputs(study)
        pooled, pairs = study.run(inputs.pooled), study.run(inputs.pairs)
        if pooled.skipped:
            return skipped_entries(self.cell, pooled.skipped)
        data, splits = network_dataset(pairs, self.features), sequence_splits(pairs.rows, study)
        layers = ("tower.", "from_sequence.", "output.")
        folds = _continued(data, pairs.rows, splits, pooled, layers, AnchorNetwork(_FINE_TUNING, inputs.seed))
        return fitted_entries(study, inputs.pairs, f"{self.features}, transferred", folds)


def auroc_gain(result: SequenceScores, reference: SequenceScores) -> Difference:
    """One model's AUROC less another's on the same rows, with a paired interval."""
    return Difference.paired(estimates(result.scores)["auroc"], estimates(reference.scores)["auroc"])
