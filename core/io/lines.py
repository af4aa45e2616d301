"""A text file, gzipped or not, whole or in blocks of lines."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from . import limits
from .files import require_regular
from .signatures import is_gzipped, refuse_binary

BLOCK_CHARACTERS = 2**22
_LONGEST_LINE = 2**20
_MEMORY_PER_BYTE = 6  # of text, while it is split into cells
_TOO_LARGE = "Only bedGraph, wig and tagAlign tracks may be of any size."


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    require_regular(path)
    refuse_binary(path)
    try:
        with (
            gzip.open(path, "rt", encoding="utf-8-sig") if is_gzipped(path) else path.open(encoding="utf-8-sig") as text
        ):
            yield text
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path.name} is a truncated or damaged gzip file. Download it again.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8 text, or as .xlsx.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path) -> str:
    """The file's UTF-8 text, with a line feed for every kind of line end."""
    with _opened(path) as text:
        size = path.stat().st_size
        if is_gzipped(path):
            # Seeking inflates without keeping anything, so a bomb is refused in constant memory.
            with gzip.open(path) as inflated:
                size = inflated.seek(limits.MAX_TEXT_BYTES + 1)
        if size > limits.MAX_TEXT_BYTES:
            raise InputError(
                f"{path.name} holds more than {limits.MAX_TEXT_BYTES / limits.GB:g} GB of text, the limit. {_TOO_LARGE}"
            )
        limits.require_memory(_MEMORY_PER_BYTE * size, f"Reading {path.name}", _TOO_LARGE)
        return text.read()


def split_lines(text: str) -> pa.Array:
    """The lines, without their ends."""
    return pc.split_pattern(pa.array([text.removesuffix("\n")], pa.large_string()), "\n").flatten()


def line_blocks(path: Path, characters: int | None = None) -> Iterator[tuple[int, pa.Array]]:
    """Whole lines, about this many characters at a time, each block with the number of its first line."""
    first_line = 1
    with _opened(path) as text:
        while block := text.read(characters or BLOCK_CHARACTERS):
            rest = text.readline(_LONGEST_LINE)
            lines = split_lines(block + rest)
            if len(rest) == _LONGEST_LINE:
                raise InputError(f"{path.name}, line {first_line + len(lines) - 1}: it is too long for a row of data.")
            yield first_line, lines
            first_line += len(lines)
