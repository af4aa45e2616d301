"""DNAshape's pentamer tables. They are under the GPL 2, so they are downloaded on first use and not shipped."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from ..engine.progress import Reporter, quiet
from ..errors import InputError
from ..io.shape_table import ShapeTable, read_shape_table
from ..io.user_cache import cache_path, make_cache_folder
from .downloads import Download, copy_from, fetch
from .schema import StudyFile

FOLDER_VARIABLE = "LOOPSCOPE_SHAPE_TABLES"
SOURCE = (
    "https://raw.githubusercontent.com/nboley/pyDNAbinding/"
    "12ec5507bf9e7915a3c897246633a57321d61b07/pyDNAbinding/shape_data"
)
CHECKSUMS = {
    "HelT": "4b86c8631c75f49c8d881d9f7653902f5dd4d37de93766a640addadbf0f25e1b",
    "MGW": "bffbd4012c5c6f11d9c5cc048813119406b4c95c176d6f2292acda3e3e59e390",
    "ProT": "56a51c38740199482b1694b541d625a7bc6ef674838b2fa8e4642e725da7edaa",
    "Roll": "272f4f6fad13d33d58527875e7f2be17d320921117447957b249ce4483b818e2",
}


def _file_name(shape: str) -> str:
    return f"all_fivemers.{shape}"


def _cached(shape: str) -> Download:
    name = _file_name(shape)
    return Download(f"{SOURCE}/{name}", cache_path() / "shape" / name, f"sha256:{CHECKSUMS[shape]}", is_shared=True)


def _not_cached() -> list[Download]:
    return [download for download in map(_cached, CHECKSUMS) if not download.path.is_file()]


def _users_copies() -> dict[str, Path]:
    """The files in the folder that the user names; none if no folder is named."""
    folder = os.environ.get(FOLDER_VARIABLE)
    paths = {shape: Path(folder).expanduser() / _file_name(shape) for shape in CHECKSUMS} if folder else {}
    for path in paths.values():
        if not path.is_file():
            raise InputError(f"{FOLDER_VARIABLE} names {folder}, which has no file {path.name}.")
    return paths


def uses_shapes(spec: StudyFile) -> bool:
    """A simulated study downloads nothing, so it has shape models only where the user names a copy of the tables."""
    return not spec.simulated or bool(os.environ.get(FOLDER_VARIABLE))


def has_shape_tables(spec: StudyFile) -> bool:
    """Whether this study's shape models can be built without a download."""
    return uses_shapes(spec) and bool(_users_copies() or not _not_cached())


def shape_checksums() -> dict[str, str]:
    """For a task's `methods`: those of the tables that `shape_tables` gives. It downloads nothing."""
    copies = _users_copies()
    return {shape: hashlib.sha256(path.read_bytes()).hexdigest() for shape, path in copies.items()} or dict(CHECKSUMS)


def shape_tables(report: Reporter = quiet) -> dict[str, ShapeTable]:
    """The four tables: the user's copies, or those in the cache, which are downloaded if they are not there."""
    paths = _users_copies()
    if not paths:
        try:
            fetch(_not_cached(), report)
        except InputError as error:
            raise InputError(
                f"The DNA shape tables are missing. {error} Or set the environment variable {FOLDER_VARIABLE} to a "
                f"folder that holds {', '.join(map(_file_name, CHECKSUMS))}, from {SOURCE}/."
            ) from error
        paths = {shape: _cached(shape).path for shape in CHECKSUMS}
    return {shape: read_shape_table(path, shape) for shape, path in paths.items()}


def cache_shape_tables(folder: Path) -> None:
    """Copies to the cache those of the tables that lie anywhere under the folder."""
    for download in _not_cached():
        for found in folder.rglob(download.path.name):
            with suppress(InputError):  # the example is whole without them, and first use then says what to do
                make_cache_folder(download.path.parent)
                copy_from(found.parent, [download])
