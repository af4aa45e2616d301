"""A stretch of a chromosome after deletions, inversions, tandem duplications and insertions.

An edit acts on the reference bases that it names, wherever earlier edits have put them, and on each of their copies.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ...errors import InputError
from .edits import Edit

MAX_PIECES = 200  # repeated duplications double them, and the pairs of sites grow with the square


class Piece(NamedTuple):
    """The reference's bases from `start` up to `end`, then `inserted` new ones; or all that the other way round."""

    start: int
    end: int
    inverted: bool = False
    inserted: int = 0

    @property
    def length(self) -> int:
        """With the inserted bases."""
        return self.end - self.start + self.inserted


def _split(pieces: Iterable[Piece], at: int) -> Iterator[Piece]:
    for piece in pieces:
        if piece.start < at < piece.end:
            halves = [piece._replace(end=at, inserted=0), piece._replace(start=at)]
            yield from reversed(halves) if piece.inverted else halves
        else:
            yield piece


def _changed(run: list[Piece], edit: Edit) -> list[Piece]:
    """What becomes of adjacent pieces that all lie in the edit's region."""
    if edit.action == "cut":
        return []
    if edit.action == "invert":
        return [piece._replace(inverted=not piece.inverted) for piece in reversed(run)]
    if edit.action == "duplicate":
        return run + run
    return [piece._replace(inserted=piece.inserted + edit.bases) if piece.end == edit.end else piece for piece in run]


def _rearranged_once(pieces: list[Piece], edit: Edit) -> list[Piece]:
    split, result = _split(_split(pieces, edit.start), edit.end), []
    for inside, adjacent in groupby(split, lambda piece: edit.start <= piece.start < edit.end):
        run = list(adjacent)
        result += _changed(run, edit) if inside else run
    return result


def rearranged(start: int, end: int, edits: Iterable[Edit]) -> list[Piece]:
    """The pieces, in their new order, of a stretch that holds all the edits. Edits of sites move nothing."""
    pieces = [Piece(start, end)]
    for edit in edits:
        if edit.rearranges:
            pieces = _rearranged_once(pieces, edit)
        if len(pieces) > MAX_PIECES:
            raise InputError(f"These edits break {edit.chrom} into over {MAX_PIECES} pieces. Remove a duplication.")
    return pieces
