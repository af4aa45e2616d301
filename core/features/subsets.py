"""Feature subsets: some tracks over some ranges of bins. Users' own are kept in the store."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..genome.intervals import merged
from ..genome.windows import ANCHOR_RANGES, BINS, WHOLE, Ranges
from ..io.files import write_text
from ..study.groups import GROUPS
from ..study.study import Study

MAX_NAME = 60
_SAVED = "subsets.json"


@dataclass(frozen=True)
class Subset:
    """The tracks of some groups, or some named tracks, over ranges of bins."""

    name: str
    groups: tuple[str, ...] = ()
    tracks: tuple[str, ...] = ()
    ranges: Ranges = WHOLE

    def tracks_in(self, study: Study, *cells: str) -> list[str]:
        """The subset's tracks that all these cell lines have, as the first spells them."""
        named = {study.track_named(cells[0], track) for track in self.tracks}
        return [track for track in study.shared_tracks(*cells) if track in named or study.group(track) in self.groups]


STANDARD = {
    subset.name: subset
    for subset in (
        Subset("all", GROUPS),
        Subset("transcription", tuple(group for group in GROUPS if group != "architectural")),
        Subset("architectural", ("architectural",)),
        Subset("tf", ("tf",)),
        Subset("architectural-anchors", ("architectural",), ranges=ANCHOR_RANGES),
        Subset("tf-anchors", ("tf",), ranges=ANCHOR_RANGES),
    )
}
ALL = STANDARD["all"]
ARCHITECTURAL = STANDARD["architectural"]


def additions(study: Study, cell: str) -> dict[str, Subset]:
    """For each other group of the cell line, the architectural tracks together with it."""
    groups = dict.fromkeys(map(study.group, study.tracks(cell)))
    return {
        group: Subset(f"architectural+{group}", ("architectural", group))
        for group in groups
        if group != "architectural" and "architectural" in groups
    }


def custom_subset(name: str, tracks: Iterable[str], ranges: Sequence[Sequence[int]] = WHOLE) -> Subset:
    """A user's subset, checked, with its ranges merged."""
    name, tracks = name.strip(), tuple(sorted(set(tracks)))
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or name in STANDARD:
        raise InputError(f"Give the subset a name of 1 to {MAX_NAME} characters that no standard subset has.")
    if not tracks:
        raise InputError("Tick at least one track.")
    if not ranges or not all(0 <= start < stop <= BINS for start, stop in ranges):
        raise InputError(f"Bin ranges must lie within 0 to {BINS - 1}, such as 450-549.")
    starts, stops = merged(*np.array(ranges, dtype=int).T)
    return Subset(name, tracks=tracks, ranges=tuple(zip(starts.tolist(), stops.tolist(), strict=True)))


def saved_subsets(study: Study) -> dict[str, Subset]:
    """The users' own, by name."""
    path = study.store.root / _SAVED
    try:
        saved = json.loads(path.read_bytes())
        return {name: custom_subset(name, entry["tracks"], entry["ranges"]) for name, entry in saved.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged. Repair it, or move it away to start without saved subsets.") from error


def known_subsets(study: Study) -> dict[str, Subset]:
    """The standard subsets, then the saved ones."""
    return STANDARD | saved_subsets(study)


def find_subset(study: Study, name: str) -> Subset:
    """A standard or saved subset, or an `InputError` that lists them."""
    known = STANDARD if name in STANDARD else known_subsets(study)
    if name not in known:
        raise InputError(f"Unknown subset {name!r}. Choose from {', '.join(known)}.")
    return known[name]


def _write(study: Study, subsets: Iterable[Subset]) -> None:
    saved = {subset.name: {"tracks": subset.tracks, "ranges": subset.ranges} for subset in subsets}
    write_text(study.store.root / _SAVED, json.dumps(saved, indent=1))


def _require_tracks(study: Study, subset: Subset) -> None:
    unknown = [track for track in subset.tracks if not any(study.track_named(cell, track) for cell in study.cells)]
    if unknown:
        raise InputError(f"The study has no track {unknown[0]!r}.")


def save_subset(study: Study, subset: Subset) -> None:
    """Saving the same subset again does nothing; another under its name is refused."""
    _require_tracks(study, subset)
    with study.store.lock("subsets"):
        saved = saved_subsets(study)
        if saved.setdefault(subset.name, subset) != subset:
            raise InputError(f"A different subset is already named {subset.name!r}. Delete it, or pick another name.")
        _write(study, saved.values())


def save_under_free_name(study: Study, subset: Subset) -> Subset:
    """Saves the subset, with a number after its name if that is taken, and returns it as saved.

    If its tracks and bins are saved already, under any name, it returns that subset instead.
    """
    _require_tracks(study, subset)
    with study.store.lock("subsets"):
        saved = saved_subsets(study)
        for other in saved.values():
            if (other.tracks, other.ranges) == (subset.tracks, subset.ranges):
                return other
        name, number = subset.name, 1
        while name in saved:
            number += 1
            suffix = f" ({number})"
            name = subset.name[: MAX_NAME - len(suffix)] + suffix
        named = replace(subset, name=name)
        _write(study, [*saved.values(), named])
        return named


def delete_subset(study: Study, name: str) -> None:
    """Its results stay, and show again if the same subset is saved."""
    with study.store.lock("subsets"):
        _write(study, (subset for subset in saved_subsets(study).values() if subset.name != name))
