"""Why one cell line may lack another's loop: how their sites differ there."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...engine.task import Getter
from ...features.scale import common_scale
from ...features.site_signal import SiteSignal, signal_at
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...pairs.sites import relative_strength, site_axis
from ...pairs.snapping import snap
from ...study.study import Study
from ..prediction.formula import occupancy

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
TELLING_RATIO = 2  # of the two lines' formula scores, from which a difference gets a reason
_TINY = 1e-12  # keeps the logarithm of a site without signal finite


def _log_terms(sites: pd.DataFrame, left: Array, right: Array) -> Array:
    """(pairs, 3): the left anchor's, the right anchor's and the passage's part of the Xi & Beer log-score."""
    bound, passing = occupancy(relative_strength(sites))
    between = passing[np.maximum(right, left + 1)] - passing[left + 1]
    return np.column_stack([np.log(bound[left] + _TINY), np.log(bound[right] + _TINY), between])


def with_reasons(pairs: pd.DataFrame, sites: pd.DataFrame, others: pd.DataFrame, assembly: Assembly) -> pd.DataFrame:
    """Adds `reason`, and `other_left` and `other_right`: the other line's sites, or else the pair's own places.

    Motifs are the same in both lines, so the ratio of their formula scores is a product of three terms. Where it
    is at least 2, the largest term is the reason.
    """
    axis, found, places = site_axis(others, assembly), [], {}
    for side in ("left", "right"):
        anchor = assembly.linear(pairs["chrom"], pairs[side])
        site = snap(anchor, anchor + 1, axis, others["strength"].to_numpy())
        found.append(site)
        places[f"other_{side}"] = np.where(site < 0, pairs[side], others["position"].to_numpy()[site])
    lost = _log_terms(sites, *pairs[["left_site", "right_site"]].to_numpy().T) - _log_terms(others, *found)
    no_left, no_right = np.less(found, 0)
    telling = lost.sum(axis=1) >= np.log(TELLING_RATIO)
    causes = [no_left & no_right, no_left, no_right, *(telling & (lost.argmax(axis=1) == term) for term in range(3))]
    reason = pd.Categorical.from_codes(np.select(causes, range(len(causes)), len(causes)), REASONS)
    return pairs.assign(**places, reason=reason)


def anchor_signals(study: Study, loop: pd.Series, other: str, tracks: Sequence[str], get: Getter) -> pd.DataFrame:
    """Each track at a loop's anchors, as a percentile of its cell line's sites. Columns are (side, cell line)."""
    columns = {}
    for cell, prefix in ((loop["cell"], ""), (other, "other_")):
        anchors = pd.DataFrame({"chrom": loop["chrom"], "position": loop[[f"{prefix}left", f"{prefix}right"]].tolist()})
        scaled = [
            common_scale(signal_at(study.signal(cell, track, get), anchors), get(SiteSignal(cell, track)).signal)
            for track in tracks
        ]
        columns["left", cell], columns["right", cell] = np.transpose(scaled)
    return pd.DataFrame(columns, tracks).sort_index(axis=1, level=0, sort_remaining=False)
