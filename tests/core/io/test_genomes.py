import gzip
import os
import re
import stat
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pysam
import pytest

from loopscope.core.errors import InputError
from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.dna import decode
from loopscope.core.io import fasta, limits
from loopscope.core.io.genomes import check_genome, open_genome
from loopscope.core.io.user_cache import CACHE_VARIABLE

RANDOM = np.random.default_rng(0)
SEQUENCES = {
    chrom: "".join(RANDOM.choice(list("ACGTacgtACGTacgtNR"), size))
    for chrom, size in {"chr1": 203, "chr2": 150}.items()
}
SEQUENCES["chr3"] = "NNNNNacgtANN"
TOY = Assembly("toy", {chrom: len(sequence) for chrom, sequence in SEQUENCES.items()})


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def as_fasta(sequences=SEQUENCES, width=60):
    return "".join(
        f">{name} a comment\n" + "".join(f"{bases[at : at + width]}\n" for at in range(0, len(bases), width))
        for name, bases in sequences.items()
    ).encode()


def as_twobit(sequences=SEQUENCES):
    """By UCSC's description, letter by letter, with the runs of lower case that LoopScope's own copies lack."""
    index, body = b"", b""
    first = 16 + sum(5 + len(name) for name in sequences)
    for name, bases in sequences.items():
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", first + len(body))
        numbers = [len(bases)]
        for pattern in ("[^ACGTacgt]+", "[a-z]+"):
            runs = list(re.finditer(pattern, bases))
            numbers += [len(runs), *(run.start() for run in runs), *(len(run[0]) for run in runs)]
        digits = "".join(str(max("TCAG".find(base), 0)) for base in bases.upper())
        body += struct.pack(f"<{len(numbers) + 1}I", *numbers, 0)
        body += bytes(int(digits[at : at + 4].ljust(4, "0"), 4) for at in range(0, len(digits), 4))
    return struct.pack("<4I", 0x1A412743, 0, len(sequences), 0) + index + body


def saved(folder, content):
    (folder / "given").mkdir(exist_ok=True)
    (folder / "given" / "sequence").write_bytes(content)
    return folder / "given" / "sequence"


def assert_is_the_toy(genome):
    assert genome.chromosomes == list(SEQUENCES)
    for chrom, bases in SEQUENCES.items():
        padded = "N" * 9 + bases.upper().replace("R", "N") + "N" * 9
        for width in (1, 2, 3, 4, 9):
            starts = range(-9, len(bases) + 1)
            found = genome.windows([chrom] * len(starts), starts, width)
            assert [decode(row) for row in found] == [padded[start + 9 : start + 9 + width] for start in starts]


@pytest.mark.parametrize(
    "content",
    [
        as_fasta(),
        as_twobit(),
        gzip.compress(as_fasta()),
        gzip.compress(as_fasta()[:100]) + gzip.compress(as_fasta()[100:]),
        as_fasta(width=1000).rstrip(),
        as_fasta().replace(b">chr", b">"),
        b"\xef\xbb\xbf" + as_fasta().replace(b"\n", b"\r\n"),
        as_fasta().replace(b"\n", b" \n\n"),
        as_fasta().replace(b"a comment", "é".encode("latin-1")),
        as_fasta(dict(reversed(SEQUENCES.items()))),
    ],
    ids=["plain", "2bit", "gzip", "joined", "one line", "no chr", "Windows", "blanks", "Latin-1", "other order"],
)
def test_every_form_gives_the_same_bases_and_leaves_its_folder_alone(tmp_path, content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 10)
    path = saved(tmp_path, content)
    assert_is_the_toy(open_genome(path, TOY))
    assert list(path.parent.iterdir()) == [path]


def test_bgzip_in_a_folder_that_cannot_be_written(tmp_path):
    path = saved(tmp_path, as_fasta())
    pysam.tabix_compress(str(path), f"{path}.gz")
    path.parent.chmod(0o555)
    assert_is_the_toy(open_genome(path.with_suffix(".gz"), TOY))
    assert len(list(path.parent.iterdir())) == 2
    path.parent.chmod(0o755)


@pytest.mark.parametrize("write", [as_fasta, as_twobit])
def test_missing_chromosomes_and_extra_contigs_are_named(tmp_path, write):
    rows, report = check_genome(saved(tmp_path, write({"2": SEQUENCES["chr2"], "GL000192.1": "ACGT"})), TOY)
    assert rows.to_numpy().tolist() == [["chr2", 150]]
    assert report.notes[1:] == ["No sequence for chr1, chr3.", "Left out, as not in toy: GL000192.1."]


def test_another_mitochondrion_is_left_out(tmp_path):
    path = saved(tmp_path, as_fasta({"1": "ACGT", "MT": "ACG"}))
    assert open_genome(path, Assembly("toy", {"chr1": 4, "chrM": 5})).chromosomes == ["chr1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_fasta({"1": "ACGT"}), "does not fit assembly toy: its 1 has 4 bp, not 203"),
        (as_twobit({"chr1": "ACGT"}), "its chr1 has 4 bp, not 203"),
        (as_fasta({"ENST01": "ACGT"}), r"none of its chromosomes \(ENST01\)"),
        (as_fasta() + as_fasta({"1": "ACGT"}), "holds chr1 twice"),
        (gzip.compress(as_fasta({"chr1": "".join(RANDOM.choice(list("ACGT"), 300_000))}))[:-900], "truncated"),
        (as_twobit()[:-1], "truncated"),
        (as_twobit()[:20], "truncated"),
        (gzip.compress(as_twobit()), "must not be"),
        (b">P49711\nMEGDAVEAIVEESETFIKGKERKTYQ\n", "is not a genome"),
        (b"chr1\t203\n", "is not a genome"),
        (b"", "is not a genome"),
        (b"\xfd7zXZ\x00", "compressed with xz"),
    ],
    ids=range(12),
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        open_genome(saved(tmp_path, content), TOY)


def test_one_private_copy_is_made_however_many_ask_at_once(tmp_path, cache, monkeypatch):
    path, reads, read = saved(tmp_path, gzip.compress(as_fasta())), [], fasta._sequences
    monkeypatch.setattr(fasta, "_sequences", lambda path: reads.append(path) or read(path))
    with ThreadPoolExecutor(4) as pool:
        for genome in pool.map(open_genome, [path] * 4, [TOY] * 4):
            assert_is_the_toy(genome)
    assert reads == [path]
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


def test_an_interrupted_copy_is_never_used_and_a_changed_file_replaces_its_copy(tmp_path, cache, monkeypatch):
    def interrupted(out, offsets, records):
        out.write(b"half")
        raise KeyboardInterrupt

    path = saved(tmp_path, as_fasta({"chr3": "A" * 12}))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fasta, "write_twobit", interrupted)
        open_genome(path, TOY)
    assert decode(open_genome(path, TOY).fetch("chr3", 0, 2)) == "AA"
    path.write_bytes(as_fasta({"chr3": "C" * 12}))
    os.utime(path, (1, 1))
    assert decode(open_genome(path, TOY).fetch("chr3", 0, 2)) == "CC"
    assert len(list(cache.rglob("*.2bit"))) == 1


def test_a_cache_that_cannot_be_made_names_the_remedy(tmp_path, cache):
    cache.write_text("in the way")
    with pytest.raises(InputError, match=CACHE_VARIABLE):
        open_genome(saved(tmp_path, as_fasta()), TOY)
