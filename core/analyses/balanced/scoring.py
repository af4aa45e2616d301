"""The balanced XGBoost model applied to any candidate, always by a fold that never saw its chromosome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part, Result
from ...engine.task import Getter, Task
from ...genome.arrays import Array
from ...genome.windows import BINS, region_of
from ...learning.algorithms.boosting import Boosting
from ...learning.evaluation import Classification
from ...learning.metrics import THRESHOLD
from ...pairs.candidates import Candidates
from ...study.study import Study
from .fits import Fit

_CHUNK_CELLS = 60_000_000


def held_out_fold(tested: pd.DataFrame, chrom: str) -> int:
    """From the sample's `chrom` and `fold`. No model has seen a chromosome without pairs, so there any will do."""
    folds = tested["fold"][tested["chrom"] == chrom]
    return int(folds.iloc[0] if len(folds) else tested["fold"].min())


def _held_out_model(fit: Classification, chrom: str, threads: int) -> Boosting:
    return Boosting(threads=threads).load(fit.model(held_out_fold(fit.scores, chrom)))


class PairScores(Result):
    """A row for each candidate, with its `score`."""

    scores = Part[pd.DataFrame]()


@dataclass(frozen=True)
class CandidateScores(Task[Study, PairScores]):
    """Every candidate's score by the cell line's main fit."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: scoring every candidate"

    def inputs(self, study: Study) -> Fit:
        return Fit(self.cell)

    def cost(self, study: Study) -> float:
        return self.inputs(study).cost(study)

    def compute(self, study: Study) -> Entries:
        pairs, fit = study.run(Candidates(self.cell)).pairs, self.inputs(study)
        matrix, scores = fit.matrix(study), np.zeros(len(pairs), dtype=np.float32)
        for chrom, rows in pairs.groupby("chrom", observed=True).indices.items():
            model = _held_out_model(study.run(fit), chrom, study.threads)
            for chunk in np.array_split(rows, 1 + len(rows) * matrix.width // _CHUNK_CELLS):
                scores[chunk] = model.predict(matrix.of_pairs(study, pairs.iloc[chunk]))
        return [PairScores.scores(pd.DataFrame({"score": scores}))]


def matching_threshold(scores: Array, loops: int) -> float:
    """The score at which there are about as many calls as observed loops."""
    return float(np.partition(scores, -loops)[-loops]) if 0 < loops <= len(scores) else THRESHOLD


@dataclass(frozen=True)
class Explanation:
    """SHAP values of one pair: the model's `columns`, each with its `contribution` to the log-odds."""

    columns: pd.DataFrame
    start: float

    @property
    def log_odds(self) -> float:
        """The starting value with all contributions."""
        return self.start + float(self.columns["contribution"].sum())

    @property
    def score(self) -> float:
        """The pair's score, from 0 to 1."""
        return float(1 / (1 + np.exp(-self.log_odds)))

    def by_bin(self) -> Array:
        """(tracks, 1500): each column's contribution, spread evenly over its bins."""
        widths = (self.columns["stop"] - self.columns["first"]).to_numpy()
        return np.repeat(self.columns["contribution"].to_numpy() / widths, widths).reshape(-1, BINS)

    def by_region(self) -> pd.Series:
        """Summed by track and region. A column counts toward the region that holds its middle."""
        regions = region_of((self.columns["first"] + self.columns["stop"]).to_numpy() // 2)
        return self.columns.groupby(["track", regions])["contribution"].sum()


def explain(study: Study, cell: str, pair: pd.DataFrame, get: Getter) -> Explanation:
    """Why the main fit gives this one pair its score."""
    fit = Fit(cell)
    matrix, model = fit.matrix(study), _held_out_model(get(fit), pair["chrom"].iloc[0], study.threads)
    *contributions, start = model.contributions(matrix.of_pairs(study, pair, get))[0]
    return Explanation(matrix.columns().assign(contribution=contributions), float(start))
