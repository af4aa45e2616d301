"""The folder of results beside a study file."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ..errors import InputError
from ..io.files import refuse_links, require_regular, write_error, write_text
from .archive import Archive, DamagedArchive, Entry, write_archive

FORMAT_VERSION = 2
_RESULTS, _CACHE = "results", "cache"
_VERIFIED_ARCHIVES = 4096  # only their lists of parts are kept
_QUIET_WAIT_SECONDS = 2

log = logging.getLogger("loopscope")


class Stamp(NamedTuple):
    """What changes when a file does. `cp -p` and `touch` can keep its size and time, but not the other two."""

    size: int
    modified: int
    changed: int
    inode: int


def stamp(path: Path) -> Stamp | None:
    """A file's stamp, or None if it is absent."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


@lru_cache(_VERIFIED_ARCHIVES)
def _verified(path: Path, seen: Stamp) -> Archive:
    if not path.is_file():
        raise DamagedArchive
    return Archive(path)


class Store:
    """Files, locks and input hashes. Which file belongs to which task is a matter for `results`."""

    def __init__(self, root: Path, read_only: bool = False) -> None:
        self.root, self.read_only = root, read_only
        self.notices: list[str] = []
        self._guard = threading.RLock()
        require_regular(*root.glob("*.json"))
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
        """SHA-256, rechecked by the stamp. An absent file keeps its last hash, so its results still show."""
        with self._guard:
            now, known = stamp(path), self._hashes.get(source)
            if not known or tuple(known["stamp"]) != now:  # another process may have hashed it since
                known = self._hashes[source] = self.read_json("inputs.json").get(source, known)
            if now and (not known or tuple(known["stamp"]) != now):
                require_regular(path)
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

    def _require_writable(self, path: Path) -> None:
        if self.read_only:
            raise InputError("This study is open read-only.")
        refuse_links(path, self.root.parent)

    @contextmanager
    def lock(self, name: str, waiting: str | None = None) -> Iterator[None]:
        """The system releases it when its holder dies, so a kill leaves nothing locked."""
        path = self.root / "locks" / name
        self._require_writable(path)
        with ExitStack() as held:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(path).acquire(timeout=_QUIET_WAIT_SECONDS))
                except Timeout:
                    if waiting:
                        log.warning(f"Another build is at work on this step; waiting for it: {waiting}")
                    held.enter_context(FileLock(path).acquire())
            except OSError as error:
                raise write_error(path, error) from error
            yield

    def folder(self, step: str, disposable: bool) -> Path:
        """Where the results of one kind of task lie."""
        return self.root / (_CACHE if disposable else _RESULTS) / step

    def of_subject(self, folder: Path, subject: str) -> list[Path]:
        """The results of one subject by any method, the latest first. Format 1 has no method in its names."""
        later = sorted(folder.glob(f"{subject}-*.zip"), key=lambda path: (stamp(path) or (0, 0))[1], reverse=True)
        return [*later, folder / f"{subject}.zip"]

    def result_files(self) -> list[Path]:
        """Every result in the store itself, leaving out any that a symbolic link leads to."""
        paths = [path for area in (_RESULTS, _CACHE) for path in sorted(self.root.glob(f"{area}/*/*.zip"))]
        return [path for path in paths if path.resolve() == self.root.resolve() / path.relative_to(self.root)]

    def load(self, path: Path, remedy: str = "a build redoes it") -> Archive | None:
        """The archive, if it is there and whole. A damaged one counts as missing."""
        seen = stamp(path)
        if seen is None:
            return None
        try:
            return _verified(path, seen)
        except (DamagedArchive, OSError):
            self._notice(f"The stored result {path.parent.name}/{path.name} was damaged; {remedy}.")
            return None

    def save(self, path: Path, entries: Iterable[Entry]) -> None:
        """The caller holds this result's lock, so any temporary file of its name was left by a kill."""
        self._require_writable(path.parent)
        for leftover in path.parent.glob(f".{path.name}.*.tmp"):
            leftover.unlink(missing_ok=True)
        write_archive(path, entries)
        if self.read_json("format.json").get("format") != FORMAT_VERSION:
            write_text(self.root / "format.json", json.dumps({"format": FORMAT_VERSION}))

    def remove(self, path: Path) -> int:
        """Deletes a result and returns the bytes that this frees."""
        self._require_writable(path.parent)
        size = (stamp(path) or (0, 0))[0]
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise write_error(path, error) from error
        return size
