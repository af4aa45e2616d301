"""UCSC's 2bit format. py2bit reads it, but can neither write it nor tell that a file is cut short."""

import os
import shutil
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import py2bit

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.dna import UNKNOWN
from .signatures import is_gzipped

_SIGNATURE = 0x1A412743
_HEADER = struct.Struct("<4I")  # signature, version, number of sequences, reserved
_NUMBER = struct.Struct("<I")
_RUN_BYTES = 2 * _NUMBER.size  # the start and length of a run of N or of lower case
_LONGEST_NAME = 255
_LAST_OFFSET = 2**32 - 1
_BASES_PER_BYTE = 4
_BITS = np.array([2, 1, 3, 0, 0], np.uint8)  # of A, C, G, T and N, since the format counts T, C, A, G


def _number(raw: BinaryIO) -> int:
    return int(_NUMBER.unpack(raw.read(_NUMBER.size))[0])


def _last_byte(raw: BinaryIO, sequences: int) -> int:
    offsets = []
    for _ in range(sequences):
        raw.seek(int.from_bytes(raw.read(1)), os.SEEK_CUR)
        offsets.append(_number(raw))
    last = raw.tell()
    for offset in offsets:
        raw.seek(offset)
        bases = _number(raw)
        raw.seek(_number(raw) * _RUN_BYTES, os.SEEK_CUR)  # of N
        raw.seek(_number(raw) * _RUN_BYTES, os.SEEK_CUR)  # of lower case
        last = max(last, raw.tell() + _NUMBER.size + -(-bases // _BASES_PER_BYTE))
    return last


def open_twobit(path: Path) -> Any:
    """The file in py2bit, once it is known to be whole: py2bit would crash on reading past its end."""
    if is_gzipped(path):
        raise InputError(f"{path.name} is gzipped, which a 2bit file must not be. Unpack it.")
    damaged = InputError(f"{path.name} is a truncated or damaged 2bit file. Delete {path}, and get it again.")
    try:
        with path.open("rb") as raw:
            signature, version, sequences, _ = _HEADER.unpack(raw.read(_HEADER.size))
            if signature != _SIGNATURE or version != 0:
                raise InputError(
                    f"{path.name} is a big-endian or 64-bit 2bit file. Convert it to FASTA with twoBitToFa."
                )
            if _last_byte(raw, sequences) > path.stat().st_size:
                raise damaged
        return py2bit.open(str(path))
    except (struct.error, RuntimeError) as error:
        raise damaged from error


def sequence_record(codes: Array) -> bytes:
    """One sequence as the format holds it, with no runs of lower case."""
    edges = np.flatnonzero(np.diff(codes == UNKNOWN, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    numbers = np.concatenate([[len(codes), len(starts)], starts, ends - starts, [0, 0]])
    packed = np.zeros(-(-len(codes) // _BASES_PER_BYTE), np.uint8)
    for place, shift in enumerate((6, 4, 2, 0)):
        bits = (_BITS << shift)[codes[place::_BASES_PER_BYTE]]
        packed[: len(bits)] |= bits
    return bytes(numbers.astype("<u4").tobytes() + packed.tobytes())


def write_twobit(out: BinaryIO, offsets: Mapping[str, int], records: BinaryIO) -> None:
    """Writes the index, and after it `records`, in which each named `sequence_record` starts at its offset."""
    names = [name.encode("ascii", "replace")[:_LONGEST_NAME] for name in offsets]
    first = _HEADER.size + sum(1 + len(name) + _NUMBER.size for name in names)
    if first + max(offsets.values()) > _LAST_OFFSET:
        raise InputError("The genome has more than 17 Gb, which is the limit. Leave out some chromosomes.")
    out.write(_HEADER.pack(_SIGNATURE, 0, len(names), 0))
    for name, offset in zip(names, offsets.values(), strict=True):
        out.write(bytes([len(name)]) + name + _NUMBER.pack(first + offset))
    records.seek(0)
    shutil.copyfileobj(records, out)
