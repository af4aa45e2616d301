"""The balanced XGBoost model applied to any candidate, always by the fold that held its chromosome out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...engine.result import Parts, Result
from ...engine.task import Task
from ...genome.arrays import Array
from ...genome.windows import BINS, region_of
from ...learning.algorithms.boosting import load_booster, score_rows
from ...pairs.candidates import Candidates
from ...study.study import Study
from .fits import Fit

if TYPE_CHECKING:
    from xgboost import Booster

_CHUNK_CELLS = 60_000_000


def _fold_model(study: Study, fit: Result, chrom: str) -> "Booster":
    fold = study.assembly.folds([chrom])[0]
    # A fold without sampled pairs has no model of its own, and no model has seen it.
    name = f"model{fold}" if f"model{fold}" in fit else f"model{fit['folds']['fold'].iloc[0]}"
    return study.remember((fit.path, name), lambda: load_booster(fit[name], study.threads))


@dataclass(frozen=True)
class CandidateScores(Task):
    """Part `scores`: one `score` per candidate."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: scoring every candidate"

    def inputs(self, study: Study) -> Any:
        return Fit(self.cell)

    def cost(self, study: Study) -> float:
        return Fit(self.cell).cost(study)

    def compute(self, study: Study) -> Parts:
        pairs, fit = study.run(Candidates(self.cell))["pairs"], Fit(self.cell)
        matrix, scores = fit.matrix(study), np.zeros(len(pairs), dtype=np.float32)
        for chrom, rows in pairs.groupby("chrom", observed=True).indices.items():
            model = _fold_model(study, study.run(fit), chrom)
            for chunk in np.array_split(rows, 1 + len(rows) * matrix.width // _CHUNK_CELLS):
                values = matrix.of_pairs(study, pairs.iloc[chunk])
                scores[chunk] = score_rows(model, values)
        return [("scores", pd.DataFrame({"score": scores}))]


def matching_threshold(scores: Array, loops: int) -> float:
    """The score at which there are about as many calls as observed loops."""
    return float(np.partition(scores, -loops)[-loops]) if 0 < loops <= len(scores) else 0.5


@dataclass(frozen=True)
class Explanation:
    """SHAP values of one pair: the model's `columns`, each with its `contribution` to the log-odds."""

    columns: pd.DataFrame
    start: float

    @property
    def log_odds(self) -> float:
        return self.start + float(self.columns["contribution"].sum())

    @property
    def score(self) -> float:
        return float(1 / (1 + np.exp(-self.log_odds)))

    def by_bin(self) -> Array:
        """(tracks, 1500): each column's contribution, spread evenly over its bins."""
        widths = (self.columns["stop"] - self.columns["first"]).to_numpy()
        return np.repeat(self.columns["contribution"].to_numpy() / widths, widths).reshape(-1, BINS)

    def by_region(self) -> pd.Series:
        """Summed by track and region. A column counts toward the region that holds its middle."""
        regions = region_of((self.columns["first"] + self.columns["stop"]).to_numpy() // 2)
        return self.columns.groupby(["track", regions])["contribution"].sum()


def explain(study: Study, cell: str, fit: Result, pair: pd.DataFrame) -> Explanation:
    from xgboost import DMatrix

    matrix = Fit(cell).matrix(study)
    values = DMatrix(matrix.of_pairs(study, pair), missing=0.0, nthread=1)
    contributions = _fold_model(study, fit, pair["chrom"].iloc[0]).predict(values, pred_contribs=True)[0]
    return Explanation(matrix.columns().assign(contribution=contributions[:-1]), float(contributions[-1]))
