"""A bigBed as the BED lines that it was made from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import limits
from .signatures import require_whole_bbi

_MEMORY_PER_BYTE = 40  # of the compressed file, while its rows are Python strings


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyBigWig

    require_whole_bbi(path, "bigBed")
    try:
        # pyBigWig fetches a name that starts like a URL; an absolute one starts with a slash.
        with pyBigWig.open(str(path.absolute())) as file:
            yield file
    except RuntimeError as error:
        raise InputError(f"{path.name} is a truncated or damaged bigBed ({error}). Download it again.") from error


def bigbed_lengths(path: Path) -> dict[str, int]:
    """The chromosome lengths that it states."""
    with _opened(path) as file:
        return dict(file.chroms())


def bigbed_lines(path: Path) -> list[str]:
    """Its rows, with tabs between the columns."""
    limits.require_memory(_MEMORY_PER_BYTE * path.stat().st_size, f"Reading {path.name}", "Give it as a bigWig.")
    with _opened(path) as file:
        return [
            f"{chrom}\t{start}\t{end}\t{rest}".removesuffix("\t")
            for chrom, length in file.chroms().items()
            for start, end, rest in file.entries(chrom, 0, length) or []
        ]
