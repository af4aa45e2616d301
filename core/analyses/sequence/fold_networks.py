"""Scores that keep the network of each fold, as plain arrays."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...engine.parts import Entries, NumberedParts, Part
from ...genome.arrays import Array
from ...learning.algorithms.base import State
from ...learning.splits import Holdout, row_folds
from .table import SequenceScores


class FoldNetworks(SequenceScores):
    """Where nothing could be trained, these parts are absent."""

    groups = Part[pd.DataFrame]()  # the genome's group, chrom, start and end, and the fold whose network never saw it
    options = Part[dict[str, Any]]()
    parameters = Part[list[str]]()  # the names of the arrays of weights
    weights = NumberedParts[Array]()  # by fold and name

    def state(self, fold: int) -> State:
        """What the fold's network saved. Reading it needs no PyTorch."""
        return {"options": self.options, **{name: self.weights(f"{fold}-{name}") for name in self.parameters}}

    def folds(self, chroms: Any, positions: Any) -> Array:
        """For each place, the fold whose network never saw it, or -1 outside the genome."""
        groups = self.groups
        places = Holdout(groups.drop(columns="fold"), in_blocks=False).groups(chroms, positions)
        return row_folds(pd.Series(places), dict(zip(groups["group"], groups["fold"], strict=True)))


def network_entries(states: Mapping[int, State], holdout: Holdout) -> Entries:
    """The parts of `FoldNetworks`, from what each fold's network saved: its `options`, and arrays."""
    first = min(states)
    parameters = [name for name in states[first] if name != "options"]
    yield FoldNetworks.options(states[first]["options"])
    yield FoldNetworks.parameters(parameters)
    for fold, state in states.items():
        yield from (FoldNetworks.weights(f"{fold}-{name}", state[name]) for name in parameters)
    folds = holdout.extents["group"].map(holdout.fold_of)
    # A fold without rows has no network of its own, and no other network saw it.
    yield FoldNetworks.groups(holdout.extents.assign(fold=folds.where(folds.isin(states), first)))
