"""The CTCF motif at each site: scanned where there is sequence, and from the motif file where there is none.

A motif table has the columns chrom, start, end, strand, score (in bits) and scanned, in genome order.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, OptionalPart
from ..engine.task import Task
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.dna import UNKNOWN, Genome
from ..io.motif_matrix import BASES, ctcf_probabilities
from ..io.report import Report
from ..pairs.coverage import name_some
from ..pairs.sites import Sites
from ..study.inputs.annotations import MOTIF_MATRIX, MOTIFS
from ..study.inputs.genome import GENOME, genome_of
from ..study.inputs.one_file import Annotation, Rows
from ..study.study import Study
from .listed_scores import listed_bits

SCAN_REACH = 60  # from a summit to the middle of its motif
LEAST_BITS = 3.0  # a weaker best match is no motif
_BACKGROUND = 0.25  # each base's chance outside a motif
_WORD = 4  # bases that are scored by one look-up
_BLOCK = 256  # windows that are scored at a time, which fit the processor's cache


@dataclass(frozen=True, eq=False)
class MotifMatrix:
    """`probabilities` is (length, 4): each position's chances of A, C, G and T, none of them 0."""

    name: str
    probabilities: Array

    def __len__(self) -> int:
        return len(self.probabilities)

    @cached_property
    def log_odds(self) -> Array:
        """(length, 4), in bits over equally likely bases."""
        return np.asarray(np.log2(self.probabilities / _BACKGROUND))

    @cached_property
    def word_scores(self) -> list[Array]:
        """For each run of `_WORD` positions, (words, 2): what a word of bases adds on either strand."""
        both = np.zeros((len(self) + -len(self) % _WORD, UNKNOWN + 1, 2))
        both[: len(self), :UNKNOWN] = np.stack([self.log_odds, self.log_odds[::-1, ::-1]], axis=-1)
        both[: len(self), UNKNOWN] = -np.inf
        words = np.indices([UNKNOWN + 1] * _WORD).reshape(_WORD, -1)
        return [both[first + np.arange(_WORD)[:, None], words].sum(axis=0) for first in range(0, len(self), _WORD)]


class Matches(NamedTuple):
    """The best match in each window."""

    score: Array  # in bits; -inf where no stretch of known bases is as long as the motif
    offset: Array  # of the match's leftmost base
    strand: Array  # +1 or -1


@cache
def ctcf_matrix() -> MotifMatrix:
    """JASPAR's MA0139.1."""
    return MotifMatrix("CTCF (JASPAR MA0139.1)", ctcf_probabilities())


def matrix_of(study: Study) -> MotifMatrix:
    """The study's `motif_matrix`, or else CTCF's. A task that uses it has `MOTIF_MATRIX.task` among its inputs."""
    task = MOTIF_MATRIX.task(study.spec)
    if task is None:
        return ctcf_matrix()
    rows = study.run(task).rows
    return MotifMatrix(rows["name"].iloc[0], rows[BASES].to_numpy())


def match_scores(windows: Array, matrix: MotifMatrix) -> Array:
    """(windows, offsets, 2): the bits of every match, forward and reverse. One over an unknown base has -inf."""
    count, width = windows.shape
    bases = np.pad(windows, [(0, 0), (0, _WORD - 1)]).astype(np.intp)
    words = np.zeros((count, width), dtype=np.intp)
    for place in range(_WORD):
        words = words * (UNKNOWN + 1) + bases[:, place : place + width]
    offsets = width - len(matrix) + 1
    scores = np.zeros((count, offsets, 2))
    for run, table in enumerate(matrix.word_scores):
        scores += table.take(words[:, run * _WORD : run * _WORD + offsets], axis=0)
    return scores


def best_matches(windows: Array, matrix: MotifMatrix) -> Matches:
    """`windows` is (count, width) of base codes. Of equal matches the leftmost wins, and then the forward one."""
    count, width = windows.shape
    score, place = np.full(count, -np.inf), np.zeros(count, dtype=np.int64)
    if width >= len(matrix):
        for first in range(0, count, _BLOCK):
            block = slice(first, first + _BLOCK)
            scores = match_scores(windows[block], matrix)
            scores = scores.reshape(len(scores), -1)
            place[block] = scores.argmax(axis=1)
            score[block] = scores[np.arange(len(scores)), place[block]]
    offset, is_reverse = np.divmod(place, 2)
    return Matches(score, offset, np.where(is_reverse, -1, 1))


def scan_window(summits: Array, matrix: MotifMatrix) -> tuple[Array, int]:
    """The starts and the width of the windows that hold every match within reach of these summits."""
    return summits - SCAN_REACH - len(matrix) // 2, 2 * SCAN_REACH + len(matrix)


def _windows_around(chroms: pd.Series, summits: Array, genome: Genome | None, matrix: MotifMatrix) -> Array:
    starts, width = scan_window(summits, matrix)
    if genome is None:
        return np.full((len(starts), width), UNKNOWN, dtype=np.uint8)
    return genome.windows(chroms.to_numpy(), starts, width)


