"""Files from the browser. They arrive in pieces, stream to disk, and never replace a file that is there."""

import itertools
import re
import shutil
import time
from pathlib import Path

from flask import Flask, request

from ..core.errors import InputError
from ..core.io import limits
from ..core.io.files import write_error
from .session import Session

UPLOADS = "uploads"
_ABANDONED_SECONDS = 86_400  # a partial upload that has not grown for a day is deleted
_MAX_NAME_BYTES = 240  # with a number added, still within a file system's 255
_SUFFIXES = r"(?:\.[A-Za-z0-9]{1,12}){1,2}$"  # such as .narrowPeak.gz


def _safe_name(given: str) -> str:
    """A name without folders, odd signs or a leading dot. A long one loses its middle.

    The beginning tells the sample and the track, and the suffixes tell the format.
    """
    name = re.sub(r"[^\w.+-]", "_", re.split(r"[/\\]", given)[-1]).lstrip(".")
    if len(name.encode()) <= _MAX_NAME_BYTES:
        return name
    suffixes = "".join(re.findall(_SUFFIXES, name))
    return name.encode()[: _MAX_NAME_BYTES - len(suffixes)].decode(errors="ignore") + suffixes


def _claim(folder: Path, name: str) -> Path:
    """Creates an empty file of this name, numbered if the name is taken."""
    stem, dot, suffixes = name.partition(".")
    for number in itertools.count(1):
        path = folder / (name if number == 1 else f"{stem}-{number}{dot}{suffixes}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
    raise AssertionError


def _begin(folder: Path, name: str, size: int) -> None:
    """Refuses an upload that is too large, and clears abandoned ones away."""
    if size > limits.MAX_UPLOAD_BYTES:
        raise InputError(
            f"{name} is above the upload limit of {limits.MAX_UPLOAD_BYTES / limits.GB:g} GB. Copy it into the "
            "served folder."
        )
    folder.mkdir(exist_ok=True)
    for partial in folder.glob(".*.part"):
        if time.time() - partial.lstat().st_mtime > _ABANDONED_SECONDS:
            partial.unlink(missing_ok=True)
    if size > shutil.disk_usage(folder).free:
        raise InputError(f"The server's disk has no room for {name}.")


def register(server: Flask, session: Session) -> None:
    """Adds the route that receives uploads."""

    @server.put("/upload/<uuid:transfer>")
    def upload(transfer: object) -> dict[str, str]:
        """Takes `name`, the whole `size`, and this piece's `offset`; the last piece returns the file's path."""
        if session.read_only:
            raise InputError("This dashboard is read-only.")
        name = _safe_name(request.args.get("name", ""))
        size, offset = request.args.get("size", -1, int), request.args.get("offset", 0, int)
        piece_end = offset + (request.content_length or 0)
        if not name or not 0 <= offset <= piece_end <= size:
            raise InputError("The upload has no name, or not the size that it announced.")
        folder = session.inside(session.path.parent / UPLOADS)
        partial = session.inside(folder / f".{transfer}.part")
        try:
            if not offset:
                _begin(folder, name, size)
            with partial.open("ab") as out:
                if out.tell() != offset:
                    raise InputError(f"The upload of {name} was interrupted. Upload it again.")
                shutil.copyfileobj(request.stream, out)
                if out.tell() < size:
                    return {}
            stored = partial.replace(_claim(folder, name))
            return {"file": f"{UPLOADS}/{stored.name}"}
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise write_error(folder / name, error) from error
