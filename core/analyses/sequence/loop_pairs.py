"""Loops whose two anchors have sequence, as many undetected pairs, and the bases and chromatin of every anchor."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part, Reported
from ...engine.task import Task
from ...genome.arrays import Array
from ...genome.dna import Genome
from ...io.report import Report
from ...learning.splits import Holdout
from ...pairs.candidates import Candidates
from ...pairs.sample import DEFAULT_NEGATIVES, balance
from ...pairs.sites import Sites, require_peak_sites
from ...study.inputs.genome import genome_of
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ...tracks.base import bin_windows
from ...tracks.source import TrackSource
from .negatives import REACH, WIDTH, is_complete
from .windows import genome_task, holdout_of

LOOP_NEGATIVES = (DEFAULT_NEGATIVES, "rewired")
# Bases from the summit. A few hundred loops cannot train a weight for each of 50 equal bins of every track.
CHROMATIN_EDGES = (-5000, -1000, -100, 100, 1000, 5000)
_CHOICE_STREAM = 5  # keeps these draws apart from others of the same seed


def anchor_bases(genome: Genome, pairs: pd.DataFrame) -> Array:
    """(pairs, 2, `WIDTH`) codes around the left and the right summit."""
    return np.stack([genome.windows(pairs["chrom"], pairs[side] - REACH, WIDTH) for side in ("left", "right")], axis=1)


def _chromatin(study: Study, cell: str, pairs: pd.DataFrame) -> Array:
    tracks = study.tracks(cell)
    values = np.zeros((len(pairs), 2, len(tracks), len(CHROMATIN_EDGES) - 1), dtype=np.float32)
    for column, track in enumerate(tracks):
        signal = study.signal(cell, track)
        for anchor, side in enumerate(("left", "right")):
            edges = np.add.outer(pairs[side].to_numpy(np.int64), CHROMATIN_EDGES)
            values[:, anchor, column] = bin_windows(signal, pairs["chrom"], edges, study.threads)
    return values


def _with_sequence(
    pairs: pd.DataFrame, sites: pd.DataFrame, genome: Genome, holdout: Holdout, report: Report
) -> pd.DataFrame:
    """The candidates that can be used, with their `group`. The report counts the loops among the others."""
    complete = is_complete(genome.windows(sites["chrom"], sites["position"] - REACH, WIDTH))
    known = complete[pairs["left_site"]] & complete[pairs["right_site"]]
    report.count("without sequence", int(pairs["label"][~known].sum()))
    pairs = pairs[known]
    inside = holdout.within_one(pairs["chrom"], pairs["left"] - REACH, pairs["right"] + REACH + 1)
    report.count("across two blocks", int(pairs["label"][~inside].sum()))
    pairs = pairs[inside]
    return pairs.assign(group=holdout.groups(pairs["chrom"], pairs["left"]))


def _balanced(
    pairs: pd.DataFrame, sites: pd.DataFrame, negatives: str, max_loops: int, seed: int, report: Report
) -> pd.DataFrame:
    """Each group is balanced by itself. With few groups, their shares of loops would otherwise shift the scores."""
    loops = np.random.default_rng([seed, _CHOICE_STREAM]).permutation(pairs.index[pairs["label"]])
    report.count("above max_loops", len(loops[max_loops:]))
    samples = [
        balance(of_group, sites, negatives, max_loops, seed, report)
        for _, of_group in pairs.drop(loops[max_loops:]).groupby("group", sort=False)
        if of_group["label"].any()
    ]
    rows = pd.concat(samples or [pairs[:0]], ignore_index=True)
    report.kept = int(rows["label"].sum())
    return rows[["chrom", "left", "right", "label", "group"]].astype({"chrom": str, "group": str})


class AnchorPairs(Reported):
    """Its report counts the loops. There may be none."""

    rows = Part[pd.DataFrame]()  # chrom, left, right, label and group
    bases = Part[Array]()  # (rows, 2, WIDTH) codes, all known
    chromatin = Part[Array]()  # (rows, 2, tracks, bins): means between `CHROMATIN_EDGES`


class _Inputs(NamedTuple):
    candidates: Candidates
    negatives: str
    genome: Annotation
    tracks: list[TrackSource]
    max_loops: int
    seed: int


@dataclass(frozen=True)
class LoopPairs(Task[Study, AnchorPairs]):
    """The rows that all loop models of a cell line share. They are drawn from all its loops that have sequence."""

    cell: str
    negatives: str = DEFAULT_NEGATIVES

    def describe(self) -> str:
        return f"{self.cell}: loops with sequence and their {self.negatives} negatives"

    def inputs(self, study: Study) -> _Inputs:
        require_peak_sites(study, self.cell, "Learning loops from sequence")
        tracks = [study.track(self.cell, track) for track in study.tracks(self.cell)]
        settings = study.settings
        return _Inputs(
            Candidates(self.cell), self.negatives, genome_task(study), tracks, settings.max_loops, settings.seed
        )

    def compute(self, study: Study) -> Entries:
        inputs, genome = self.inputs(study), genome_of(study)
        assert genome is not None
        candidates, sites = study.run(inputs.candidates).pairs, study.run(Sites(self.cell)).sites
        report = Report("loops", f"loops with sequence, each with one undetected pair ({self.negatives})")
        usable = _with_sequence(candidates, sites, genome, holdout_of(study), report)
        rows = _balanced(usable, sites, self.negatives, inputs.max_loops, inputs.seed, report)
        yield AnchorPairs.rows(rows)
        yield AnchorPairs.bases(anchor_bases(genome, rows))
        yield AnchorPairs.chromatin(_chromatin(study, self.cell, rows))
        yield AnchorPairs.report(report)
