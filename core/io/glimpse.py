"""The start of a file, which is enough to tell what it holds."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .lines import line_blocks
from .signatures import binary_format
from .table import Table
from .text import table_blocks

_CHARACTERS = 2**16


@dataclass(frozen=True)
class Glimpse:
    """A file's binary format, first lines and first rows, as far as it has them."""

    name: str  # in lower case
    binary: str | None
    lines: list[str]
    table: Table | None


def glimpse(path: Path) -> Glimpse:
    """It never fails: what is wrong with a file is for its reader to say."""
    binary = binary_format(path)
    lines: list[str] = []
    table = None
    try:
        if binary is None:
            lines = next((block.to_pylist() for _, block in line_blocks(path, _CHARACTERS)), [])
        if binary in (None, "xlsx"):
            table = next(table_blocks(path, _CHARACTERS))
    except InputError:
        pass
    return Glimpse(path.name.lower(), binary, lines, table)
