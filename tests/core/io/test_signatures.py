import bz2
import gzip
import lzma
import shutil
from pathlib import Path

import openpyxl
import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.signatures import binary_format
from loopscope.core.io.text import read_text

FILES = Path(__file__).parents[2] / "files"
ROW = b"chr1\t100\t200\n"


@pytest.mark.parametrize(
    ("content", "name", "remedy"),
    [
        (b"CRAM\x03\x00", "CRAM", "samtools view"),
        (b"HIC\x00\x08", "hic", "Hi-C loop caller"),
        (b"\x89HDF\r\n\x1a\n", "HDF5", "contacts"),
        (gzip.compress(b"X\n\x00\x00\x00\x03"), "rds", "write.table"),
        (gzip.compress(b"RDX3\nX\n"), "rda", "write.table"),
        (gzip.compress(b"BCF\x02\x02"), "BCF", "bcftools"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "xls", r"\.xlsx"),
        (bz2.compress(ROW), "bz2", "Unpack"),
        (lzma.compress(ROW), "xz", "Unpack"),
        (gzip.compress(gzip.compress(ROW)), "gzip", "twice"),
        (b"\x43\x27\x41\x1a", "2bit", "twoBitInfo"),
        (b"%PDF-1.7", "PDF", "as text"),
        ((FILES / "format-1-all/A_DNase.bam").read_bytes(), "BAM", "as a track"),
        ((FILES / "format-1-all/A_H3K4me3.bigWig").read_bytes(), "bigWig", "as a track"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_is_named_with_its_remedy(tmp_path, content, name, remedy):
    path = tmp_path / "data.txt"
    path.write_bytes(content)
    assert binary_format(path) == name
    with pytest.raises(InputError, match=remedy):
        read_text(path)


def test_workbooks_and_archives_are_told_apart(tmp_path):
    openpyxl.Workbook().save(tmp_path / "book.bed")
    assert binary_format(tmp_path / "book.bed") == "xlsx"
    for archive, name in (("zip", "zip"), ("gztar", "tar")):
        assert binary_format(Path(shutil.make_archive(tmp_path / "all", archive, FILES / "bad"))) == name


@pytest.mark.parametrize("content", [b"", ROW, gzip.compress(ROW), b"CRAMP1\t3.5\n", b"HIC1\t2\n", b"PAR1\t2\n"])
def test_text_has_no_binary_format(tmp_path, content):
    (tmp_path / "data.bam").write_bytes(content)
    assert binary_format(tmp_path / "data.bam") is None
