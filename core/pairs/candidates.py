"""All pairs of sites, labelled by the snapped loops.

A table of pairs has the columns chrom, left and right (positions), and left_site and right_site (rows of
the sites), in genome order.
"""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..engine.parts import Entries, OptionalPart, Part, Result, as_report
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array, expand_ranges
from ..genome.assembly import Assembly
from ..genome.loop_genes import GENE_COLUMNS
from ..io import limits
from ..io.report import Report
from ..study.study import Study
from .coverage import name_some
from .enrichment import site_enrichment
from .loops import Loops, loop_sources
from .sites import Sites, has_peak_sites, site_axis
from .snapping import pairs_near, snap_loops


def _partners(sites: pd.DataFrame, assembly: Assembly, min_span: int, max_span: int) -> tuple[Array, Array, Array]:
    """The rows of the usable sites, and for each the range of those that it pairs with."""
    usable = np.flatnonzero(~sites["blacklisted"].to_numpy()).astype(np.int32)
    axis = site_axis(sites, assembly)[usable]
    return usable, np.searchsorted(axis, axis + min_span), np.searchsorted(axis, axis + max_span, "right")


def count_pairs(sites: pd.DataFrame, assembly: Assembly, min_span: int, max_span: int) -> int:
    """The length of `all_pairs`, without making them."""
    _, first, stop = _partners(sites, assembly, min_span, max_span)
    return int((stop - first).sum())


def all_pairs(sites: pd.DataFrame, assembly: Assembly, min_span: int, max_span: int) -> pd.DataFrame:
    """Every two sites outside the blacklist whose distance is within the limits."""
    count = count_pairs(sites, assembly, min_span, max_span)
    if count > limits.MAX_CANDIDATES:
        raise InputError(
            f"{len(sites):,} sites make {count:,} candidate pairs; the limit is {limits.MAX_CANDIDATES:,}. "
            "Use stricter peaks or lower max_span."
        )
    usable, first, stop = _partners(sites, assembly, min_span, max_span)
    left, right = (usable[end] for end in expand_ranges(first, stop))
    position, chrom = sites["position"].to_numpy(), pd.Categorical(sites["chrom"]).take(left)
    columns = {"chrom": chrom, "left": position[left], "right": position[right], "left_site": left, "right_site": right}
    return pd.DataFrame(columns, copy=False)


def pair_ids(left: Any, right: Any) -> Array:
    """One number for each two rows of sites."""
    return np.asarray((np.asarray(left, dtype=np.int64) << 32) + np.asarray(right))


def is_among(pairs: pd.DataFrame, left_sites: Any, right_sites: Any) -> Array:
    """Whether each pair joins one of these couples of sites."""
    ids = pd.Series(pair_ids(pairs["left_site"], pairs["right_site"]), copy=False)
    return np.asarray(ids.isin(pair_ids(left_sites, right_sites)).to_numpy())


def as_loops(pairs: pd.DataFrame, strength: Any = np.nan) -> pd.DataFrame:
    """Pairs as a table of loops whose anchors are one base wide. Their genes stay with them."""
    left, right = pairs["left"], pairs["right"]
    genes = {column: pairs[column] for column in GENE_COLUMNS if column in pairs}
    ends = {"start1": left, "end1": left + 1, "start2": right, "end2": right + 1}
    return pd.DataFrame({"chrom": pairs["chrom"], **ends, "strength": strength, **genes})


def _with_assayed(pairs: pd.DataFrame) -> pd.DataFrame:
    """Format 1 took loops to be called on every chromosome."""
    return pairs.assign(assayed=True) if "label" in pairs and "assayed" not in pairs else pairs


class CandidateTable(Result):
    """Where the cell line has loops, its `pairs` also have these columns.

    `label`: an observed loop. `near_call`: within 2 kb of any called loop, even a filtered one. `assayed`: on a
    chromosome where loops were called; only those pairs may be trained or tested on.
    """

    pairs = Part[pd.DataFrame](_with_assayed)
    snapped = OptionalPart[pd.DataFrame]()  # the loops that are candidates, with left_site and right_site
    report = OptionalPart[Report](as_report, asdict, keep=False)

    def chromosomes(self, assayed: bool = True) -> list[str]:
        """Those with candidates on which loops were called, or those on which none were."""
        pairs = self.pairs
        return [str(chrom) for chrom in pairs["chrom"][pairs["assayed"] == assayed].unique()]


class _Inputs(NamedTuple):
    sites: Sites
    loops: Loops | None
    min_span: int
    max_span: int


@dataclass(frozen=True)
class Candidates(Task[Study, CandidateTable]):
    """Every pair of sites that could form a loop."""

    version = 2

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: candidate pairs"

    def inputs(self, study: Study) -> _Inputs:
        loops = Loops(self.cell) if study.line(self.cell).has_loops else None
        return _Inputs(Sites(self.cell), loops, study.settings.min_span, study.settings.max_span)

    def _check_assembly(self, study: Study, axis: Array, report: Report) -> None:
        for file in loop_sources(study, self.cell):
            found = site_enrichment(study.run(file).loops, study.assembly, axis)
            evidence = found.evidence()
            if study.assembly.checked and found.verdict == "mismatch":
                what = f"{file.source(study)} (or the peak file of {self.cell}'s sites)"
                raise study.assembly.mismatch(what, evidence)
            report.notes.append(f"Assembly check of a loop file: {evidence}.")

    def compute(self, study: Study) -> Entries:
        inputs, assembly = self.inputs(study), study.assembly
        sites = study.run(inputs.sites).sites
        pairs = all_pairs(sites, assembly, inputs.min_span, inputs.max_span)
        if inputs.loops is None:
            return [CandidateTable.pairs(pairs)]
        loops, axis = study.run(inputs.loops), site_axis(sites, assembly)
        report = Report("snapping", f"{len(sites):,} sites and {len(pairs):,} candidate pairs")
        if has_peak_sites(study, self.cell):
            self._check_assembly(study, axis, report)
        snapped = snap_loops(loops.loops, sites, assembly, (inputs.min_span, inputs.max_span), report)
        if snapped.empty:
            raise InputError(f"No loop of {self.cell} joins two of its sites: dropped {report.losses}.")
        pairs["label"] = is_among(pairs, snapped["left_site"], snapped["right_site"])
        pairs["near_call"] = is_among(pairs, *pairs_near(loops.called, assembly, axis))
        pairs["assayed"] = pairs["chrom"].isin(snapped["chrom"].unique())
        unknown = pairs["chrom"][~pairs["assayed"]]
        if len(unknown):
            report.notes.append(
                f"Loops were called on {name_some(list(pairs['chrom'][pairs['assayed']].unique()))}. The "
                f"{len(unknown):,} pairs on {name_some(list(unknown.unique()))} are neither trained nor tested on."
            )
        return [CandidateTable.pairs(pairs), CandidateTable.snapped(snapped), CandidateTable.report(report)]
