"""The landscape of a stretch after edits. This is all that what-if knows of a landscape's columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ..prediction.landscape import ranked
from .edits import WEAKENED, Edit
from .rearrangement import rearranged

# For each site: is it still there, what multiplies its binding, does it point the other way, and its new motif.
_STATE = np.dtype([("present", bool), ("factor", float), ("flipped", bool), ("bits", float), ("forward", bool)])
_UNEDITED = np.array((True, 1.0, False, np.nan, False), _STATE)
_WAYS = ("forward", "reverse")


class Stretch(NamedTuple):
    """Sites in their edited order: their `rows` among the chromosome's, their new `positions`, and their `states`."""

    rows: Array
    positions: Array
    states: Array


def _site_states(positions: Array, edits: Sequence[Edit]) -> Array:
    states = np.full(len(positions), _UNEDITED)
    for edit in edits:
        hit = states[slice(*positions.searchsorted((edit.start, edit.end)))]
        if edit.action == "delete":
            hit["present"] = False
        elif edit.action == "flip":
            hit["flipped"] = ~hit["flipped"]
        elif edit.action == "weaken":
            hit["factor"] *= WEAKENED
        elif edit.action == "scale":
            hit["factor"] *= edit.factor
        if edit.motif:
            hit["bits"], hit["forward"] = edit.motif.bits, hit["flipped"] != edit.motif.forward
    return states


def edited_stretch(positions: Array, start: int, end: int, edits: Sequence[Edit]) -> Stretch:
    """The sites from `start` up to `end` after edits that lie there. Their new positions count from `start`."""
    first, stop = positions.searchsorted((start, end))
    positions = positions[first:stop]
    states, parts, offset = _site_states(positions, edits), [], 0
    for piece in rearranged(start, end, edits):
        rows = np.arange(*positions.searchsorted((piece.start, piece.end)))
        rows = rows[states["present"][rows]]
        along, copied = positions[rows] - piece.start, states[rows]
        if piece.inverted:
            rows, along, copied = rows[::-1], piece.length - 1 - along[::-1], copied[::-1]
            copied["flipped"] = ~copied["flipped"]
        parts.append(Stretch(first + rows, offset + along, copied))
        offset += piece.length
    return parts[0] if len(parts) == 1 else joined(parts)


def joined(stretches: Sequence[Stretch]) -> Stretch:
    """One after another, at the positions that they have."""
    rows, positions, states = zip(*stretches, strict=True)
    return Stretch(np.concatenate(rows), np.concatenate(positions), np.concatenate(states, dtype=_STATE))


class SiteEditor:
    """Gives edited sites the columns of their `landscape`. The signal of the tracks `bound` follows the binding."""

    def __init__(self, landscape: pd.DataFrame, bound: Sequence[str]) -> None:
        self._ranked = ["rank", *(f"{place}:{track}" for track in bound for place in ("at", "around"))]
        weights = landscape["weight"].to_numpy()
        self._weights, firsts = np.unique(np.r_[0, weights], return_index=True)
        self._ranks = np.r_[0, ranked(weights)][firsts]

    def _scaled(self, ranks: Array, factors: Array) -> Array:
        """A landscape keeps only ranks, so each signal is taken to be spread like the sites' strengths."""
        weights = np.interp(ranks, self._ranks, self._weights)
        before, after = (np.interp(values, self._weights, self._ranks) for values in (weights, weights * factors))
        return np.asarray((ranks + after - before).clip(0, 1))

    def sites(self, chromosome: pd.DataFrame, stretch: Stretch) -> pd.DataFrame:
        """The stretch as a landscape. `chromosome` is the part of the unedited landscape that its rows count in."""
        columns = {name: values.to_numpy()[stretch.rows] for name, values in chromosome.drop(columns="chrom").items()}
        states = stretch.states
        scaled = np.flatnonzero(states["factor"] != 1)
        columns["weight"][scaled] *= states["factor"][scaled]
        for name in self._ranked:
            columns[name][scaled] = self._scaled(columns[name][scaled], states["factor"][scaled])
        _replace_motifs(columns, np.flatnonzero(~np.isnan(states["bits"])), states)
        _flip(columns, np.flatnonzero(states["flipped"]))
        chroms = chromosome["chrom"].array.take(stretch.rows)
        return pd.DataFrame(columns | {"chrom": chroms, "position": stretch.positions}, copy=False)


def _replace_motifs(columns: dict[str, Array], rows: Array, states: Array) -> None:
    bits, forward = states["bits"][rows], states["forward"][rows]
    strand_before = np.sign(columns["motif_forward"][rows] - columns["motif_reverse"][rows])
    for way, on_strand in zip(_WAYS, (forward, ~forward), strict=True):
        own, nearby = columns[f"motif_{way}"], columns[f"nearby_{way}"]
        score = np.where(on_strand, bits.clip(min=0), 0)
        of_another_site = np.where(nearby[rows] > own[rows], nearby[rows], 0)
        own[rows], nearby[rows] = score, np.maximum(score, of_another_site)
    # The peak's shape came from the old motif, and would turn with it.
    strand = np.sign(columns["motif_forward"][rows] - columns["motif_reverse"][rows])
    turned = rows[strand * strand_before < 0]
    columns["forward_probability"][turned] = 1 - columns["forward_probability"][turned]


def _flip(columns: dict[str, Array], rows: Array) -> None:
    for kind in ("motif", "nearby"):
        forward, reverse = (columns[f"{kind}_{way}"] for way in _WAYS)
        forward[rows], reverse[rows] = reverse[rows], forward[rows]
    columns["forward_probability"][rows] = 1 - columns["forward_probability"][rows]
