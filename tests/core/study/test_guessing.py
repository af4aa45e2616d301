import gzip
import shutil

import pandas as pd
import pytest
from planted import FILES
from small_files import CHAIN, GTF, LOOPS, PEAKS, PLAIN, write_files

from loopscope.core import api
from loopscope.core.study.entries import Entry
from loopscope.core.study.guessing import guess_entries, guess_role

NAMES = pd.read_csv(FILES / "file_names.tsv", sep="\t", keep_default_na=False).replace("ask", "")


@pytest.mark.parametrize(("name", "role", "cell", "track"), NAMES.to_numpy().tolist())
def test_names_as_laboratories_have_them(tmp_path, name, role, cell, track):
    write_files(tmp_path, {name: GTF if role == "genes" else PEAKS})
    assert guess_entries(tmp_path, [name]) == [Entry(name, role, cell, track)]


@pytest.mark.parametrize(
    ("name", "text", "role"),
    [
        ("near_genes.blacklist.motif_loops.bed", PEAKS, "track"),
        ("K562_CTCF.narrowPeak", LOOPS, "loops"),
        ("loop_anchors.bedpe", PLAIN, "track"),
        ("download.txt.gz", GTF, "genes"),
        ("hg19-blacklist.bed", PLAIN, "blacklist"),
        ("K562_REST.noBlacklist.bed", PLAIN, "track"),
        ("NIPBL_blacklist_removed.bed", PLAIN, "track"),
        ("ENCFF000AAA.bed", "chr1\t0\t9000\tHigh Signal Region\n", "blacklist"),
        ("CTCF.bed", "chr1\t100\t119\tMA0139.1\t8.8\t-\n", "motifs"),
        ("a.bed", "chr1\t100\t30000\tMYC\t0\t-\n", "genes"),
        ("K562_CTCF.bed", "chr1\t100\t136\tN\t1000\t-\n", "track"),
        ("table.csv", "gene,K562\nMYC,3.5\n", "expression"),
        ("a.txt", "chr1\t9000\nchr2\t8000\n", "chromosome sizes"),
        ("a.txt", CHAIN, "liftover chain"),
        ("gwas.tsv", "SNP\tCHR\tBP\tP\nrs1\t8\t128400001\t1e-20\n", "not used"),
        ("notes_on_genes_and_loops.txt", "To be done.\n", "not used"),
        ("K562_CTCF.narrowPeak", "<html>404</html>", "track"),  # so that `check` tells what is wrong
    ],
)
def test_content_decides_the_role(tmp_path, name, text, role):
    assert guess_role(write_files(tmp_path, {name: text}) / name) == role


@pytest.mark.parametrize("path", sorted((FILES / "loops").iterdir()), ids=lambda path: path.name)
def test_every_layout_of_loops_is_known_under_any_name(tmp_path, path):
    assert guess_role(shutil.copy(path, tmp_path / "K562_CTCF.bed")) == "loops"


def test_only_the_beginning_of_a_file_is_read(tmp_path):
    rows = "".join(f"chr1\t{n}\t{n + 300}\tchr1\t{n + 50_000}\t{n + 50_300}\n" for n in range(50_000))
    (path := tmp_path / "cut.gz").write_bytes(gzip.compress(rows.encode())[:-1000])
    assert guess_role(path) == "loops"


def test_a_file_joins_the_only_cell_line_unless_it_names_another_or_comes_from_a_portal(tmp_path):
    files = dict.fromkeys(["CTCF.bed", "k562_Rad21.bed", "ENCFF000AAA.bed", "Patient7_RAD21.bed"], PEAKS)
    write_files(tmp_path, files)
    known = [Entry("old.bed", "track", "K562", "RAD21")]
    guesses = [guess_entries(tmp_path, [file], known)[0] for file in files]
    assert [(each.cell_line, each.track) for each in guesses] == [
        ("K562", "CTCF"),
        ("K562", "RAD21"),
        ("", ""),
        ("Patient7", "RAD21"),
    ]


def test_init_from_encode_metadata(real, tmp_path):
    spec = api.Study(api.init(tmp_path, "hg19", real / "metadata/encode_GM12878_histones_metadata.tsv")).spec
    tracks = spec.cell_lines["GM12878"].tracks
    assert {"H3K4me3", "H3K27me3"} <= set(tracks)
    assert all(file.startswith("ENCFF") for track in tracks.values() for file in track.file)


@pytest.mark.parametrize(
    ("name", "content", "role"),
    [
        ("upload.dat", b"\x43\x27\x41\x1a" + bytes(12), "genome"),
        ("sequence.txt", b">chrM\nGATTACA\n>chr1\nNNNN\n", "genome"),
        ("K562_peaks.gz", gzip.compress(b">1 dna:chromosome\n" + b"acgtn" * 50_000), "genome"),
        ("toy_genome.fa", b">contig1\nGATTACA\n", "genome"),
        ("CTCF_summits.fa", b">chr1:100-107\nGATTACA\n>chr1:200-207\nGATTACA\n", "not used"),
        ("adapters.fa", b">1\nAGATCGGAAGAGC\n", "not used"),
    ],
    ids=range(6),
)
def test_a_genome_is_told_by_its_content_from_other_sequences(tmp_path, name, content, role):
    (tmp_path / name).write_bytes(content)
    assert guess_role(tmp_path / name) == role
