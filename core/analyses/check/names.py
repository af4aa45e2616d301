"""Names that were probably meant otherwise."""

import re
from collections.abc import Iterator
from itertools import combinations

from ...study.groups import guess_group
from ...study.study import Study

_SYNONYMS = {"pol2": "polr2a", "polii": "polr2a", "rnapol2": "polr2a", "rnapolii": "polr2a", "rnapii": "polr2a"}
_SYNONYMS |= {"h2afz": "h2az", "smc1a": "smc1", "p300": "ep300", "nrsf": "rest", "dnasei": "dnase"}


def _plain(track: str) -> str:
    plain = re.sub(r"[\W_]", "", track.lower()).removesuffix("seq").removesuffix("chip")
    return _SYNONYMS.get(plain, plain)


def name_warnings(study: Study) -> Iterator[tuple[str, str]]:
    """Each with the cell line that it is about."""
    for first, second in combinations(study.cells, 2):
        if first.lower() == second.lower():
            advice = "If they are one sample, put their files under one name."
            yield second, f"{first} and {second} differ only in case, and count as two samples. {advice}"
    for cell in study.cells:
        for first, second in combinations(study.tracks(cell), 2):
            if first.lower() == second.lower():
                advice = "If they are replicates, list both files under one name."
                yield cell, f"{first} and {second} differ only in case, and count as two tracks. {advice}"
        for track in study.tracks(cell):
            if study.group(track) == "other" and guess_group(track) != "other":
                advice = f"Remove it from [groups] to make it {guess_group(track)}, as its name says."
                yield cell, f"{track} is in the group other. {advice}"
    for cell, other in combinations(study.cells, 2):
        unmatched = {_plain(track): track for track in study.tracks(cell) if not study.track_named(other, track)}
        for track in study.tracks(other):
            if _plain(track) in unmatched and not study.track_named(cell, track):
                both = f"{other}'s {track} and {cell}'s {unmatched[_plain(track)]}"
                yield other, f"{both} count as different tracks. If they are the same assay, give them one name."
