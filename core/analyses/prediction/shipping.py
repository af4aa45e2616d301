"""Trains the models that come with LoopScope, and measures their confidence tiers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import TypedDict

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...io.files import write_text
from ...io.report import Report
from ...learning.algorithms.base import State
from ...learning.splits import assign_folds, row_folds
from ...pairs.candidates import all_pairs, is_among
from ...pairs.loops import Loops
from ...pairs.sites import thin
from ...pairs.snapping import snap_loops
from ...study.inputs.annotations import BLACKLIST, MOTIFS
from ...study.schema import Settings
from ...study.study import Study
from ...tracks.steps import IntervalTrack
from .examples import Examples
from .landscape import describe_sites
from .model import PairTrees, Scorer, score_genome
from .training import calibrate

# Each model's tracks. The last one gives the sites.
TRACK_SETS = (("CTCF", "RAD21"), ("CTCF",), ("RAD21",))
TIERS = {"high": 0.5, "medium": 0.25, "low": 0.1}  # the least score of each
# These two were chosen by transfer between the example's cell lines.
_TREES = 200
_PRIOR_WEIGHT = 1.0  # of the extrusion prior beside the trees: it keeps them from copying one assay's quirks
_UNUSED_IN_SCORING = ("base_weights", "loss_changes", "sum_hessian")  # half of a tree's JSON


class Tier(TypedDict):
    """The pairs from `score` up to the next tier's, and the share that were observed loops in each test line."""

    name: str
    score: float
    measured: dict[str, float]


def model_name(tracks: Sequence[str], with_motifs: bool) -> str:
    """The stem of a model's files, such as rad21-ctcf-with-motifs."""
    assays = sorted((track.lower() for track in tracks), reverse=True)
    return "-".join([*assays, "with" if with_motifs else "without", "motifs"])


@dataclass(frozen=True)
class LineFiles:
    """What a cell line's files hold: its peaks by track, its loops, and the motifs and blacklist."""

    assembly: Assembly
    peaks: Mapping[str, pd.DataFrame]
    loops: pd.DataFrame
    motifs: pd.DataFrame | None
    blacklist: pd.DataFrame | None

    @classmethod
    def of(cls, study: Study, cell: str) -> "LineFiles":
        """One of a study's cell lines."""
        peaks = {name: study.track(cell, name).peaks(study) for name in TRACK_SETS[0]}
        tasks = MOTIFS.task(study.spec), BLACKLIST.task(study.spec)
        motifs, blacklist = (study.run(task).rows if task else None for task in tasks)
        return cls(study.assembly, peaks, study.run(Loops(cell)).loops, motifs, blacklist)

    def labelled(self, tracks: Sequence[str], with_motifs: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The landscape from these tracks alone, and its candidates on the chromosomes that have loops."""
        peaks, defaults = {name: self.peaks[name] for name in tracks}, Settings()
        spans = defaults.min_span, defaults.max_span
        sites = thin(peaks[tracks[-1]], self.assembly, self.blacklist)
        signals = {name: IntervalTrack(rows, self.assembly) for name, rows in peaks.items()}
        landscape = describe_sites(sites, self.assembly, signals, peaks, self.motifs if with_motifs else None)
        snapped = snap_loops(self.loops, sites, self.assembly, spans, Report("snapping"))
        pairs = all_pairs(sites, self.assembly, *spans)
        pairs = pairs[pairs["chrom"].isin(snapped["chrom"].unique())].reset_index(drop=True)
        return landscape, pairs.assign(label=is_among(pairs, snapped["left_site"], snapped["right_site"]), assayed=True)


def _with_stand_ins(lines: Sequence[LineFiles], tracks: Sequence[str]) -> list[LineFiles]:
    """A model of one track also learns from the other's peaks, since peak files differ in how much a height tells."""
    if len(tracks) > 1:
        return list(lines)
    return [replace(line, peaks={tracks[0]: line.peaks[name]}) for line in lines for name in TRACK_SETS[0]]


def train_model(lines: Sequence[LineFiles], tracks: Sequence[str], with_motifs: bool, threads: int = 1) -> Scorer:
    """Trees from all chromosomes, calibrated by trees that each saw half of them."""
    seed = Settings().seed
    examples = Examples.of(
        (line.labelled(tracks, with_motifs) for line in _with_stand_ins(lines, tracks)), tracks, seed
    )
    settings = {**PairTrees.defaults, "n_estimators": _TREES}

    def fitted(rows: Array) -> PairTrees:
        return PairTrees(settings, seed, threads).fit(examples.data, np.flatnonzero(rows))

    odd = row_folds(examples.chroms, assign_folds(examples.chroms.unique(), lines[0].assembly)) % 2 == 1
    margins = _PRIOR_WEIGHT * examples.prior
    for held_out in (odd, ~odd):
        margins[held_out] += fitted(~held_out).predict(examples.data.values[held_out])
    calibration = calibrate(margins, examples.data.targets, examples.data.weights)
    return Scorer([fitted(np.ones_like(odd))], calibration, _PRIOR_WEIGHT, examples.features)


def tested(scorer: Scorer, line: LineFiles, tracks: Sequence[str], with_motifs: bool) -> pd.DataFrame:
    """A cell line's labelled candidates, with the columns of `score_genome`."""
    landscape, pairs = line.labelled(tracks, with_motifs)
    return pairs.join(score_genome(landscape, pairs, tracks, lambda chrom: scorer))


def tier_precisions(scored: pd.DataFrame) -> dict[str, float]:
    """The share of observed loops in each tier that has any pair."""
    tier = np.select([scored["score"] >= least for least in TIERS.values()], list(TIERS), "")
    shares = scored["label"].groupby(tier).mean()
    return {name: round(float(shares[name]), 2) for name in TIERS if name in shares}


def _slim(state: State) -> State:
    for tree in state["learner"]["gradient_booster"]["model"]["trees"]:
        for name in _UNUSED_IN_SCORING:
            tree[name] = [0.0] * len(tree[name])
    return state


def train_shipped(study: Study, folder: Path) -> None:
    """Writes every model's trees and recipe, from all the study's cell lines with loops. No tier is measured yet."""
    lines = {cell: LineFiles.of(study, cell) for cell in study.mapped_cells}
    if not lines or any(line.motifs is None for line in lines.values()):
        raise InputError("Training the shipped models needs a study with loops, RAD21 and CTCF peaks, and motifs.")
    for tracks, with_motifs in product(TRACK_SETS, (True, False)):
        name = model_name(tracks, with_motifs)
        scorer = train_model(list(lines.values()), tracks, with_motifs, study.threads)
        recipe = {
            "trained_on": list(lines),
            "tracks": tracks,
            "features": scorer.features,
            "prior_weight": scorer.prior_weight,
            "calibration": scorer.calibration,
            "tiers": [Tier(name=tier, score=least, measured={}) for tier, least in TIERS.items()],
        }
        write_text(folder / f"{name}.json", json.dumps(_slim(scorer.trees[0].save()), separators=(",", ":")))
        write_text(folder / f"{name}.recipe.json", json.dumps(recipe) + "\n")
