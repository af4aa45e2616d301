"""Writes that happen whole or not at all, and the kinds of file that are safe to write and to read."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

_MOVE_THE_STUDY = (
    "Delete the link, or put the folder itself in its place. To use another disk, move the whole study there."
)


def refuse_links(path: Path, folder: Path, remedy: str = _MOVE_THE_STUDY) -> None:
    """Fails if a symbolic link lies on the way from the folder to the path: a received study could aim it anywhere."""
    for name in path.relative_to(folder).parts:
        folder /= name
        if folder.is_symlink():
            raise InputError(
                f"{folder} is a symbolic link to {folder.readlink()}, and LoopScope writes nothing through links. "
                f"{remedy}"
            )


def require_regular(*paths: str | Path | None) -> None:
    """Refuses devices and pipes, which may never end and cannot be read twice. Absent files are left to the reader."""
    for path in map(Path, filter(None, paths)):
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise InputError(f"{path} is {kind}, not a regular file. Give a file that holds the data.")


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
