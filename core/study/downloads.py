"""Downloads that state their size first, resume, and are kept only if their checksum is right."""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import requests

from ..engine.progress import Reporter, quiet
from ..errors import InputError
from ..io.files import replacing, write_error
from .sources import DOWNLOADS, download_name, is_accession, is_remote, locate

PORTAL_VARIABLE = "LOOPSCOPE_ENCODE_PORTAL"
_PAUSE = 0.125  # the ENCODE portal allows ten requests a second
_ATTEMPTS = 4
_TIMEOUT = 60
_AS_STORED = {"Accept-Encoding": "identity"}

log = logging.getLogger("loopscope")


@dataclass(frozen=True)
class Download:
    url: str
    path: Path
    checksum: str | None = None  # "sha256:…" or "md5:…"
    size: int | None = None


def _request(method: str, url: str, **headers: str) -> requests.Response:
    time.sleep(_PAUSE)
    return requests.request(method, url, headers=_AS_STORED | headers, stream=True, timeout=_TIMEOUT)


def _look_up(accession: str, folder: Path) -> Download:
    portal = os.environ.get(PORTAL_VARIABLE, "https://www.encodeproject.org")
    try:
        with _request("GET", f"{portal}/files/{accession}/?format=json", Accept="application/json") as answer:
            if answer.status_code == 404:
                raise InputError(f"The ENCODE portal has no file {accession}.")
            answer.raise_for_status()
            record = answer.json()
        url, checksum = urljoin(portal, record["href"]), f"md5:{record['md5sum']}"
    except (requests.RequestException, KeyError) as error:
        raise InputError(f"Cannot look up {accession} at {portal}: {error}") from error
    if record.get("status") == "revoked":
        log.warning(f"ENCODE has revoked {accession}; consider another file.")
    name = f"{accession}.{download_name(url).partition('.')[2]}"
    return Download(url, folder / DOWNLOADS / name, checksum, record.get("file_size"))


def wanted(sources: Iterable[str], folder: Path, checksums: Mapping[str, str]) -> list[Download]:
    """The downloads for those of a study's sources that are remote and not here yet."""
    found = []
    for source in sources:
        if is_remote(source) and not (path := locate(source, folder)).is_file():
            download = _look_up(source, folder) if is_accession(source) else Download(source, path)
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
    """Appends the rest to the partial file. Signed links expire, so each attempt starts from the first URL."""
    held = partial.stat().st_size if partial.exists() and download.checksum else 0  # unchecked parts may not fit
    with _request("GET", download.url, **({"Range": f"bytes={held}-"} if held else {})) as answer:
        if answer.status_code == 416:
            return
        answer.raise_for_status()
        resumed = answer.status_code == 206 and re.match(rf"bytes {held}-", answer.headers.get("Content-Range", ""))
        with partial.open("ab" if resumed else "wb") as out:
            for block in answer.iter_content(2**16):
                out.write(block)
                report(out.tell())


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, _, digest = checksum.partition(":")
    with path.open("rb") as raw:
        return hashlib.file_digest(raw, algorithm).hexdigest() == digest


def _retrying(download: Download, partial: Path, report: Callable[[int], None]) -> None:
    for attempt in range(_ATTEMPTS):
        try:
            return _continue(download, partial, report)
        except requests.RequestException as error:
            status = error.response.status_code if error.response is not None else None
            if status in (401, 404, 410) or attempt == _ATTEMPTS - 1:
                raise InputError(f"Cannot download {download.url}: {error}. Run again to resume.") from error
            time.sleep(attempt * (2 if status == 429 else 0.2))


def _fetch(download: Download, report: Callable[[int], None]) -> None:
    partial = download.path.with_name(f".{download.path.name}.part")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        _retrying(download, partial, report)
        if download.checksum and not _has_checksum(partial, download.checksum):
            partial.unlink()
            raise InputError(
                f"{download.url} does not have the checksum {download.checksum}, so it was not kept. "
                "Run again; if that fails too, the file has changed at its source."
            )
        partial.replace(download.path)
    except OSError as error:
        raise write_error(download.path, error) from error


def fetch(downloads: list[Download], report: Reporter = quiet) -> None:
    if not downloads:
        return
    sizes = [download.size or _size(download) or 0 for download in downloads]
    total, folder = sum(sizes), downloads[0].path.parent
    log.info(f"Downloading {len(downloads)} files, {'' if all(sizes) else 'at least '}{total / 1e6:,.1f} MB in all.")
    folder.mkdir(parents=True, exist_ok=True)
    if total > (free := shutil.disk_usage(folder).free):
        raise InputError(f"The downloads need {total / 1e9:,.1f} GB and {folder} has {free / 1e9:,.1f} GB free.")
    for number, download in enumerate(downloads):
        text, before = f"Downloading {download.path.name} ({total / 1e6:,.0f} MB in all)", sum(sizes[:number])
        _fetch(download, lambda held: report(text, (before + held) / max(total, 1)))  # noqa: B023


def copy_from(folder: Path, downloads: Iterable[Download]) -> None:
    """Takes each file from anywhere under the folder, whatever its name there."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    for download in downloads:
        alike = sorted(
            (f for f in files if download.size in (None, f.stat().st_size)),
            key=lambda f: f.name != download.path.name,
        )
        source = next((path for path in alike if download.checksum and _has_checksum(path, download.checksum)), None)
        if source is None:
            raise InputError(f"No file under {folder} has the checksum of {download.path.name} ({download.checksum}).")
        with source.open("rb") as raw, replacing(download.path) as out:
            shutil.copyfileobj(raw, out)
