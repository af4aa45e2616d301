"""Spike-in factors: how much of a track's protein one sample has overall, beside another."""

from collections.abc import Iterable, Mapping

from ...errors import InputError
from ...study.schema import LARGEST_SCALE
from ...study.study import Study


def checked_factor(track: str, factor: float | str) -> float:
    """The factor as a number, or an `InputError`."""
    try:
        if 1 / LARGEST_SCALE <= float(factor) <= LARGEST_SCALE:
            return float(factor)
    except ValueError:
        pass
    raise InputError(
        f"The scale of {track} must be a number from {1 / LARGEST_SCALE:g} to {LARGEST_SCALE:g}, not {factor!r}. "
        "Give 0.1 if the second sample has a tenth as much as the first."
    )


def parse_scales(items: Iterable[str]) -> dict[str, float]:
    """From texts such as RAD21=0.1."""
    factors: dict[str, float] = {}
    for track, _, factor in (item.rpartition("=") for item in items):
        if not track or track.upper() in map(str.upper, factors):
            raise InputError(f"--scale {track or factor}: give each track once, as TRACK=X, such as RAD21=0.1.")
        factors[track] = checked_factor(track, factor)
    return factors


def _amount(study: Study, cell: str, track: str) -> float | None:
    spelt = study.track_named(cell, track)
    return study.line(cell).tracks[spelt].scale if spelt else None


def study_scales(study: Study, first: str, second: str, tracks: Iterable[str]) -> Mapping[str, float]:
    """The study file's, as the second's amount over the first's. If only one has a scale, the other's is 1."""
    amounts = {track: (_amount(study, first, track), _amount(study, second, track)) for track in tracks}
    return {track: (after or 1) / (before or 1) for track, (before, after) in amounts.items() if before or after}
