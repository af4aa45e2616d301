"""Windows of sequence on a track's summits, each with a negative, and the folds that all sequence models share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.parts import Entries, Part, Reported
from ...engine.task import Getter, Task
from ...errors import InputError
from ...genome.arrays import Array
from ...genome.dna import Genome
from ...io.report import Report
from ...learning import cross_validation
from ...learning.splits import Holdout, Split, fold_splits
from ...pairs.sites import has_sites, site_source, site_track, thin
from ...study.inputs.annotations import BLACKLIST, GENES
from ...study.inputs.genome import GENOME, genome_of
from ...study.inputs.one_file import Annotation
from ...study.study import Study
from ...tracks.source import TrackSource
from .negatives import (
    GENOMIC,
    MARGIN,
    NEGATIVES,
    REACH,
    READ_WIDTH,
    SHUFFLED,
    WIDTH,
    Background,
    gc_counts,
    is_complete,
    middle,
    redrawn_from_trimers,
)

__all__ = [
    "GENOMIC", "MARGIN", "NEGATIVES", "NO_GENOME", "REACH", "READ_WIDTH", "SHUFFLED", "SITES", "WIDTH",
    "BindingWindows", "Windows", "genome_task", "holdout_of", "is_sequence_only", "middle", "peak_tracks",
    "sequence_splits", "too_few",
]  # fmt: skip

NO_GENOME = (
    'The sequence models need the genome\'s DNA. Add the line genome = "FILE" at the top of the study file, with a '
    "FASTA or 2bit file of its assembly. For a named assembly, the dashboard's Data page can get it from UCSC."
)
SITES = "sites"  # stands for a track where a cell line's sites are a peak file of their own
FEWEST_PEAKS = 20  # to train on, in every fold
_CHOICE_STREAM, _NEGATIVES_STREAM = 2, 3  # keep these draws apart from others of the same seed
_BLOCK = 20_000  # windows that are read at a time, to see whether they have sequence


def genome_task(study: Study) -> Annotation:
    """The genome, for a task's inputs. Without one, an `InputError` says how to add it."""
    task = GENOME.task(study.spec)
    if task is None:
        raise InputError(NO_GENOME)
    return task


def holdout_of(study: Study, get: Getter | None = None) -> Holdout:
    """The study's groups and folds. A task that uses them has `genome_task` beneath it."""
    lengths = (get or study.run)(genome_task(study)).rows
    return Holdout.of(dict(zip(lengths["chrom"], lengths["length"], strict=True)))


def sequence_splits(rows: pd.DataFrame, study: Study) -> list[Split]:
    """For rows with the column `group`. A group is in the same fold for every model of a study."""
    return fold_splits(rows["group"], holdout_of(study).fold_of)


def too_few(rows: pd.DataFrame, splits: list[Split]) -> str | None:
    """Why rows with a `label` cannot be cross-validated in these splits, if they cannot."""
    labels = rows["label"].to_numpy()
    if labels.sum() > FEWEST_PEAKS and len(splits) == 1:
        chroms = ", ".join(rows["chrom"].unique())
        return (
            f"all its windows lie in one fold, on {chroms}. Give a genome of only that part, which is cut into blocks"
        )
    if min((labels[split.train].sum() for split in splits), default=0) < FEWEST_PEAKS:
        return f"it has {labels.sum():,} usable peaks, and every fold needs {FEWEST_PEAKS} to train on"
    return None


def _site_file(study: Study, cell: str) -> TrackSource | None:
    """The peaks that `sites` names, if they are none of the tracks and no track has their name."""
    is_apart = study.line(cell).sites and not site_track(study, cell) and not study.track_named(cell, SITES)
    return site_source(study, cell) if is_apart else None


def peak_tracks(study: Study, cell: str) -> list[str]:
    """The names of all that has summits: `SITES` for a peak file of sites, then the tracks that are called peaks."""
    tracks = [track for track in study.tracks(cell) if study.track(cell, track).is_peaks(study)]
    return [SITES, *tracks] if _site_file(study, cell) else tracks


def _peaks_named(study: Study, cell: str, name: str) -> TrackSource:
    site_file = _site_file(study, cell) if name == SITES else None
    return site_file or study.track(cell, name)


def is_sequence_only(study: Study, cell: str) -> bool:
    """Whether the cell line has peaks and a genome, but nothing to pair, as with a bacterium's transcription factor."""
    return bool(GENOME.source(study.spec)) and not has_sites(study, cell) and bool(peak_tracks(study, cell))


def _bases_at(rows: pd.DataFrame, genome: Genome) -> Array:
    return genome.windows(rows["chrom"], rows["position"] - REACH, WIDTH)


