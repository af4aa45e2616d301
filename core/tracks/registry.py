"""The formats that a track may have."""

import re
from pathlib import Path

from .bigwig import BIGWIG
from .format import TrackFormat
from .reads import BAM
from .text import BEDGRAPH, PEAKS

FORMATS = (BIGWIG, BAM, BEDGRAPH, PEAKS)  # the first whose pattern fits a file's name reads it


def format_of(path: Path) -> TrackFormat:
    """A file of any other name is read as peaks."""
    return next((known for known in FORMATS if re.search(known.pattern, path.name.lower())), PEAKS)


def is_peak_file(path: Path) -> bool:
    """Whether its rows are called peaks, which can give sites."""
    return format_of(path).holds == "peaks"
