"""All pairs of sites, labelled by the snapped loops.

A table of pairs has the columns chrom, left and right (positions), and left_site and right_site (rows of
the sites), in genome order.
"""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..engine.result import Parts
from ..engine.task import Task
from ..errors import InputError
from ..genome.arrays import Array, expand_ranges
from ..genome.assembly import Assembly
from ..io import limits
from ..io.report import Report
from ..study.study import Study
from .loops import PADDING, Loops
from .sites import Sites, has_peak_sites, site_axis, snap

MIN_ENRICHMENT = 2.0
_SHIFT = 1_000_000


def pairs_between(sites: pd.DataFrame, left: Array, right: Array) -> pd.DataFrame:
    position = sites["position"].to_numpy()
    chrom = pd.Categorical(sites["chrom"]).take(left)
    return pd.DataFrame(
        {
            "chrom": chrom,
            "left": position[left],
            "right": position[right],
            "left_site": left,
            "right_site": right,
        }
    )


def all_pairs(sites: pd.DataFrame, assembly: Assembly, min_span: int, max_span: int) -> pd.DataFrame:
    usable = np.flatnonzero(~sites["blacklisted"].to_numpy())
    axis = site_axis(sites, assembly)[usable]
    first, stop = np.searchsorted(axis, axis + min_span), np.searchsorted(axis, axis + max_span, "right")
    if (count := int((stop - first).sum())) > limits.MAX_CANDIDATES:
        raise InputError(
            f"{len(sites):,} sites make {count:,} candidate pairs; the limit is {limits.MAX_CANDIDATES:,}. "
            "Use stricter peaks or lower max_span."
        )
    left, right = expand_ranges(first, stop)
    return pairs_between(sites, usable[left].astype(np.int32), usable[right].astype(np.int32))


def pair_ids(left: Any, right: Any) -> Array:
    return np.asarray((np.asarray(left, dtype=np.int64) << 32) + np.asarray(right))


def as_loops(pairs: pd.DataFrame, strength: Any = np.nan) -> pd.DataFrame:
    """Pairs as a table of loops whose anchors are one base wide."""
    left, right = pairs["left"], pairs["right"]
    ends = {"start1": left, "end1": left + 1, "start2": right, "end2": right + 1}
    return pd.DataFrame({"chrom": pairs["chrom"], **ends, "strength": strength})


def _anchors(loops: pd.DataFrame, assembly: Assembly, n: int) -> tuple[Array, Array]:
    shift = assembly.linear(loops["chrom"], 0)
    return shift + loops[f"start{n}"].to_numpy(), shift + loops[f"end{n}"].to_numpy()


def _sites_around(loops: pd.DataFrame, assembly: Assembly, axis: Array, n: int, shift: int = 0) -> tuple[Array, Array]:
    starts, ends = _anchors(loops, assembly, n)
    return np.searchsorted(axis, starts + shift - PADDING), np.searchsorted(axis, ends + shift + PADDING)


def enrichment(loops: pd.DataFrame, assembly: Assembly, axis: Array) -> tuple[float, float]:
    """The share of anchors on a site, and the same for the anchors moved by 1 Mb."""
    on_site, moved = (
        float(np.mean([np.less(*_sites_around(loops, assembly, axis, n, shift)) for n in (1, 2)]))
        for shift in (0, _SHIFT)
    )
    return on_site, moved


def snap_loops(
    loops: pd.DataFrame, sites: pd.DataFrame, assembly: Assembly, spans: tuple[int, int], report: Report
) -> pd.DataFrame:
    """The loops that are candidates, with left_site and right_site."""
    axis, strength = site_axis(sites, assembly), sites["strength"].to_numpy()
    one, other = (snap(*_anchors(loops, assembly, n), axis, strength) for n in (1, 2))
    loops = loops.assign(left_site=np.minimum(one, other), right_site=np.maximum(one, other))
    loops = report.drop(loops, loops["left_site"].to_numpy() < 0, "without a site at both ends")
    span = axis[loops["right_site"]] - axis[loops["left_site"]]
    loops = report.drop(loops, (span < spans[0]) | (span > spans[1]), "outside the span limits")
    listed = sites["blacklisted"].to_numpy()
    loops = report.drop(loops, listed[loops["left_site"]] | listed[loops["right_site"]], "in the blacklist")
    return report.drop(loops, loops.duplicated(["left_site", "right_site"]).to_numpy(), "on the same sites as another")


def _near_calls(called: pd.DataFrame, assembly: Assembly, axis: Array) -> Array:
    """Ids of the pairs that lie inside the padded anchors of a called loop."""
    loop, left = expand_ranges(*_sites_around(called, assembly, axis, 1))
    first, stop = _sites_around(called, assembly, axis, 2)
    row, right = expand_ranges(first[loop], stop[loop])
    return pair_ids(left[row], right)


@dataclass(frozen=True)
class Candidates(Task):
    """Part `pairs`. For a cell line with loops they have `label` and `near_call`, beside `snapped` and `report`."""

    cell: str

    def describe(self) -> str:
        return f"{self.cell}: candidate pairs"

    def inputs(self, study: Study) -> Any:
        loops = Loops(self.cell) if study.line(self.cell).loops else None
        return [Sites(self.cell), loops, study.settings.min_span, study.settings.max_span]

    def compute(self, study: Study) -> Parts:
        assembly, spans = study.assembly, (study.settings.min_span, study.settings.max_span)
        sites = study.run(Sites(self.cell))["sites"]
        pairs = all_pairs(sites, assembly, *spans)
        if not study.line(self.cell).loops:
            return [("pairs", pairs)]
        loops, axis = study.run(Loops(self.cell)), site_axis(sites, assembly)
        report = Report("snapping", f"{len(sites):,} sites and {len(pairs):,} candidate pairs")
        if has_peak_sites(study, self.cell):
            for file in Loops(self.cell).files(study):
                on_site, moved = enrichment(study.run(file)["loops"], assembly, axis)
                evidence = f"{on_site:.0%} of its anchors lie on a site, against {moved:.0%} when moved by 1 Mb"
                if assembly.checked and on_site < MIN_ENRICHMENT * moved:
                    raise assembly.mismatch(f"{file.options.file} (or the peak file of {self.cell}'s sites)", evidence)
                report.notes.append(f"Assembly check of a loop file: {evidence}.")
        snapped = snap_loops(loops["loops"], sites, assembly, spans, report)
        if snapped.empty:
            raise InputError(f"No loop of {self.cell} joins two of its sites: dropped {report.losses}.")
        ids = pair_ids(pairs["left_site"], pairs["right_site"])
        pairs["label"] = np.isin(ids, pair_ids(snapped["left_site"], snapped["right_site"]))
        pairs["near_call"] = np.isin(ids, _near_calls(loops["called"], assembly, axis))
        return [("pairs", pairs), ("snapped", snapped), ("report", asdict(report))]
