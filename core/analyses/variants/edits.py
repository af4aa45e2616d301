"""Changes to sites and regions, as the what-if tool makes them. All positions are those of the reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...pairs.snapping import SNAP_REACH

REGION_ACTIONS = ("cut", "invert", "duplicate", "insert")
_ACTIONS = ("delete", "weaken", "scale", "flip", *REGION_ACTIONS)
_REMOVING = ("delete", "cut")
WEAKENED = 0.25  # the share of its height that a weakened site keeps

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?(?:e-?\d{1,2})?"
_PLACE = r"@(?P<chrom>\S+):(?P<start>\d{1,10})-(?P<end>\d{1,10})"
# Each action's example, and what follows its place. A plus sign would turn into a space in an address.
_DETAILS = {
    "scale": (":0.5", rf":(?P<factor>{_NUMBER})(?::(?P<bits>{_NUMBER}):(?P<way>forward|reverse))?"),
    "insert": (":5000", r":(?P<bases>[1-9]\d{0,9})"),
}


class Motif(NamedTuple):
    """A site's best match to the motif: its score in bits, and whether it lies on the reference's forward strand."""

    bits: float
    forward: bool


def _number_text(value: float) -> str:
    return np.format_float_positional(value, precision=12, trim="-")


@dataclass(frozen=True)
class Edit:
    """An action on the sites or the bases from `start` up to `end`.

    `scale` multiplies the sites' binding by `factor`, and gives them this `motif` if there is one. `insert` adds so
    many `bases`, without a site, after `end`.
    """

    action: str
    chrom: str
    start: int
    end: int
    factor: float = 1.0
    motif: Motif | None = None
    bases: int = 0

    def __str__(self) -> str:
        parts = [f"{self.action}@{self.chrom}:{self.start}-{self.end}"]
        if self.action == "scale":
            parts.append(_number_text(self.factor))
        if self.motif:
            parts += [_number_text(self.motif.bits), "forward" if self.motif.forward else "reverse"]
        if self.action == "insert":
            parts.append(str(self.bases))
        return ":".join(parts)

    @property
    def rearranges(self) -> bool:
        """Whether it acts on the bases of a region, and so moves the sites around it too."""
        return self.action in REGION_ACTIONS

    @classmethod
    def parse(cls, text: str) -> "Edit":
        """The edit that prints as this text."""
        action = text.partition("@")[0]
        action = action if action in _ACTIONS else "delete"
        example, details = _DETAILS.get(action, ("", ""))
        match = re.fullmatch(action + _PLACE + details, text)
        found = match.groupdict() if match else {}
        if not found or int(found["start"]) >= int(found["end"]) or float(found.get("factor", 1)) <= 0:
            raise InputError(f"{text[:60]!r} is not an edit such as {action}@chr8:1000-1001{example}.")
        motif = Motif(float(found["bits"]), found["way"] == "forward") if found.get("bits") else None
        place = found["chrom"], int(found["start"]), int(found["end"])
        return cls(action, *place, float(found.get("factor", 1)), motif, int(found.get("bases", 0)))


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
    if edit.rearranges:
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
