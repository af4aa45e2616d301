"""Writes that happen whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes under a temporary name, and renames once the bytes are on the disk."""
    temporary = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise write_error(path, error) from error


def write_error(path: Path, error: OSError) -> InputError:
    """What to tell the user about a write that failed."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return InputError(
            f"The disk that holds {path.parent} is full. Free some space and run again: finished work is kept."
        )
    return InputError(f"Cannot write {path}: {error.strerror or error}.")


def write_text(path: Path, text: str) -> None:
    """Replaces the file with this text, as UTF-8."""
    with replacing(path) as out:
        out.write(text.encode())
