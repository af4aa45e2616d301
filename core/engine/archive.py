"""The file of one stored result: a zip of named Parquet, NPY and JSON parts. Nothing in it is executed."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ..io.files import replacing


class Entry(NamedTuple):
    """A part on its way into an archive. Calling a `Part` makes one."""

    name: str
    value: Any


class DamagedArchive(Exception):
    """A part fails its checksum, or is missing."""


class Archive:
    """An archive that was found whole. Parts are read when they are asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with zipfile.ZipFile(path) as zipped:
                self._members = {member.filename.rpartition(".")[0]: member for member in zipped.infolist()}
                if zipped.testzip() or zipped.comment != str(len(self._members)).encode():
                    raise DamagedArchive
        except (zipfile.BadZipFile, EOFError, ValueError, NotImplementedError, RuntimeError, zlib.error) as error:
            raise DamagedArchive from error

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def size(self, name: str) -> int:
        """The bytes of a part once unzipped."""
        return self._members[name].file_size

    def read(self, name: str) -> Any:
        """A data frame, an array or a JSON value."""
        filename = self._members[name].filename
        with zipfile.ZipFile(self.path) as zipped:
            data = io.BytesIO(zipped.read(filename))
        if filename.endswith(".parquet"):
            # No thread of Arrow's may hold Python's bytes: one that lets go while Python exits aborts the process.
            return pq.ParquetFile(data, pre_buffer=False).read(use_threads=False).to_pandas(use_threads=False)
        if filename.endswith(".npy"):
            return np.load(data, allow_pickle=False)
        return json.load(data)


def write_archive(path: Path, entries: Iterable[Entry]) -> None:
    """Parts are written as they come, so a result may be larger than memory."""
    with replacing(path) as out, zipfile.ZipFile(out, "w") as zipped:
        for name, value in entries:
            data = io.BytesIO()
            if isinstance(value, pd.DataFrame):
                text = [str(column) for column in value if not pd.api.types.is_numeric_dtype(value[column])]
                value.to_parquet(data, index=False, compression="zstd", use_dictionary=text, write_statistics=False)
                zipped.writestr(f"{name}.parquet", data.getbuffer())
            elif isinstance(value, np.ndarray):
                np.save(data, value, allow_pickle=False)
                zipped.writestr(f"{name}.npy", data.getbuffer())
            else:
                zipped.writestr(f"{name}.json", json.dumps(value), zipfile.ZIP_DEFLATED, 1)
        zipped.comment = str(len(zipped.namelist())).encode()
