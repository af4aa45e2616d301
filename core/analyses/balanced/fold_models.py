"""Every algorithm's held-out score for any pair, whether or not it is in the balanced sample."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.parts import Entries, NumberedParts, Part, Result
from ...engine.task import Getter, Task
from ...features.columns import FlatBins
from ...genome.arrays import Array
from ...learning.algorithms.base import Algorithm, State
from ...learning.algorithms.registry import ALGORITHMS
from ...learning.cross_validation import cross_validate
from ...learning.dataset import Dataset
from ...learning.evaluation import Classification
from ...study.study import Study
from .fits import Fit, FitInputs
from .protocols import protocol_splits
from .scoring import held_out_fold


class KeptModels(Result):
    """The model of each fold. Where models hold their training rows, the sample's `values` are stored once for all."""

    rows = Part[pd.DataFrame]()  # the sample's chrom, and the fold that held it out
    plain = NumberedParts[State]()  # by fold: the state, with None in place of each array
    array = NumberedParts[Array](keep=False)  # by fold and name

    def state(self, fold: int) -> State:
        """What the fold's model saved."""
        plain = self.plain(fold)
        return {name: self.array(f"{fold}-{name}") if value is None else value for name, value in plain.items()}

    def training_values(self, fold: int) -> Array:
        """(rows, columns) that the fold's model learnt from."""
        values = FlatBins(self.archive).values.reshape(len(self.rows), -1)
        return np.asarray(values[self.rows["fold"].to_numpy() != fold])


@dataclass(frozen=True)
class FoldModels(Task[Study, KeptModels]):
    """The models of an algorithm's fit on all tracks, trained again just as there, and kept."""

    cell: str
    algorithm: str

    @property
    def fit(self) -> Fit:
        """The fit whose scores these models give."""
        return Fit(self.cell, algorithm=self.algorithm)

    def describe(self) -> str:
        return f"{self.cell}: {ALGORITHMS[self.algorithm].label} for scoring any loop"

    def inputs(self, study: Study) -> FitInputs:
        return self.fit.inputs(study)

    def methods(self, study: Study) -> Mapping[str, object]:
        return self.fit.methods(study)

    def cost(self, study: Study) -> float:
        return self.fit.cost(study)

    def memory(self, study: Study) -> float:
        return self.fit.memory(study)

    def compute(self, study: Study) -> Entries:
        fit = self.fit
        pairs, values, estimator = study.run(fit.sample).pairs, fit.matrix(study).load(study), fit.estimator(study)
        splits = protocol_splits(fit.protocol, pairs, study)
        tested = cross_validate(Dataset(values, pairs["label"].to_numpy()), estimator, splits)
        yield KeptModels.rows(pairs[["chrom"]].assign(fold=tested.fold_numbers))
        if estimator.keeps_rows:
            yield FlatBins.values(values)
        for fold in tested.folds:
            state = fold.model.save_without_rows()
            arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
            yield KeptModels.plain(fold.split.fold, state | dict.fromkeys(arrays))
            yield from (KeptModels.array(f"{fold.split.fold}-{name}", value) for name, value in arrays.items())


def models_task(cell: str, algorithm: str) -> Task[Study, Classification | KeptModels]:
    """The task whose result holds the algorithm's models."""
    return Fit(cell, algorithm=algorithm) if ALGORITHMS[algorithm].models_are_kept else FoldModels(cell, algorithm)


def _model_for(chrom: str, estimator: Algorithm, kept: Classification | KeptModels) -> Algorithm:
    if isinstance(kept, Classification):
        return estimator.load(kept.model(held_out_fold(kept.scores, chrom)))
    fold = held_out_fold(kept.rows, chrom)
    return estimator.load_with_rows(kept.state(fold), lambda: kept.training_values(fold))


def held_out_score(study: Study, cell: str, algorithm: str, pair: pd.DataFrame, get: Getter) -> float:
    """One pair's score, by the algorithm's fold that left its chromosome out."""
    fit, kept = Fit(cell, algorithm=algorithm), get(models_task(cell, algorithm))
    model = _model_for(pair["chrom"].iloc[0], fit.estimator(study), kept)
    return float(model.predict(fit.matrix(study).of_pairs(study, pair, get))[0])
