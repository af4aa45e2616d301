"""Changes to sites and regions, as the what-if tool makes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...pairs.snapping import SNAP_REACH

ACTIONS = {
    "delete": "Delete the site",
    "weaken": "Weaken the site",
    "flip": "Flip its motif",
    "cut": "Delete the region",
}
_REMOVING = ("delete", "cut")
WEAKENED = 0.25  # the share of its height that a weakened site keeps


@dataclass(frozen=True)
class Edit:
    """An action on the sites from `start` up to `end`."""

    action: str
    chrom: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.action}@{self.chrom}:{self.start}-{self.end}"

    @classmethod
    def parse(cls, text: str) -> "Edit":
        """The edit that prints as this text."""
        match = re.fullmatch(rf"({'|'.join(ACTIONS)})@(\S+):(\d{{1,10}})-(\d{{1,10}})", text)
        if not match or int(match[3]) >= int(match[4]):
            raise InputError(f"{text[:60]!r} is not an edit such as delete@chr8:1000-1001.")
        return cls(match[1], match[2], int(match[3]), int(match[4]))


def nearest_site(position: int, positions: Array) -> int | None:
    """The nearest of a chromosome's site positions, within 2 kb. Samples have one site's summit a few bases apart."""
    near = positions[np.abs(positions - position) <= SNAP_REACH]
    return int(near[np.abs(near - position).argmin()]) if len(near) else None


@dataclass(frozen=True)
class PlacedEdit:
    """An edit as it was `asked` for and as it is `made` in one sample, where it hits this many sites."""

    asked: Edit
    made: Edit
    sites_hit: int


def _on_own_sites(edit: Edit, positions: Array) -> Edit:
    if edit.action == "cut":
        return edit
    first, last = nearest_site(edit.start, positions), nearest_site(edit.end - 1, positions)
    start, end = edit.start if first is None else first, edit.end if last is None else last + 1
    return replace(edit, start=start, end=end) if start < end else edit


def place_edits(edits: Sequence[Edit], sites: pd.DataFrame) -> list[PlacedEdit]:
    """Moves edits of sites onto this sample's own. A region stays as it is, and a site once deleted is not hit."""
    chroms = {edit.chrom for edit in edits}
    positions = {chrom: sites["position"][sites["chrom"] == chrom].to_numpy() for chrom in chroms}
    remaining, placed = dict(positions), []
    for asked in edits:
        made, present = _on_own_sites(asked, positions[asked.chrom]), remaining[asked.chrom]
        hit = (present >= made.start) & (present < made.end)
        placed.append(PlacedEdit(asked, made, int(hit.sum())))
        if made.action in _REMOVING:
            remaining[asked.chrom] = present[~hit]
    return placed


def edited(sites: pd.DataFrame, edit: Edit, whole: pd.DataFrame, binding: Sequence[str]) -> pd.DataFrame:
    """A piece of the `whole` landscape after an edit. Its sites' `origin` is where they lay before any edit.

    `binding` names the columns that fall with a weakened site.
    """
    hit = ((sites["origin"] >= edit.start) & (sites["origin"] < edit.end)).to_numpy()
    sites = sites.copy()
    if edit.action == "weaken":
        sites.loc[hit, "weight"] *= WEAKENED
        rank = (whole["weight"].to_numpy() <= sites["weight"].to_numpy()[hit, None]).mean(axis=1)
        for column in ("rank", *binding):
            sites.loc[hit, column] = np.minimum(sites.loc[hit, column], rank)
    elif edit.action == "flip":
        forward, reverse = (["motif_" + way, "nearby_" + way] for way in ("forward", "reverse"))
        sites.loc[hit, forward + reverse] = sites.loc[hit, reverse + forward].to_numpy()
        sites.loc[hit, "forward_probability"] = 1 - sites.loc[hit, "forward_probability"]
    return sites[~hit] if edit.action in _REMOVING else sites
