"""Tiers of confidence, for a model that is used in a sample that it was not trained on.

A model's ranking of pairs carries over to another sample. Its precision does not, since that depends on the sample's
peaks and on how deep a loop assay one holds it against. So a tier promises none, and says what tests found.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...pairs.coverage import name_some
from .landscape import motif_strand
from .shipped import TRACKS, recipe_of
from .shipping import Tier

TIER_NAMES = ("high", "medium", "low")
DEFAULT_CONFIDENCE = "medium"
NO_TIER = "none"
NO_PROMISE = "No precision can be promised in a sample that the model was not trained on."
_NEGLIGIBLE_SHARE = 0.01  # of sites without motifs to go by, as on a chrY that a motif file leaves out


def and_above(tier: str) -> str:
    """A tier with those above it, as in "medium or high"."""
    *lower, highest = reversed(TIER_NAMES[: TIER_NAMES.index(tier) + 1])
    return f"{', '.join(lower)} or {highest}" if lower else highest


def measured_range(tier: Tier) -> str:
    """The least and the greatest share of the tier's pairs that were observed loops in a test."""
    if not tier["measured"]:
        return "not measured"
    least, most = (f"{100 * extreme(tier['measured'].values()):.0f}" for extreme in (min, max))
    return f"{most}%" if least == most else f"{least}–{most}%"


def _both(with_motifs: Tier, without: Tier) -> Tier:
    further = {f"{line} without motifs": precision for line, precision in without["measured"].items()}
    return Tier(name=with_motifs["name"], score=with_motifs["score"], measured=with_motifs["measured"] | further)


@dataclass(frozen=True)
class Confidence:
    """The tiers for one sample, the highest first, and its chromosomes on which no site has a motif."""

    tiers: Sequence[Tier]
    without_motifs: Sequence[str]
    any_motifs: bool

    @classmethod
    def of(cls, tracks: Sequence[str], landscape: pd.DataFrame) -> "Confidence":
        """The tests are those of the shipped model that is most like the one with these tracks.

        Where only some sites lie on chromosomes with motifs, the ranges cover the models with and without them.
        """
        alike = [name for name in TRACKS if name in map(str.upper, tracks)] or TRACKS
        known = landscape["chrom"].isin(landscape["chrom"][motif_strand(landscape) != 0].unique())
        with_motifs, without = (recipe_of(alike, motifs)["tiers"] for motifs in (True, False))
        if known.mean() > 1 - _NEGLIGIBLE_SHARE:
            tiers = with_motifs
        elif known.any():
            tiers = [_both(*pair) for pair in zip(with_motifs, without, strict=True)]
        else:
            tiers = without
        return cls(tiers, landscape["chrom"][~known].unique().tolist(), bool(known.any()))

    def least_score(self, name: str) -> float:
        """Of the tier with this name."""
        for tier in self.tiers:
            if tier["name"] == name:
                return tier["score"]
        raise InputError(f"The confidence must be one of {', '.join(TIER_NAMES)}, not {name!r}.")

    def reaches(self, scores: Array, name: str) -> Array:
        """Whether each score lies in this tier or a higher one."""
        return np.asarray(scores >= np.float32(self.least_score(name)))

    def tier_of(self, scores: Array) -> pd.Categorical:
        """Each score's tier, or `NO_TIER` beneath the lowest."""
        reached = [self.reaches(scores, name) for name in TIER_NAMES]
        codes = np.select(reached, range(len(TIER_NAMES)), len(TIER_NAMES))
        return pd.Categorical.from_codes(codes, [*TIER_NAMES, NO_TIER])

    def what_tests_found(self) -> str:
        """A sentence with the range of each tier."""
        if not any(tier["measured"] for tier in self.tiers):
            return "The tiers have not been tested in another cell line."
        ranges = ", ".join(f"{tier['name']} {measured_range(tier)}" for tier in self.tiers)
        return f"Where the shipped model was tested in other cell lines, these shares were observed loops: {ranges}."

    def lack_of_motifs(self) -> str:
        """A sentence on where the sites' directions are unknown; empty if there is no such place."""
        if not self.any_motifs:
            return "No site has a CTCF motif to give its direction. A genome would improve the predictions."
        if self.without_motifs:
            return f"Predictions are less sure on {name_some(list(self.without_motifs))}, where no motif is known."
        return ""
