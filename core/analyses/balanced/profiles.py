"""A model's importance as shares by track and bin, and the level that noise reaches."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...features.subsets import Subset
from ...genome.arrays import Array
from ...genome.windows import BINS, REGIONS
from ...learning.evaluation import Classification
from ...study.study import Study
from .importance import ColumnImportance, Importance

AT_ANCHORS = "At the anchors"
ZONES = {
    AT_ANCHORS: ("Left anchor", "Right anchor"),
    "Inside the loop": ("Inside",),
    "Outside": ("Left flank", "Right flank"),
}
# Another shuffle's tallest bin would pass this one's half of the time, but twice its height only rarely.
_IMPORTANCE_MARGIN = 2
# Beside a strong signal, trees also give some importance to bins that only help to read it.
_SHARE_MARGIN = 1.5


@dataclass(frozen=True)
class Profile:
    """Shares of a model's importance, (tracks, 1500). They add to 1; bins outside the subset are 0."""

    tracks: tuple[str, ...]
    shares: Array
    total: float = 1.0  # the importance that they are shares of

    @classmethod
    def of(cls, study: Study, cell: str, subset: Subset, result: ColumnImportance | Classification) -> "Profile":
        """From a fit on all bins of the cell line's subset."""
        matrix = Importance(cell, subset).matrix(study)
        values = np.zeros((len(matrix.tracks), BINS))
        if result.importance is not None:
            values[:, matrix.kept] = result.importance["value"].to_numpy().reshape(len(matrix.tracks), -1)
        total = float(values.sum()) or 1.0
        return cls(matrix.tracks, values / total, total)

    def noise_level(self, shuffled: "Profile") -> float:
        """The share that noise rarely gives any bin of any track, from the same fit on shuffled labels.

        A bin must pass that fit's tallest both in importance and in share. The margin in share is the smaller, as
        shares add to 1 however little a fit has learnt, and so overstate noise.
        """
        margin = max(_IMPORTANCE_MARGIN * shuffled.total / self.total, _SHARE_MARGIN)
        return float(margin * shuffled.shares.max())

    def by_track(self) -> pd.Series:
        """Each track's total."""
        return pd.Series(self.shares.sum(axis=1), self.tracks)

    def by_region(self) -> pd.DataFrame:
        """Totals with a row a track and a column a region of the window."""
        totals = {name: self.shares[:, start:stop].sum(axis=1) for name, (start, stop) in REGIONS.items()}
        return pd.DataFrame(totals, self.tracks)

    def by_zone(self) -> pd.Series:
        """Totals of all tracks at the anchors, inside the loop and outside it."""
        totals = self.by_region().sum()
        return pd.Series({zone: totals[list(regions)].sum() for zone, regions in ZONES.items()})

    def top(self, count: int) -> pd.DataFrame:
        """Columns track, bin and share."""
        flat = self.shares.ravel()
        best = np.argsort(-flat, kind="stable")[: min(count, np.count_nonzero(flat))]
        return pd.DataFrame({"track": np.array(self.tracks)[best // BINS], "bin": best % BINS, "share": flat[best]})


def zone_sizes(subset: Subset) -> pd.Series:
    """The share of the subset's bins in each zone: what a model without any preference would show."""
    inside = np.zeros((1, BINS))
    for start, stop in subset.ranges:
        inside[0, start:stop] = 1
    return Profile(("",), inside / inside.sum()).by_zone()
