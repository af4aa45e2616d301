"""Why one cell line may lack another's loop: how their sites differ there."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...engine.task import Getter
from ...features.scale import common_scale
from ...features.site_signal import SiteSignal, signal_at
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...pairs.sites import Sites, relative_strength
from ...study.study import Study
from ..prediction.formula import occupancy
from .shared_sites import SITES, SharedSites, at_own_summits, counterparts

# What the other cell line has at the loop's place.
REASONS = (
    "No site at either anchor",
    "No site at the left anchor",
    "No site at the right anchor",
    "A weaker left anchor",
    "A weaker right anchor",
    "More blocking between",
    "Sites about as good",
)
UNEXPLAINED = REASONS[-1]
# Only predicted loops have these.
LESS_OVERALL, RIVALS = "Less binding overall", "A change at other sites nearby"
BEYOND_REACH, WITHIN_NOISE = "An anchor beyond the peak list's reach", "A drop within noise"
_LEAST_TERM = np.log(1.25)  # a smaller ratio is no reason for a score to halve
TELLING_RATIO = 2  # of the two lines' formula scores, from which a difference gets a reason
_TINY = 1e-12  # keeps the logarithm of a site without signal finite


def _passage(weights: Array, left: Array, right: Array) -> Array:
    """The log-chance by the Xi & Beer formula of passing the sites between each two."""
    passing = occupancy(weights)[1]
    return np.asarray(passing[np.maximum(right, left + 1)] - passing[left + 1])


def _log_terms(sites: pd.DataFrame, left: Array, right: Array) -> Array:
    """(pairs, 3): the left anchor's, the right anchor's and the passage's part of the Xi & Beer log-score."""
    weights = relative_strength(sites)
    bound = np.log(occupancy(weights)[0] + _TINY)
    return np.column_stack([bound[left], bound[right], _passage(weights, left, right)])


def with_reasons(pairs: pd.DataFrame, sites: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """Adds the `reason` why the other line may lack each of a line's observed loops.

    Motifs are the same in both lines, so the ratio of their formula scores is a product of three terms. Where it
    is at least 2, the largest term is the reason.
    """
    ends = pairs[["left_site", "right_site"]].to_numpy().T
    found = counterparts(sites, others, assembly)[ends]
    lost = _log_terms(sites, *ends) - _log_terms(others, *found)
    no_left, no_right = found < 0
    telling = lost.sum(axis=1) >= np.log(TELLING_RATIO)
    causes = [no_left & no_right, no_left, no_right, *(telling & (lost.argmax(axis=1) == term) for term in range(3))]
    return pairs.assign(reason=pd.Categorical.from_codes(np.select(causes, range(len(causes)), len(causes)), REASONS))


def predicted_reasons(
    shared: SharedSites, factors: Mapping[str, float], ends: Array, of_first: Array
) -> pd.Categorical:
    """Why one sample scores each pair of sites (pairs, 2) lower. `of_first` is whether that is the second sample.

    It is the largest of the differences beyond noise: at an anchor, between the anchors, or overall.
    """
    sites, (left, right) = shared.heights[SITES], ends.T
    way, lacking = np.where(of_first, 1, -1), np.where(of_first, 1, 0)
    at_summit = [heights for column, heights in shared.heights.items() if not column.startswith("around:")]
    log_folds = np.array([-np.diff(np.log(heights.firm_levels + _TINY), axis=0)[0] for heights in at_summit])
    first, second = (_passage(weights, left, right) for weights in sites.weights(sites.firm_levels))
    overall = -np.log([1, *factors.values()])
    terms = [
        (way * log_folds[:, left]).max(axis=0),
        (way * log_folds[:, right]).max(axis=0),
        way * (first - second),
        2 * np.outer(overall, way).max(axis=0),  # it acts at both anchors
        np.full(len(ends), _LEAST_TERM),
    ]
    no_left, no_right = (sites.differs[end] & ~sites.seen[lacking, end] for end in (left, right))
    absences = [no_left & no_right, no_left, no_right]
    codes = np.select(absences, range(len(absences)), len(absences) + np.argmax(terms, axis=0))
    return pd.Categorical.from_codes(codes, [*REASONS[:-1], LESS_OVERALL, RIVALS])


def anchor_signals(
    study: Study, loop: pd.Series, cells: Sequence[str], tracks: Sequence[str], get: Getter
) -> pd.DataFrame:
    """Each track at a loop's anchors, as a percentile of its cell line's sites. Columns are (side, cell line)."""
    columns, ends = {}, pd.DataFrame({"chrom": loop["chrom"], "position": [loop["left"], loop["right"]]})
    for cell in cells:
        anchors = at_own_summits(ends, get(Sites(cell)).sites, study.assembly)
        scaled = [
            common_scale(signal_at(study.signal(cell, track, get), anchors), get(SiteSignal(cell, track)).signal)
            for track in tracks
        ]
        columns["left", cell], columns["right", cell] = np.transpose(scaled)
    return pd.DataFrame(columns, tracks).sort_index(axis=1, level=0, sort_remaining=False)