def has_sequence(windows: Array) -> Array:
    """Whether most bases of each window are known."""
    return np.asarray((windows != UNKNOWN).mean(axis=-1) > 0.5)


def _scan(sites: pd.DataFrame, genome: Genome | None, matrix: MotifMatrix) -> pd.DataFrame:
    """The best match, however poor, of each site that has sequence. The index is the site's row number."""
    summits = sites["position"].to_numpy()
    windows = _windows_around(sites["chrom"], summits, genome, matrix)
    rows = np.flatnonzero(has_sequence(windows))
    matches = best_matches(windows[rows], matrix)
    start = scan_window(summits[rows], matrix)[0] + matches.offset
    columns = {"chrom": sites["chrom"].to_numpy()[rows], "start": start, "end": start + len(matrix)}
    strand = np.where(matches.strand > 0, "+", "-")
    return pd.DataFrame(columns | {"strand": strand, "score": matches.score, "scanned": True}, index=rows)


def _motif_table(
    best: pd.DataFrame,
    sites: pd.DataFrame,
    genome: Genome | None,
    matrix: MotifMatrix,
    listed: pd.DataFrame | None,
    assembly: Assembly,
) -> pd.DataFrame:
    motifs = best[best["score"] >= LEAST_BITS]
    if listed is not None:
        bits = listed_bits(listed, sites, assembly, SCAN_REACH, best["score"].to_numpy().clip(min=0))
        listed = listed.assign(score=bits, scanned=False)[motifs.columns]
        if genome is not None:
            middles = (listed["start"] + listed["end"]).to_numpy() // 2
            listed = listed[~has_sequence(_windows_around(listed["chrom"], middles, genome, matrix))]
        motifs = pd.concat([motifs, listed])
    order = np.argsort(assembly.linear(motifs["chrom"], motifs["start"]), kind="stable")
    return motifs.iloc[order].astype({"chrom": str, "strand": str}).reset_index(drop=True)


def site_motifs(
    sites: pd.DataFrame, genome: Genome | None, matrix: MotifMatrix, listed: pd.DataFrame | None, assembly: Assembly
) -> pd.DataFrame:
    """A motif table: each site's best match from `LEAST_BITS` up, and the `listed` rows where there is no sequence.

    Listed scores are put on the scan's scale, so without a genome this gives a motif file's rows in bits. Only listed
    motifs can lie away from the sites: a feature that counted those would tell where there is sequence.
    """
    return _motif_table(_scan(sites, genome, matrix), sites, genome, matrix, listed, assembly)


def _unscanned(sites: pd.DataFrame, scanned: pd.Index, has_file: bool) -> str | None:
    """Which sites have no sequence, and what became of them."""
    chroms = sites["chrom"].reset_index(drop=True)
    lacking = chroms.drop(scanned)
    if lacking.empty:
        return None
    in_part = set(chroms[scanned])
    whole = [chrom for chrom in lacking.unique() if chrom not in in_part]
    partly = [chrom for chrom in lacking.unique() if chrom in in_part]
    places = [f"all on {name_some(whole)}"] if whole else []
    if partly:
        places.append(f"some on {name_some(partly)}")
    outcome = (
        "They use the motif file." if has_file else "They have no motif. Give a whole genome, or a motif file too."
    )
    return f"The genome has no sequence at {len(lacking):,} of {len(sites):,} sites ({'; '.join(places)}). {outcome}"


class ScannedMotifs(Rows):
    """A motif table, and a sentence on the sites without sequence if there are any."""

    unscanned = OptionalPart[str]()


class _Inputs(NamedTuple):
    sites: Sites
    genome: Annotation | None
    matrix: Annotation | None
    listed: Annotation | None


@dataclass(frozen=True)
class SiteMotifs(Task[Study, ScannedMotifs]):
    """The motif table of a cell line's sites."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: scanning the sites for motifs"

    def inputs(self, study: Study) -> _Inputs:
        spec = study.spec
        return _Inputs(Sites(self.cell), GENOME.task(spec), MOTIF_MATRIX.task(spec), MOTIFS.task(spec))

    def compute(self, study: Study) -> Entries:
        inputs, genome, matrix = self.inputs(study), genome_of(study), matrix_of(study)
        sites = study.run(inputs.sites).sites
        listed = study.run(inputs.listed).rows if inputs.listed else None
        best = _scan(sites, genome, matrix)
        motifs = _motif_table(best, sites, genome, matrix, listed, study.assembly)
        found = int(motifs["scanned"].sum())
        report = Report("motifs", f"sites scanned for {matrix.name}", found)
        report.count(f"without a match of {LEAST_BITS:g} bits", len(best) - found)
        report.count("without sequence", len(sites) - len(best))
        yield ScannedMotifs.rows(motifs)
        yield ScannedMotifs.report(report)
        unscanned = _unscanned(sites, best.index, listed is not None)
        if unscanned:
            yield ScannedMotifs.unscanned(unscanned)


def motifs_task(study: Study, cell: str) -> SiteMotifs | Annotation | None:
    """The scan if the study has a genome, or else its motif file, whose scores are as the file gives them."""
    return SiteMotifs(cell) if GENOME.task(study.spec) else MOTIFS.task(study.spec)
