"""The folder that all of a user's studies share. All that it holds can be made or downloaded again."""

import os
from pathlib import Path

import platformdirs

from ..errors import InputError

CACHE_VARIABLE = "LOOPSCOPE_CACHE"
_PRIVATE = 0o700


def cache_path() -> Path:
    """Where the cache is, or would be."""
    chosen = os.environ.get(CACHE_VARIABLE)
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("loopscope")


def make_cache_folder(folder: Path) -> None:
    """Makes a folder in the cache. Only the user can enter the folders that this makes."""
    cache = cache_path()
    try:
        cache.mkdir(_PRIVATE, parents=True, exist_ok=True)
        for name in folder.relative_to(cache).parts:
            cache /= name
            cache.mkdir(_PRIVATE, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {cache}, where genomes are kept: {error.strerror}. "
            f"Set the environment variable {CACHE_VARIABLE} to a folder that you can write to."
        ) from error
