"""What a track format declares. To add one, write a `TrackFormat` and list it in `registry.FORMATS`."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..engine.archive import Archive
from ..engine.parts import Entries
from ..genome.assembly import Assembly
from ..io.glimpse import Glimpse
from .base import Track


@dataclass(frozen=True)
class TrackFormat:
    """A file is read once into a digest, which has at least a `report`, and is opened from that.

    `digest` takes the path, the assembly and a number of threads. `open` takes the digest, the assembly, and a
    function that gives the path, for a format that still needs its file.
    """

    name: str
    pattern: str  # searched for in the file's name, in lower case
    holds: Literal["peaks", "signal", "reads"]  # a digest of peaks is a `PeakTable`
    digest: Callable[[Path, Assembly, int], Entries]
    open: Callable[[Archive, Assembly, Callable[[], Path]], Track]
    version: int = 1  # raise it when the same file gives other values
    bytes_a_second: float = math.inf  # of digesting, for estimates
    recognises: Callable[[Glimpse], bool] | None = None  # by a file's content; without it, the name alone decides

    def fits(self, name: str) -> bool:
        """Whether a file's name suggests this format."""
        return bool(re.search(self.pattern, name.lower()))
