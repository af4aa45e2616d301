"""The folder of results beside a study file."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from filelock import FileLock, Timeout

from ..errors import InputError
from ..io.files import write_error, write_text
from .result import DamagedResult, Parts, Result, write_result

FORMAT_VERSION = 1
_OPEN_BYTES = 300_000_000  # of result files whose parts may stay in memory

log = logging.getLogger("loopscope")

Stamp = tuple[int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class Store:
    def __init__(self, root: Path, read_only: bool = False) -> None:
        self.root, self.read_only = root, read_only
        self.notices: list[str] = []
        self._open: LRUCache[Path, tuple[Stamp, Result]] = LRUCache(
            _OPEN_BYTES, lambda entry: min(entry[0][0] if entry[0] else 0, _OPEN_BYTES)
        )
        self._guard = threading.RLock()
        version = self.read_json("format.json").get("format", FORMAT_VERSION)
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise InputError(
                f"{root} was written by a newer LoopScope (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade LoopScope to open it."
            )
        self._hashes = self.read_json("inputs.json")

    def _notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            log.warning(message)

    def read_json(self, name: str) -> dict[str, Any]:
        """A bookkeeping file that can be made again; empty if it is absent or damaged."""
        try:
            return dict(json.loads((self.root / name).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (ValueError, TypeError):
            self._notice(f"{self.root.name}/{name} was damaged and is being made again.")
            return {}

    def content_hash(self, source: str, path: Path) -> str:
        """SHA-256, rechecked by size and time. An absent file keeps its last hash, so its results still show."""
        with self._guard:
            now, known = stamp(path), self._hashes.get(source)
            if not known or tuple(known["stamp"]) != now:  # another process may have hashed it since
                known = self._hashes[source] = self.read_json("inputs.json").get(source, known)
            if now and (not known or tuple(known["stamp"]) != now):
                try:
                    with path.open("rb") as raw:
                        known = {"stamp": now, "sha256": hashlib.file_digest(raw, "sha256").hexdigest()}
                except OSError as error:
                    raise InputError(f"Cannot read {path}: {error.strerror}.") from error
                self._record(source, known)
            return str(known["sha256"]) if known else f"absent: {source}"

    def _record(self, source: str, entry: dict[str, Any]) -> None:
        self._hashes[source] = entry
        # Results must still open from a folder that is full or cannot be written.
        with suppress(InputError), self.lock("inputs"):
            write_text(self.root / "inputs.json", json.dumps(self.read_json("inputs.json") | {source: entry}))

    @contextmanager
    def lock(self, name: str, waiting: str | None = None) -> Iterator[None]:
        """The system releases it when its holder dies, so a kill leaves nothing locked."""
        if self.read_only:
            raise InputError("This study is open read-only.")
        path = self.root / "locks" / name
        with ExitStack() as held:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(path).acquire(timeout=2))
                except Timeout:
                    if waiting:
                        log.warning(f"Another build is at work on this step; waiting for it: {waiting}")
                    held.enter_context(FileLock(path).acquire())
            except OSError as error:
                raise write_error(path, error) from error
            yield

    def load(self, path: Path) -> Result | None:
        """The result, if it is there and whole. A damaged one counts as missing."""
        if (now := stamp(path)) is None:
            return None
        with self._guard:
            if (entry := self._open.get(path)) and entry[0] == now:
                return entry[1]
            try:
                result = Result(path)
            except (DamagedResult, OSError):
                self._notice(f"The stored result {path.parent.name}/{path.name} was damaged; a build redoes it.")
                return None
            self._open[path] = now, result
            return result

    def save(self, path: Path, parts: Parts) -> Result:
        """The caller holds this result's lock, so any temporary file of its name was left by a kill."""
        if not self.read_json("format.json"):
            write_text(self.root / "format.json", json.dumps({"format": FORMAT_VERSION}))
        for leftover in path.parent.glob(f".{path.name}.*.tmp"):
            leftover.unlink(missing_ok=True)
        result = write_result(path, parts)
        with self._guard:
            self._open[path] = stamp(path), result
        return result