def _usable(summits: pd.DataFrame, genome: Genome, holdout: Holdout, report: Report) -> pd.DataFrame:
    """Columns chrom, position and group."""
    summits = report.drop(summits, summits["blacklisted"].to_numpy(), "in the blacklist")
    complete = summits["chrom"].isin(genome.chromosomes).to_numpy(copy=True)
    on_genome = np.flatnonzero(complete)
    for first in range(0, len(on_genome), _BLOCK):
        block = on_genome[first : first + _BLOCK]
        complete[block] = is_complete(_bases_at(summits.iloc[block], genome))
    summits = report.drop(summits, ~complete, "without sequence")
    starts = summits["position"] - REACH
    summits = report.drop(summits, ~holdout.within_one(summits["chrom"], starts, starts + WIDTH), "across two blocks")
    groups = holdout.groups(summits["chrom"], summits["position"])
    return summits[["chrom", "position"]].assign(group=groups).astype({"chrom": str, "group": str})


def _matched_positions(
    positives: pd.DataFrame,
    genome: Genome,
    holdout: Holdout,
    avoided: pd.DataFrame,
    genes: pd.DataFrame | None,
    rng: np.random.Generator,
) -> Array:
    """The middle of each positive's genomic negative, which lies in its own group, or -1."""
    positions, gc = positives["position"].to_numpy(), gc_counts(_bases_at(positives, genome))
    found, members = np.full(len(positives), -1), positives.groupby("group").indices
    for group, chrom, start, end in holdout.extents.itertuples(index=False):
        if group in members:
            rows = members[group]
            genes_here = None if genes is None else genes[genes["chrom"] == chrom]
            background = Background(genome, chrom, start, end, avoided[avoided["chrom"] == chrom], genes_here)
            found[rows] = background.matches(positions[rows], gc[rows], rng)
    return found


class Windows(Reported):
    """All positives in genome order, and then the negative of each in the same order. There may be none."""

    rows = Part[pd.DataFrame]()  # chrom, position, label and group; a shuffled negative has its peak's place
    bases = Part[Array]()  # (rows, WIDTH) codes, all known


class _Inputs(NamedTuple):
    peaks: TrackSource
    negatives: str
    genome: Annotation
    blacklist: Annotation | None
    genes: Annotation | None
    max_windows: int
    seed: int


@dataclass(frozen=True)
class BindingWindows(Task[Study, Windows]):
    """Windows on the summits of one peak track, and as many negatives of one kind."""

    cell: str
    track: str
    negatives: str = GENOMIC

    def describe(self) -> str:
        return f"{self.cell}: {self.track} windows and their {self.negatives} negatives"

    def inputs(self, study: Study) -> _Inputs:
        return _Inputs(
            _peaks_named(study, self.cell, self.track),
            self.negatives,
            genome_task(study),
            BLACKLIST.task(study.spec),
            GENES.task(study.spec) if self.negatives == GENOMIC else None,
            study.settings.max_windows,
            study.settings.seed,
        )

    def methods(self, study: Study) -> Mapping[str, object]:
        return {"cross_validation": cross_validation.VERSION}

    def compute(self, study: Study) -> Entries:
        inputs, genome, holdout = self.inputs(study), genome_of(study), holdout_of(study)
        assert genome is not None
        peaks = inputs.peaks.peaks(study)
        blacklist = study.run(inputs.blacklist).rows if inputs.blacklist else None
        report = Report("peaks", f"windows with {self.negatives} negatives")

        summits = thin(peaks, study.assembly, blacklist, spacing=WIDTH - 1)
        report.count("overlapping a stronger peak's window", len(peaks) - len(summits))
        positives = _usable(summits, genome, holdout, report)
        ranks = np.random.default_rng([inputs.seed, _CHOICE_STREAM]).permutation(len(positives))
        positives = report.drop(positives, ranks >= inputs.max_windows, "above max_windows")

        rng = np.random.default_rng([inputs.seed, _NEGATIVES_STREAM])
        if self.negatives == SHUFFLED:
            negatives, negative_bases = positives, redrawn_from_trimers(_bases_at(positives, genome), rng)
        else:
            # A window reaches beyond a narrow peak, and no negative may share bases with it.
            around = peaks.assign(start=peaks["summit"] - REACH, end=peaks["summit"] + REACH + 1)
            avoided = pd.concat(
                each[["chrom", "start", "end"]] for each in (peaks, around, blacklist) if each is not None
            )
            genes = study.run(inputs.genes).rows if inputs.genes else None
            found = _matched_positions(positives, genome, holdout, avoided, genes, rng)
            positives = report.drop(positives, found < 0, "without a matching negative")
            negatives = positives.assign(position=found[found >= 0])
            negative_bases = _bases_at(negatives, genome)
            if genes is None:
                report.notes.append("The study has no genes, so negatives are matched on GC alone.")

        rows = pd.concat([positives.assign(label=True), negatives.assign(label=False)], ignore_index=True)
        yield Windows.rows(rows[["chrom", "position", "label", "group"]])
        yield Windows.bases(np.concatenate([_bases_at(positives, genome), negative_bases]))
        yield Windows.report(report)
