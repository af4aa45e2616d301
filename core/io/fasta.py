"""A FASTA genome, read once into a 2bit file in the user's cache.

Gzip allows no jumps, bgzip unpacks 64 kB for each, and plain text needs an index and lines of one length. The copy
serves all three, and nothing is written beside the user's file.
"""

import gzip
import hashlib
import logging
import re
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import pysam
from filelock import FileLock

from ..errors import InputError
from ..genome.assembly import Assembly
from ..genome.dna import encode
from .files import replacing, write_error
from .signatures import is_gzipped
from .twobit import sequence_record, write_twobit
from .user_cache import cache_path, make_cache_folder

_LONG_SEQUENCE = 200_000  # longer than any transcript or peak
_CHROMOSOME_HEADER = re.compile(rb"(?i)>(chr\w+|MT|NC_[\d.]+)\s")

log = logging.getLogger("loopscope")


def starts_with_a_chromosome(path: Path) -> bool:
    """Whether a FASTA's first sequence is named or sized like one. Others hold peaks, transcripts or adapters."""
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as raw:
            head = raw.read(_LONG_SEQUENCE)
    except (OSError, EOFError, zlib.error):
        return False
    is_long = len(head) == _LONG_SEQUENCE and b"\n>" not in head.lstrip()
    return is_long or bool(_CHROMOSOME_HEADER.match(head, head.find(b">")))


def _sequences(path: Path) -> Iterator[tuple[str, str]]:
    try:
        with pysam.FastxFile(str(path.absolute()), persist=False) as records:
            for record in records:
                yield record.name or "", (record.sequence or "").replace(" ", "").replace("\t", "")
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} is a truncated or damaged FASTA file. Download it again.") from error


def _pack(path: Path, assembly: Assembly, packed: Path) -> None:
    """Of a contig that is not in the assembly, only the name is kept."""
    offsets: dict[str, int] = {}
    found: set[str] = set()
    with tempfile.TemporaryFile(dir=packed.parent) as records:
        for name, sequence in _sequences(path):
            chrom = assembly.match(name)
            if chrom in found:
                raise InputError(f"{path.name} holds {chrom} twice. Give a file with each chromosome once.")
            if chrom:
                found.add(chrom)
            offsets[name] = records.tell()
            records.write(sequence_record(encode(sequence if chrom else "")))
        with replacing(packed) as out:
            write_twobit(out, offsets, records)


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def packed_copy(path: Path, assembly: Assembly) -> Path:
    """The 2bit copy. If there is none of the file as it is now, one process makes it while the others wait."""
    status = path.stat()
    folder = cache_path() / "packed" / _short_hash(str(path.resolve()), assembly.chromosomes, assembly.checked)
    packed = folder / f"{_short_hash(status.st_size, status.st_mtime_ns, status.st_ctime_ns)}.2bit"
    if packed.is_file():
        return packed
    make_cache_folder(folder)
    try:
        with FileLock(folder / "lock"):
            if not packed.is_file():
                for outdated in (*folder.glob("*.2bit"), *folder.glob(".*.tmp")):
                    outdated.unlink()
                log.info(f"Reading {path.name} into {cache_path()}, once for all your studies.")
                _pack(path, assembly, packed)
    except OSError as error:
        raise write_error(packed, error) from error
    return packed
