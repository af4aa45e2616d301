"""Downloads that state their size first, resume, and are kept only if their checksum is right."""

import functools
import hashlib
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import requests
from filelock import FileLock, Timeout
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry

from ..engine.progress import Reporter, quiet
from ..errors import InputError
from ..io.encode_metadata import is_accession
from ..io.files import refuse_links, replacing, write_error
from ..io.signatures import binary_format, is_gzipped
from ..io.user_cache import make_cache_folder
from .sources import DOWNLOADS, download_name, is_remote, locate
from .ucsc import UCSC_FILES

PORTAL_VARIABLE = "LOOPSCOPE_ENCODE_PORTAL"
_PAUSE = 0.125  # the ENCODE portal allows ten requests a second
_ATTEMPTS = 4  # at one request, and at one transfer
_BACKOFF = 0.5  # seconds, doubled with each failure
_LONGEST_WAIT = 60  # seconds, whatever a server's Retry-After asks for
_TIMEOUT = 60
_LOCK_SECONDS = 0.5  # between reports, while another process downloads the same file
_BLOCK_BYTES = 2**16
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
_EXPIRED_LINK = (400, 403)  # what cloud stores answer to an old signature
_AS_STORED = {"Accept-Encoding": "identity"}

log = logging.getLogger("loopscope")


@dataclass(frozen=True)
class Download:
    """A remote file and where it is kept. `size` is in bytes."""

    url: str
    path: Path
    checksum: str | None = None  # "sha256:…" or "md5:…"
    size: int | None = None
    is_shared: bool = False  # it is kept in the user's cache

    @property
    def resumes(self) -> bool:
        """Whether an earlier part can be trusted: a checksum will tell, or it is a genome, which never changes."""
        return bool(self.checksum) or (self.is_shared and self.path.suffix == ".2bit")


class _PacedRetry(Retry):
    """urllib3 repeats a request at once the first time, which would break the portal's limit."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        time.sleep(_PAUSE)
        super().sleep(response)


class _Interrupted(requests.RequestException):
    """A transfer that a fresh start from the first URL may finish."""


@contextmanager
def _request(method: str, url: str, **headers: str) -> Iterator[requests.Response]:
    retry = _PacedRetry(
        total=_ATTEMPTS - 1,
        status_forcelist=_PASSING_FAULTS,
        backoff_factor=_BACKOFF,
        retry_after_max=_LONGEST_WAIT,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        time.sleep(_PAUSE)
        with session.request(method, url, headers=_AS_STORED | headers, stream=True, timeout=_TIMEOUT) as answer:
            yield answer


def _portal() -> str:
    return os.environ.get(PORTAL_VARIABLE, "https://www.encodeproject.org")


def _hosts(urls: Iterable[str]) -> str:
    """Without any user name, which could pass for the host."""
    return ", ".join(sorted({urlsplit(url).netloc.rpartition("@")[2] for url in urls}))


def _look_up(accession: str, folder: Path) -> Download:
    portal = _portal()
    try:
        with _request("GET", f"{portal}/files/{accession}/?format=json", Accept="application/json") as answer:
            if answer.status_code == HTTPStatus.NOT_FOUND:
                raise InputError(f"The ENCODE portal has no file {accession}.")
            answer.raise_for_status()
            record = answer.json()
        url, checksum = urljoin(portal, record["href"]), f"md5:{record['md5sum']}"
    except (requests.RequestException, KeyError, TypeError) as error:
        raise InputError(f"Cannot look up {accession} at {portal}: {error}") from error
    successor = record.get("accession", accession)  # the portal redirects to it without a word
    if successor != accession:
        raise InputError(
            f"ENCODE has replaced {accession} with {successor}, which may hold other data. "
            f"To use it, write {successor} in the study file."
        )
    if record.get("status") in ("revoked", "replaced"):
        log.warning(f"ENCODE has {record['status']} {accession}; consider another file.")
    name = f"{accession}.{download_name(url).partition('.')[2]}"
    return Download(url, folder / DOWNLOADS / name, checksum, record.get("file_size"))


def _download_of(source: str, folder: Path) -> Download:
    if is_accession(source):
        return _look_up(source, folder)
    if source in UCSC_FILES:
        return Download(UCSC_FILES[source].mirrored_url, locate(source, folder), is_shared=True)
    return Download(source, locate(source, folder))


def wanted(sources: Iterable[str], folder: Path, checksums: Mapping[str, str]) -> list[Download]:
    """The downloads for those of a study's sources that are remote and not here yet."""
    absent = [source for source in filter(is_remote, sources) if not locate(source, folder).is_file()]
    if any(source not in UCSC_FILES for source in absent):
        refuse_links(folder / DOWNLOADS, folder)
    if any(map(is_accession, absent)):
        log.info(f"Looking up accessions at {_hosts([_portal()])}.")
    found = []
    for source in absent:
        download = _download_of(source, folder)
        found.append(replace(download, checksum=checksums.get(source, download.checksum)))
    return found


def _size(download: Download) -> int | None:
    try:
        with _request("HEAD", download.url) as answer:
            length = answer.headers.get("Content-Length", "")
            return int(length) if answer.ok and length.isdecimal() else None
    except requests.ConnectionError as error:
        raise InputError(f"Cannot reach {urlsplit(download.url).netloc}. Check the network and run again.") from error
    except requests.RequestException:
        return None


