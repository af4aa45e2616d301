"""A stored result: one zip of named Parquet, NPY and JSON parts."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ..io.files import replacing

Parts: TypeAlias = Iterable[tuple[str, Any]]


class DamagedResult(Exception):
    pass


class Result:
    def __init__(self, path: Path, verify: bool = True) -> None:
        self.path = path
        self._parts: dict[str, Any] = {}
        try:
            with zipfile.ZipFile(path) as archive:
                self._members = {name.rpartition(".")[0]: name for name in archive.namelist()}
                if verify and (archive.testzip() or archive.comment != str(len(self._members)).encode()):
                    raise DamagedResult
        except (zipfile.BadZipFile, EOFError, ValueError, NotImplementedError, RuntimeError, zlib.error) as error:
            raise DamagedResult from error

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def __getitem__(self, name: str) -> Any:
        """The part, kept in memory for the next caller, who must find it unchanged."""
        if name not in self._parts:
            self._parts[name] = self.read(name)
        return self._parts[name]

    def read(self, name: str) -> Any:
        member = self._members[name]
        with zipfile.ZipFile(self.path) as archive:
            data = io.BytesIO(archive.read(member))
        if member.endswith(".parquet"):
            return pq.ParquetFile(data).read(use_threads=False).to_pandas(use_threads=False)
        return np.load(data, allow_pickle=False) if member.endswith(".npy") else json.load(data)


def write_result(path: Path, parts: Parts) -> Result:
    """Parts are written as they come, so a result may be larger than memory."""
    with replacing(path) as out, zipfile.ZipFile(out, "w") as archive:
        for name, value in parts:
            data = io.BytesIO()
            if isinstance(value, pd.DataFrame):
                text = [str(c) for c in value if not pd.api.types.is_numeric_dtype(value[c])]
                value.to_parquet(data, index=False, compression="zstd", use_dictionary=text, write_statistics=False)
                archive.writestr(f"{name}.parquet", data.getbuffer())
            elif isinstance(value, np.ndarray):
                np.save(data, value, allow_pickle=False)
                archive.writestr(f"{name}.npy", data.getbuffer())
            else:
                archive.writestr(f"{name}.json", json.dumps(value), zipfile.ZIP_DEFLATED, 1)
        archive.comment = str(len(archive.namelist())).encode()
    return Result(path, verify=False)
