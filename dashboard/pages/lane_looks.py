"""The colours and heights that an address gives to lanes, as `colours=CTCF:0072B2` and `heights=CTCF:40`."""

import re
from dataclasses import dataclass, field

from ..figures.locus_frame import LINE
from ..view import View

LOWEST, HIGHEST = LINE, 200  # pixels; a lane must hold its label


@dataclass(frozen=True)
class Looks:
    """By a track's name or an added file's path, in lower case, since cell lines may spell a track differently."""

    colours: dict[str, str] = field(default_factory=dict)
    heights: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def colour(self, lane: str, default: str) -> str:
        """As #RRGGBB."""
        return self.colours.get(lane.lower(), default)

    def height(self, lane: str, default: int) -> int:
        """In pixels."""
        return self.heights.get(lane.lower(), default)


def lane_looks(view: View) -> Looks:
    """What cannot be read is left out, and named among the problems."""
    looks = Looks()
    for item in view.items("colours"):
        match = re.fullmatch(r"(.+):#?([0-9A-Fa-f]{6})", item)
        if match:
            looks.colours[match[1].lower()] = f"#{match[2].upper()}"
        else:
            looks.problems.append(f"{item[:60]!r} is not a track with a colour, like CTCF:0072B2.")
    for item in view.items("heights"):
        match = re.fullmatch(r"(.+):([0-9]{1,3})", item)
        if match and LOWEST <= int(match[2]) <= HIGHEST:
            looks.heights[match[1].lower()] = int(match[2])
        else:
            looks.problems.append(
                f"{item[:60]!r} is not a track with a height of {LOWEST} to {HIGHEST} pixels, like CTCF:40."
            )
    return looks