def _continue(download: Download, partial: Path, report: Callable[[int], None]) -> None:
    """Appends the rest to the partial file."""
    held = partial.stat().st_size if partial.exists() and download.resumes else 0
    headers = {"Range": f"bytes={held}-"} if held else {}
    with _request("GET", download.url, **headers) as answer:
        if answer.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # nothing is left to get
            return
        if answer.history and answer.status_code in _EXPIRED_LINK:
            raise _Interrupted(f"the link that it leads to answers {answer.status_code} {answer.reason}")
        answer.raise_for_status()
        is_part = answer.status_code == HTTPStatus.PARTIAL_CONTENT
        resumed = is_part and answer.headers.get("Content-Range", "").startswith(f"bytes {held}-")
        with partial.open("ab" if resumed else "wb") as out:
            try:
                for block in answer.iter_content(_BLOCK_BYTES):
                    out.write(block)
                    report(out.tell())
            except requests.RequestException as error:
                raise _Interrupted(error) from error


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, _, digest = checksum.partition(":")
    with path.open("rb") as raw:
        return hashlib.file_digest(raw, algorithm).hexdigest() == digest


def _transfer(download: Download, partial: Path, report: Callable[[int], None]) -> None:
    """urllib3 repeats failed requests, but neither resumes a body that broke off nor renews a signed link."""
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            return _continue(download, partial, report)
        except requests.RequestException as error:
            if attempt == _ATTEMPTS or not isinstance(error, _Interrupted):
                raise InputError(f"Cannot download {download.url}: {error}. Run again to resume.") from error


def _fetch(download: Download, report: Callable[[int], None]) -> None:
    partial = download.path.with_name(f".{download.path.name}.part")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        if partial.is_symlink() or not partial.is_file():  # no download of ours left that
            partial.unlink(missing_ok=True)
        _transfer(download, partial, report)
        if download.checksum and not _has_checksum(partial, download.checksum):
            partial.unlink()
            raise InputError(
                f"{download.url} does not have the checksum {download.checksum}, so it was not kept. "
                "Run again; if that fails too, the file has changed at its source."
            )
        is_unchecked = download.is_shared and not download.checksum
        if is_unchecked and not (binary_format(partial) == "2bit" or is_gzipped(partial)):
            partial.unlink()  # or it would spoil every study of this user
            raise InputError(f"{download.url} gave something else than the file, such as a network's login page.")
        partial.replace(download.path)
    except OSError as error:
        raise write_error(download.path, error) from error


def _fetch_once(download: Download, report: Callable[[int], None]) -> None:
    """Two studies may want a shared file at once. One gets it, while the other waits and can still be cancelled."""
    lock = FileLock(download.path.with_name(f".{download.path.name}.lock"), _LOCK_SECONDS)
    while not download.path.is_file():
        try:
            with lock:
                if not download.path.is_file():
                    _fetch(download, report)
        except Timeout:
            report(0)
        except OSError as error:
            raise write_error(download.path, error) from error


def _require_room(downloads: list[Download], sizes: list[int]) -> None:
    """In the user's cache, and in the study, which may be on another disk."""
    for is_shared in (True, False):
        together = [pair for pair in zip(downloads, sizes, strict=True) if pair[0].is_shared == is_shared]
        if not together:
            continue
        total, folder = sum(size for _, size in together), together[0][0].path.parent
        folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(folder).free
        if total > free:
            raise InputError(f"The downloads need {total / 1e9:,.1f} GB and {folder} has {free / 1e9:,.1f} GB free.")


def fetch(downloads: list[Download], report: Reporter = quiet) -> None:
    """Gets the files in turn, after checking that the disk has room for them all."""
    if not downloads:
        return
    log.info(f"Fetching from {_hosts(download.url for download in downloads)}.")
    sizes = [download.size or _size(download) or 0 for download in downloads]
    total = sum(sizes)
    log.info(f"Downloading {len(downloads)} files, {'' if all(sizes) else 'at least '}{total / 1e6:,.1f} MB in all.")
    for download in downloads:
        if download.is_shared:
            make_cache_folder(download.path.parent)
    _require_room(downloads, sizes)

    def report_bytes(number: int, held: int) -> None:
        text = f"Downloading {downloads[number].path.name} ({total / 1e6:,.0f} MB in all)"
        report(text, (sum(sizes[:number]) + held) / max(total, 1))

    for number, download in enumerate(downloads):
        report_bytes(number, 0)
        get = _fetch_once if download.is_shared else _fetch
        get(download, functools.partial(report_bytes, number))


def copy_from(folder: Path, downloads: Iterable[Download]) -> None:
    """Takes each file from anywhere under the folder, whatever its name there."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    for download in downloads:
        alike = sorted(
            (path for path in files if download.size in (None, path.stat().st_size)),
            key=lambda path: path.name != download.path.name,
        )
        source = next((path for path in alike if download.checksum and _has_checksum(path, download.checksum)), None)
        if source is None:
            raise InputError(f"No file under {folder} has the checksum of {download.path.name} ({download.checksum}).")
        with source.open("rb") as raw, replacing(download.path) as out:
            shutil.copyfileobj(raw, out)
