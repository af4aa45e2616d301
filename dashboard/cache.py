"""Tables that pages derive from stored results. They are disposable, and kept on disk up to a limit."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import diskcache

T = TypeVar("T")

MAX_BYTES = 500_000_000


def _discard(cache: diskcache.Cache) -> None:
    cache.close()
    shutil.rmtree(cache.directory, ignore_errors=True)


class Cache:
    """It lasts as long as its server. A key must name all that decides its value, as a result's path does."""

    def __init__(self) -> None:
        # diskcache unpickles what it finds, so its folder is new and closed to other users, and never in a study.
        self.folder = tempfile.mkdtemp(prefix="loopscope-")
        self._cache = diskcache.Cache(self.folder, size_limit=MAX_BYTES, eviction_policy="least-recently-used")
        self.close = weakref.finalize(self, _discard, self._cache)

    def get(self, *key: object) -> Any:
        """The value, or None if it was never put or has made room for others."""
        return self._cache.get(repr(key))

    def put(self, value: object, *key: object) -> None:
        """Keeps a value."""
        self._cache.set(repr(key), value)

    def remember(self, make: Callable[[], T], *key: object) -> T:
        """The kept value, which is made if there is none."""
        value: T | None = self.get(*key)
        if value is None:
            value = make()
            self.put(value, *key)
        return value
