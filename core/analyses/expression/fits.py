"""The expression models, each tested on held-out chromosomes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries
from ...engine.task import Task
from ...errors import InputError
from ...features.scale import SCALE_VERSION, common_scale
from ...genome.arrays import Array
from ...learning.algorithms.base import Settings
from ...learning.algorithms.boosting import Boosting
from ...learning.cross_validation import CrossValidation, cross_validate
from ...learning.dataset import Dataset
from ...learning.evaluation import evaluation_methods
from ...learning.splits import Split, assign_folds, fold_splits
from ...study.inputs.expression import ReadExpression
from ...study.study import Study
from ..prediction.site_tasks import Landscape
from .bins import GENE_BINS
from .inputs import GeneBins, Partners
from .levels import OFF, is_on, to_level
from .partners import brought_signal
from .scores import GenePredictions, summarise_genes
from .two_step import TwoStep

TWO_STEP, BOOSTED, LOOPS, LOOPS_CONTROL = "two-step", "xgboost", "loops", "loops-control"
MODELS = {
    TWO_STEP: "Two-step (forest, then linear)",
    BOOSTED: "XGBoost on all bins",
    LOOPS: "XGBoost + looped sites",
    LOOPS_CONTROL: "XGBoost + unlooped sites (control)",
}
TRANSFERRED_MODELS = (TWO_STEP, BOOSTED)
# The four classes of Dong et al. 2012, Figure 5.
MARKS = {
    "promoter": ("H3K4ME2", "H3K4ME3", "H2A.Z", "H2AFZ", "H3K9AC", "H3K27AC"),
    "structural": ("H3K36ME3", "H3K79ME2"),
    "repressive": ("H3K27ME3", "H3K9ME3"),
    "distal": ("H3K4ME1", "H4K20ME1", "H3K9ME1"),
}
MARK_SUBSETS = ("all", *MARKS, "histone")
_MIN_GENES = 50  # expressed ones, in each training fold
# Upstream, around the start, downstream and around the end: trees would otherwise piece these together bin by bin.
_STRETCHES = ((0, 20), (15, 25), (20, 40), (41, 81))


class LevelTrees(Boosting):
    """XGBoost as a regression of the level."""

    defaults: ClassVar[Settings] = {
        "objective": "reg:squarederror", "n_estimators": 300, "max_depth": 6, "learning_rate": 0.04,
        "colsample_bytree": 0.3, "subsample": 0.8, "min_child_weight": 10,
    }  # fmt: skip


class _Inputs(NamedTuple):
    bins: list[list[tuple[str, str, GeneBins]]]  # for each cell line, its name with each track's name and bins
    loops: tuple[Partners, Landscape] | tuple[()]
    model: str
    seed: int


@dataclass(frozen=True)
class ExpressionFit(Task[Study, GenePredictions]):
    """One model of a cell line's expression, on the chromosomes where its tracks have signal.

    With `trained_on` it is a transfer, on shared tracks and a common scale. `at_home` then trains it on the cell line
    itself after all, which gives what that transfer is judged against.
    """

    version = 2

    cell: str
    model: str = TWO_STEP
    subset: str = "all"
    trained_on: str | None = None
    at_home: bool = False

    @property
    def home(self) -> "ExpressionFit":
        """Of a transfer: the cell line's own model on the same tracks and scale."""
        return replace(self, at_home=True)

    @property
    def _cells(self) -> list[str]:
        """The one that trains comes first, and the tested one last."""
        return [self.trained_on, self.cell] if self.trained_on and not self.at_home else [self.cell]

    @property
    def _uses_loops(self) -> bool:
        return self.model in (LOOPS, LOOPS_CONTROL)

    def describe(self) -> str:
        words = f"{self.cell}: expression by {MODELS[self.model]} on {self.subset}"
        if not self.trained_on:
            return words
        return f"{words}, {'on the tracks of' if self.at_home else 'trained on'} {self.trained_on}"

    def tracks(self, study: Study) -> list[str]:
        """RNA is the thing predicted, so it is never a predictor."""
        return [
            track
            for track in study.shared_tracks(self.cell, self.trained_on or self.cell)
            if study.group(track) != "rna"
            and (self.subset in ("all", study.group(track)) or track.upper() in MARKS.get(self.subset, ()))
        ]

    def inputs(self, study: Study) -> _Inputs:
        tracks = self.tracks(study)
        if not tracks:
            raise InputError(f"There is no track for {self.describe()}. Choose other marks, or add such a track.")
        bins = [[(cell, track, GeneBins(cell, track)) for track in tracks] for cell in self._cells]
        loops = (Partners(self.cell), Landscape(self.cell, tuple(tracks))) if self._uses_loops else ()
        model = f"{self.model} on the common scale" if self.at_home else self.model
        return _Inputs(bins, loops, model, study.settings.seed)

    def methods(self, study: Study) -> Mapping[str, object]:
        estimator = TwoStep.methods() if self.model == TWO_STEP else LevelTrees.methods()
        return {**evaluation_methods(), **estimator, "common scale": SCALE_VERSION}

    def cost(self, study: Study) -> float:
        return (0.5 if self.model == TWO_STEP else 2) * (len(self.tracks(study)) + 4)

    def _signal(self, study: Study, cell: str) -> Array:
        """(genes, tracks, 81)."""
        flat = [study.run(GeneBins(cell, track)).values for track in self.tracks(study)]
        if self.trained_on:
            flat = [common_scale(values, values) for values in flat]
        return np.stack([values.reshape(-1, GENE_BINS) for values in flat], axis=1)

    def _genes(self, study: Study, cell: str, signal: Array) -> pd.DataFrame:
        """A row for each gene, with its `measured` level, and whether it is `usable`."""
        levels = study.run(ReadExpression.of(study.spec))
        if not levels.has(cell):
            raise InputError(f"The expression table has no column for {cell}. Set cell_lines.{cell}.expression_column.")
        genes = levels.genes[["name", "chrom", "start", "end", "class"]]
        measured = to_level(levels.genes[f"value:{cell}"].to_numpy())
        usable = ~np.isnan(measured) & genes["chrom"].isin(genes["chrom"][signal.any(axis=(1, 2))].unique())
        with_loops = study.run(Partners(cell)).chromosomes if self._uses_loops else None
        if with_loops is not None:
            usable &= genes["chrom"].isin(with_loops)
        return genes.assign(measured=measured, usable=usable)

    def _splits(self, study: Study, tables: list[pd.DataFrame]) -> list[Split]:
        genes = pd.concat(tables, ignore_index=True)
        usable, rows = genes["usable"].to_numpy(), np.arange(len(genes))
        trainable, testable = usable & (rows < len(tables[0])), usable & (rows >= len(genes) - len(tables[-1]))
        fold_of = assign_folds(genes["chrom"][testable], study.assembly, first=set(genes["chrom"][trainable]))
        splits = [split.within(trainable, testable) for split in fold_splits(genes["chrom"], fold_of)]
        if min(is_on(genes["measured"].to_numpy()[split.train]).sum() for split in splits) < _MIN_GENES:
            raise InputError(f"Expression models need at least {_MIN_GENES} expressed genes in each training fold.")
        return splits

    def _tree_columns(self, study: Study, signal: Array, genes: pd.DataFrame) -> Array:
        columns = [signal.reshape(len(signal), -1)]
        columns += [signal[:, :, first:stop].mean(axis=2) for first, stop in _STRETCHES]
        columns.append((genes["end"] - genes["start"]).to_numpy(np.float32))
        if self._uses_loops:
            partners, tracks = study.run(Partners(self.cell)).partners, self.tracks(study)
            at_sites = study.run(Landscape(self.cell, tuple(tracks))).sites[[f"around:{track}" for track in tracks]]
            site = partners["control" if self.model == LOOPS_CONTROL else "site"].to_numpy()
            columns.append(brought_signal(len(genes), partners["gene"].to_numpy(), site, at_sites.to_numpy()))
        return np.column_stack(columns)

    def compute(self, study: Study) -> Entries:
        signals = [self._signal(study, cell) for cell in self._cells]
        tables = [self._genes(study, cell, signal) for cell, signal in zip(self._cells, signals, strict=True)]
        splits, signal = self._splits(study, tables), np.concatenate(signals)
        genes = pd.concat(tables, ignore_index=True).drop(columns="usable")
        level, seed = genes["measured"].to_numpy(), study.settings.seed
        if self.model == TWO_STEP:
            stepped = cross_validate(Dataset(signal, level), TwoStep(seed=seed, threads=study.threads), splits)
            predicted, chance_on = stepped.predictions.T
            genes = genes.iloc[stepped.rows].assign(predicted=predicted, chance_on=chance_on)
            yield from _findings(stepped, self.tracks(study))
        else:
            data = Dataset(self._tree_columns(study, signal, genes), level)
            boosted = cross_validate(data, LevelTrees(LevelTrees.defaults, seed, study.threads), splits)
            genes = genes.iloc[boosted.rows].assign(predicted=boosted.predictions.astype(float).clip(min=OFF))
        yield from summarise_genes(genes.reset_index(drop=True))


def _findings(tested: CrossValidation[TwoStep], tracks: list[str]) -> Entries:
    """What the folds' two-step models found, together."""
    yield GenePredictions.correlations(np.mean([fold.model.correlations for fold in tested.folds], axis=0))
    by_fold = pd.concat(pd.DataFrame({"track": tracks, **fold.model.by_track}) for fold in tested.folds)
    together = by_fold.groupby("track", sort=False).agg(
        best_bin=("best_bin", lambda bins: bins.mode().iloc[0]),
        pseudocount=("pseudocount", "median"),
        on_off_importance=("on_off_importance", "mean"),
        level_importance=("level_importance", "mean"),
    )
    yield GenePredictions.tracks(together.reset_index())
