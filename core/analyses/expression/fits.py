"""The expression models, each tested on held-out chromosomes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...engine.result import Parts
from ...engine.task import Task
from ...errors import InputError
from ...features.columns import common_scale
from ...genome.arrays import Array
from ...learning.algorithms.base import Training
from ...learning.algorithms.boosting import fit_xgboost
from ...learning.splits import Split, chromosome_splits
from ...study.study import Study
from ..prediction.tasks import Landscape
from .bins import GENE_BINS
from .inputs import GeneBins, Partners, ReadExpression
from .partners import brought_signal
from .scores import summarise_genes
from .two_step import OFF, BestBins, is_on, to_level, two_step

MODELS = {
    "two-step": "Two-step (forest, then linear)",
    "xgboost": "XGBoost on all bins",
    "loops": "XGBoost + looped sites",
    "loops-control": "XGBoost + unlooped sites (control)",
}
# The four classes of Dong et al. 2012, Figure 5.
MARKS = {
    "promoter": ("H3K4ME2", "H3K4ME3", "H2A.Z", "H2AFZ", "H3K9AC", "H3K27AC"),
    "structural": ("H3K36ME3", "H3K79ME2"),
    "repressive": ("H3K27ME3", "H3K9ME3"),
    "distal": ("H3K4ME1", "H4K20ME1", "H3K9ME1"),
}
MARK_SUBSETS = ("all", *MARKS, "histone")
_MIN_GENES = 50
_BOOSTING = {
    "objective": "reg:squarederror", "n_estimators": 300, "max_depth": 6, "learning_rate": 0.04,
    "colsample_bytree": 0.3, "subsample": 0.8, "min_child_weight": 10,
}  # fmt: skip


@dataclass(frozen=True)
class ExpressionFit(Task):
    """The parts of `summarise_genes`; the two-step model adds `tracks` and `correlations` (tracks, 81)."""

    cell: str
    model: str = "two-step"
    subset: str = "all"
    trained_on: str | None = None

    def describe(self) -> str:
        source = f", trained on {self.trained_on}" if self.trained_on else ""
        return f"{self.cell}: expression by {MODELS[self.model]} on {self.subset}{source}"

    @property
    def _cells(self) -> list[str]:
        return [self.trained_on, self.cell] if self.trained_on else [self.cell]

    def tracks(self, study: Study) -> list[str]:
        """RNA is the thing predicted, so it is never a predictor."""
        return [
            track
            for track in study.tracks(self.cell)
            if study.group(track) != "rna"
            and (self.subset in ("all", study.group(track)) or track.upper() in MARKS.get(self.subset, ()))
            and track in study.line(self._cells[0]).tracks
        ]

    def inputs(self, study: Study) -> Any:
        bins = [[(cell, track, GeneBins(cell, track)) for track in self.tracks(study)] for cell in self._cells]
        loops = [Partners(self.cell), Landscape(self.cell, tuple(self.tracks(study)))] if "loops" in self.model else []
        return [bins, loops, self.model, study.settings.seed]

    def cost(self, study: Study) -> float:
        return (0.5 if self.model == "two-step" else 2) * (len(self.tracks(study)) + 4)

    def _signal(self, study: Study, cell: str) -> Array:
        flat = [study.run(GeneBins(cell, track)).read("values")["value"].to_numpy() for track in self.tracks(study)]
        scaled = [common_scale(values, values) for values in flat] if self.trained_on else flat
        return np.stack([values.reshape(-1, GENE_BINS) for values in scaled], axis=1)

    def _looped(self, study: Study, genes: int) -> Array:
        partners, tracks = study.run(Partners(self.cell))["partners"], self.tracks(study)
        signal = study.run(Landscape(self.cell, tuple(tracks)))["sites"][[f"around:{track}" for track in tracks]]
        site = partners["control" if self.model == "loops-control" else "site"].to_numpy()
        return brought_signal(genes, partners["gene"].to_numpy(), site, signal.to_numpy())

    def compute(self, study: Study) -> Parts:
        genes = study.run(ReadExpression())["genes"]
        rows = pd.concat(
            [genes.assign(measured=to_level(_values(genes, cell))) for cell in self._cells], ignore_index=True
        )
        level, known = rows["measured"].to_numpy(), rows["measured"].notna().to_numpy()
        signal = np.concatenate([self._signal(study, cell) for cell in self._cells])
        plan = [
            Split(
                s.fold,
                s.train[known[s.train] & (s.train < len(genes))],
                s.test[known[s.test] & (s.test >= len(rows) - len(genes))],
            )
            for s in chromosome_splits(rows["chrom"], study.assembly)
        ]
        if min(is_on(level[split.train]).sum() for split in plan) < _MIN_GENES:
            raise InputError(f"Expression models need at least {_MIN_GENES} expressed genes in each training fold.")
        plan = [split for split in plan if len(split.test)]
        rows = rows[["name", "chrom", "start", "end", "class", "measured"]].assign(predicted=np.nan)
        if self.model == "two-step":
            yield from self._two_step(study, signal, rows, plan)
        else:
            lengths = (rows["end"] - rows["start"]).to_numpy(np.float32)
            extra = [self._looped(study, len(genes))] if "loops" in self.model else []
            values = np.column_stack([signal.reshape(len(signal), -1), *_totals(signal), lengths, *extra])
            for split in plan:
                model = fit_xgboost(Training(values, level, split.train, study.settings.seed, study.threads), _BOOSTING)
                rows.loc[split.test, "predicted"] = model.score(values[split.test]).clip(min=OFF)
        yield from summarise_genes(rows.dropna(subset="predicted").reset_index(drop=True))

    def _two_step(self, study: Study, signal: Array, rows: pd.DataFrame, plan: list[Split]) -> Parts:
        level, folds = rows["measured"].to_numpy(), []
        for split in plan:
            best = BestBins.choose(signal[split.train], level[split.train])
            fitted = two_step(best.columns(signal), level, split.train, split.test, study.settings.seed, study.threads)
            rows.loc[split.test, "predicted"], rows.loc[split.test, "chance_on"] = (
                fitted.predicted,
                fitted.chance_on,
            )
            folds.append((best, fitted))
        yield "correlations", np.mean([best.correlations for best, _ in folds], axis=0)
        by_track = {
            "track": self.tracks(study),
            "best_bin": pd.DataFrame([best.bins for best, _ in folds]).mode().iloc[0].astype(int),
            "pseudocount": np.median([best.pseudocounts for best, _ in folds], axis=0),
            "on_off_importance": np.mean([fitted.on_importance for _, fitted in folds], axis=0),
            "level_importance": np.mean([fitted.level_importance for _, fitted in folds], axis=0),
        }
        yield "tracks", pd.DataFrame(by_track)


def _totals(signal: Array) -> list[Array]:
    """Means over four stretches a track, which trees would otherwise piece together bin by bin."""
    return [signal[:, :, first:stop].mean(axis=2) for first, stop in ((0, 20), (15, 25), (20, 40), (41, 81))]


def _values(genes: pd.DataFrame, cell: str) -> Array:
    if f"value:{cell}" not in genes:
        raise InputError(f"The expression table has no column for {cell}. Set cell_lines.{cell}.expression_column.")
    return np.asarray(genes[f"value:{cell}"].to_numpy())


def measured_cells(study: Study) -> list[str]:
    """The cell lines that the expression table has. It is read if it has not been."""
    genes = study.run(ReadExpression())["genes"]
    return [cell for cell in study.cells if f"value:{cell}" in genes]


def expression_fits(study: Study, cells: Iterable[str]) -> list[ExpressionFit]:
    measured = measured_cells(study)
    fits = []
    for cell in (cell for cell in cells if cell in measured):
        fits += [ExpressionFit(cell, model) for model in MODELS]
        fits += [ExpressionFit(cell, subset=subset) for subset in MARK_SUBSETS[1:]]
        fits += [
            ExpressionFit(cell, model, trained_on=other)
            for other in measured
            if other != cell
            for model in list(MODELS)[:2]
        ]
    return [fit for fit in fits if fit.tracks(study)]


def expression_table(study: Study, fits: Iterable[ExpressionFit]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "cell_line": fit.cell,
            "trained_on": fit.trained_on or fit.cell,
            "subset": fit.subset,
            "model": fit.model,
        }
        | result["summary"]
        | {"data": study.provenance}
        for fit in fits
        if (result := study.stored(fit))
    )
