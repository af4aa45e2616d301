"""Where a study's input lies: a path, or a URL or ENCODE accession that is downloaded.

Downloads lie beside the study, but for UCSC's genomes and genes, which all the user's studies share.
"""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..errors import InputError
from ..io.encode_metadata import is_accession
from ..io.user_cache import cache_path
from .ucsc import UCSC_FILES

DOWNLOADS = "downloads"


def is_remote(source: str) -> bool:
    """Whether the source has to be downloaded."""
    return is_accession(source) or source.lower().startswith(("http://", "https://"))


def download_name(url: str) -> str:
    """A safe file name from the end of a URL."""
    try:
        path = urlsplit(url).path
    except ValueError as error:
        raise InputError(f"{url} is not a valid URL: {error}.") from error
    return re.sub(r"[^\w.+-]", "_", unquote(path).rpartition("/")[2])[-150:]


def locate(source: str, folder: Path) -> Path:
    """The source's path, for a study in this folder."""
    if is_accession(source):
        # The file's type, and so its name, is known only once the portal has been asked.
        found = sorted((folder / DOWNLOADS).glob(f"{source}.*"))
        return found[0] if found else folder / DOWNLOADS / source
    if is_remote(source):
        own = folder / DOWNLOADS / f"{hashlib.sha256(source.encode()).hexdigest()[:8]}-{download_name(source)}"
        if source in UCSC_FILES and not own.is_file():
            return cache_path() / "ucsc" / UCSC_FILES[source].assembly / download_name(source)
        return own
    return folder / os.path.expanduser(source)  # noqa: PTH111  (pathlib's fails on an unknown user)
