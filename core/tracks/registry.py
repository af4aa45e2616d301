"""The formats that a track may have."""

from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..io.glimpse import glimpse
from .bigwig import BIGWIG
from .format import TrackFormat
from .reads import BAM, TAG_ALIGN
from .text import BIGBED, PEAKS
from .tiles import BEDGRAPH, WIG

FORMATS = (BIGWIG, BAM, BIGBED, WIG, TAG_ALIGN, BEDGRAPH, PEAKS)  # the first that recognises a file reads it
_REMEMBERED_FILES = 4096


@lru_cache(_REMEMBERED_FILES)
def _by_content(path: Path, *state: int) -> TrackFormat | None:
    """`state` changes with the file."""
    start = glimpse(path)
    try:
        return next((known for known in FORMATS if known.recognises and known.recognises(start)), None)
    except InputError:  # a damaged row, which the reader will name
        return None


def format_of(path: Path) -> TrackFormat:
    """By the file's content. Its name decides where the file is absent or damaged, and any other name means peaks."""
    named = next((known for known in FORMATS if known.fits(path.name)), PEAKS)
    if named.recognises is None or not path.is_file():
        return named
    status = path.stat()
    return _by_content(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) or named


def is_peak_file(path: Path) -> bool:
    """Whether its rows are called peaks, which can give sites."""
    return format_of(path).holds == "peaks"
