"""Moves loops onto sites. Unsnapped, a model would learn which file a row came from."""

import numpy as np
import pandas as pd

from ..genome.arrays import Array, best_of_each, expand_ranges
from ..genome.assembly import Assembly
from ..genome.intervals import points_within
from ..io.report import Report
from .coverage import assayed_chromosomes, sites_on
from .sites import site_axis

SNAP_REACH = 2000  # from an anchor's ends to its site
WITHOUT_SITES = "without a site at both ends"


def snap(starts: Array, ends: Array, axis: Array, strength: Array) -> Array:
    """The strongest site within each anchor ± 2 kb (of equals, the nearest to its middle), or -1."""
    anchor, site = points_within(starts - SNAP_REACH, ends + SNAP_REACH, axis)
    distance = np.abs(axis[site] - (starts[anchor] + ends[anchor]) // 2)
    return best_of_each(anchor, site, len(starts), -strength[site], distance)


def _anchors(loops: pd.DataFrame, assembly: Assembly, n: int) -> tuple[Array, Array]:
    shift = assembly.linear(loops["chrom"], 0)
    return shift + loops[f"start{n}"].to_numpy(), shift + loops[f"end{n}"].to_numpy()


def _sites_around(loops: pd.DataFrame, assembly: Assembly, axis: Array, n: int) -> tuple[Array, Array]:
    starts, ends = _anchors(loops, assembly, n)
    return np.searchsorted(axis, starts - SNAP_REACH), np.searchsorted(axis, ends + SNAP_REACH)


def snap_loops(
    loops: pd.DataFrame, sites: pd.DataFrame, assembly: Assembly, spans: tuple[int, int], report: Report
) -> pd.DataFrame:
    """The loops that are candidates, with left_site and right_site."""
    axis, strength = site_axis(sites, assembly), sites["strength"].to_numpy()
    one, other = (snap(*_anchors(loops, assembly, n), axis, strength) for n in (1, 2))
    loops = loops.assign(left_site=np.minimum(one, other), right_site=np.maximum(one, other))
    loops = report.drop(loops, loops["left_site"].to_numpy() < 0, WITHOUT_SITES)
    span = axis[loops["right_site"]] - axis[loops["left_site"]]
    loops = report.drop(loops, (span < spans[0]) | (span > spans[1]), "outside the span limits")
    listed = sites["blacklisted"].to_numpy()
    loops = report.drop(loops, listed[loops["left_site"]] | listed[loops["right_site"]], "in the blacklist")
    loops = report.drop(loops, loops.duplicated(["left_site", "right_site"]).to_numpy(), "on the same sites as another")
    stray = ~loops["chrom"].isin(assayed_chromosomes(loops["chrom"], sites_on(sites)))
    return report.drop(loops, stray.to_numpy(), "on chromosomes with almost no other loop")


def pairs_near(called: pd.DataFrame, assembly: Assembly, axis: Array) -> tuple[Array, Array]:
    """The left and right sites of every pair that lies within 2 kb of both anchors of a called loop."""
    loop, left = expand_ranges(*_sites_around(called, assembly, axis, 1))
    first, stop = _sites_around(called, assembly, axis, 2)
    row, right = expand_ranges(first[loop], stop[loop])
    return left[row], right
