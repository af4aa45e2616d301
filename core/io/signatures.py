"""Binary formats, known by their first bytes, and what to do with a file of each where text is needed."""

import gzip
import os
import re
import struct
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

_GZIP_SIGNATURE = b"\x1f\x8b"
_HEAD_BYTES = 512  # reach the signature of a tar archive
_BBI_HEADER = struct.Struct("<4sHH16xQ32x")  # signature, version, zoom levels, and where the index starts
_BBI_ZOOM_HEADER = struct.Struct("<16xQ")  # where a zoom level's index starts
_BBI_SMALLEST_INDEX = 84  # bytes: its header, and one node with one entry
_BBI_SIGNED_END = 4  # from this version on, a file also ends with its signature
_AS_TRACK = "Give it as a track."
_AS_GENOME = "Give it as the `genome`."
_UNPACK = "Unpack it, and give the file as it is or gzipped."
_FROM_R = "In R, write the table with write.table(x, sep = '\\t'), and give that file."
MAP_IS_NO_LOOPS = (
    "A contact map holds no list of loops: call them with a Hi-C loop caller, such as HiCCUPS, Mustache or "
    "cooltools dots, and give its output."
)
_AS_CONTACTS = f"{MAP_IS_NO_LOOPS} To draw the map and check loops against it, give it as `contacts`."
_NO_DATA = "Give the data as text or as .xlsx."


class _Format(NamedTuple):
    signature: bytes  # a regular expression for the file's start
    described: str
    remedy: str


_FORMATS = {
    "BAM": _Format(rb"BAM\x01", "a BAM file of reads", _AS_TRACK),
    "bigWig": _Format(rb"\x26\xfc\x8f\x88|\x88\x8f\xfc\x26", "a bigWig", _AS_TRACK),
    "bigBed": _Format(
        rb"\xeb\xf2\x89\x87|\x87\x89\xf2\xeb", "a bigBed", "Give it as a track, or convert it with bigBedToBed."
    ),
    "CRAM": _Format(
        rb"CRAM[\x01-\x04]", "a CRAM file", "Convert it to BAM: samtools view -b -T genome.fa -o reads.bam reads.cram"
    ),
    "BCF": _Format(rb"BCF[\x02\x04]", "a BCF file", "Convert it to VCF with bcftools view."),
    "index": _Format(rb"(BAI|CSI|TBI)\x01", "an index (.bai, .csi or .tbi)", "Give the file that it indexes."),
    "hic": _Format(rb"HIC\x00", "a .hic contact map", _AS_CONTACTS),
    "HDF5": _Format(rb"\x89HDF\r\n\x1a\n", "an HDF5 file, such as a .cool or .mcool contact map", _AS_CONTACTS),
    "2bit": _Format(
        rb"\x43\x27\x41\x1a|\x1a\x41\x27\x43",
        "a 2bit genome sequence",
        f"{_AS_GENOME} For the chromosome sizes, run twoBitInfo on it.",
    ),
    # FASTA is text, but no table, and one line may hold a whole chromosome. Motif matrices also start with ">".
    "FASTA": _Format(
        rb"(?i)(\xef\xbb\xbf)?\s*>[^\n]*\n\s*[ACGTNRYKMSWBDHV]+[ \t\r]*(\n|$)",
        "a FASTA sequence",
        f"{_AS_GENOME} For the chromosome sizes, run samtools faidx on it and give the .fai file.",
    ),
    "TDF": _Format(rb"TDF[1-4][\x00-\x04]", "an IGV .tdf track", "Convert it with igvtools tdftobedgraph."),
    "rds": _Format(rb"X\n\x00\x00\x00[\x02\x03]", "an R object (.rds)", _FROM_R),
    "rda": _Format(rb"RD[ABX][23]\n", "an R workspace (.rda or .RData)", _FROM_R),
    "Parquet": _Format(rb"PAR1\x15", "a Parquet table", "Save it as tab-separated text."),
    "xls": _Format(rb"\xd0\xcf\x11\xe0", "an old Excel (.xls) or other Office file", "Save it as .xlsx or as text."),
    "zip": _Format(rb"PK\x03\x04|PK\x05\x06", "a zip archive", _UNPACK),
    "xlsx": _Format(rb"PK\x03\x04", "an Excel workbook", "Save its sheet as tab-separated text."),  # a kind of zip
    "tar": _Format(rb".{257}ustar[\x00 ]", "a tar archive", _UNPACK),
    "bz2": _Format(rb"BZh[1-9]1AY&SY", "compressed with bzip2", _UNPACK),
    "xz": _Format(rb"\xfd7zXZ\x00", "compressed with xz", _UNPACK),
    "zstd": _Format(rb"\x28\xb5\x2f\xfd", "compressed with zstd", _UNPACK),
    "7z": _Format(rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", _UNPACK),
    "gzip": _Format(_GZIP_SIGNATURE, "gzipped twice", _UNPACK),
    "PDF": _Format(rb"%PDF-", "a PDF document", _NO_DATA),
    "image": _Format(rb"\x89PNG|\xff\xd8\xff", "a picture", _NO_DATA),
}


def is_gzipped(path: Path) -> bool:
    """By its first bytes, whatever its name."""
    with path.open("rb") as raw:
        return raw.read(len(_GZIP_SIGNATURE)) == _GZIP_SIGNATURE


def _is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def binary_format(path: Path) -> str | None:
    """The name of the file's binary format, also inside gzip. None for text, and for a file that cannot be read."""
    try:
        if not path.is_file():
            return None
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as raw:
            head = raw.read(_HEAD_BYTES)
        name = next((name for name, known in _FORMATS.items() if re.match(known.signature, head, re.DOTALL)), None)
        return "xlsx" if name == "zip" and zipfile.is_zipfile(path) and _is_workbook(path) else name
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile):
        return None


def refuse_binary(path: Path) -> None:
    """Fails, with the format and the remedy, if the file has a known binary format."""
    name = binary_format(path)
    if name:
        raise InputError(
            f"{path.name} is {_FORMATS[name].described}, which cannot be read here. {_FORMATS[name].remedy}"
        )


def require_whole_bbi(path: Path, kind: str) -> None:
    """Fails on a "bigWig" or "bigBed" that is cut short."""

    def damaged(cause: str) -> InputError:
        return InputError(f"{path.name} is a truncated or damaged {kind} ({cause}). Download it again.")

    if is_gzipped(path):
        raise InputError(f"{path.name} is gzipped, which a {kind} must not be. Unpack it.")
    with path.open("rb") as raw:
        header = raw.read(_BBI_HEADER.size)
        if len(header) < _BBI_HEADER.size or not re.match(_FORMATS[kind].signature, header):
            raise damaged("it does not start like one")
        signature, version, zoom_levels, index = _BBI_HEADER.unpack(header)
        zooms = raw.read(zoom_levels * _BBI_ZOOM_HEADER.size)
        size = raw.seek(-len(signature), os.SEEK_END) + len(signature)
        if len(zooms) < zoom_levels * _BBI_ZOOM_HEADER.size or (version >= _BBI_SIGNED_END and raw.read() != signature):
            raise damaged("its end is missing")
    last_index = max([index, *(offset for (offset,) in _BBI_ZOOM_HEADER.iter_unpack(zooms))])
    if version < _BBI_SIGNED_END and last_index + _BBI_SMALLEST_INDEX > size:
        raise damaged("its end is missing")
