"""Bins against oracles that look at every base and every read."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyBigWig
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import cli, edit

from loopscope.core import api
from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.windows import WindowEdges
from loopscope.core.io import alignments
from loopscope.core.tracks import bigwig
from loopscope.core.tracks.opening import open_file
from loopscope.core.tracks.steps import IntervalTrack

SIZE = 6000
TOY = Assembly("toy", {"chr1": SIZE, "chr2": SIZE})
PAIRS = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(500, 4000)), min_size=1, max_size=4)
VALUES = st.floats(-100, 100, width=32)


def edges_of(left, span):
    return [left - span + k * 3 * span // 1500 for k in range(1501)]


def per_base(bases, left, span):
    padded = np.r_[np.zeros(2 * span), np.nan_to_num(bases.astype(float)), np.zeros(2 * span)]
    return [padded[a + 2 * span : b + 2 * span].mean() for a, b in pairwise(edges_of(left, span))]


def binned(track, pairs):
    left, span = np.array(pairs).T
    return track.bin("chr1", WindowEdges(left, left + span, range(1501))[np.arange(len(left))])


def as_loops(chrom, pairs):
    left, span = np.array(pairs).T
    return pd.DataFrame(
        {"chrom": chrom, "start1": left, "end1": left + 1, "start2": left + span, "end2": left + span + 1}
    )


def write_bigwig(path, runs, sizes=TOY.sizes):
    with pyBigWig.open(str(path), "w") as file:
        file.addHeader(list(sizes.items()))
        starts, ends, values = map(list, zip(*runs, strict=True))
        file.addEntries([next(iter(sizes))] * len(runs), starts, ends=ends, values=values)
    return path


@given(st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(1, 900), VALUES), min_size=1, max_size=12), PAIRS)
def test_overlapping_peaks_add_up(peaks, pairs):
    bases = np.zeros(SIZE)
    for start, width, value in peaks:
        bases[start : start + width] += value
    rows = pd.DataFrame([("chr1", s, s + w, v) for s, w, v in peaks], columns=["chrom", "start", "end", "value"])
    track = IntervalTrack(rows, TOY)
    np.testing.assert_allclose(binned(track, pairs), [per_base(bases, *pair) for pair in pairs], rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(
        np.abs(track.outline("chr1", np.arange(0, SIZE + 1, 300))), np.abs(bases).reshape(-1, 300).max(1), atol=1e-6
    )


def test_gaps_between_peaks_are_exactly_zero():
    rows = pd.DataFrame(
        {"chrom": "chr1", "start": [0, 5, 7, 5000], "end": [10, 20, 30, 5010], "value": [0.1, 0.2, 0.7, 1]}
    )
    assert not IntervalTrack(rows, TOY).bin("chr1", np.arange(30, 5000, 7)[None]).any()


@given(st.lists(st.integers(0, SIZE), min_size=2, max_size=30, unique=True), st.data(), PAIRS)
def test_bigwig_with_gaps_and_nan(tmp_path_factory, breaks, data, pairs):
    runs = [
        (a, b, data.draw(VALUES | st.just(np.nan))) for n, (a, b) in enumerate(pairwise(sorted(breaks))) if n % 3 != 1
    ]
    bases = np.zeros(SIZE)
    for start, end, value in runs:
        bases[start:end] = value
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bigwig, "_CHUNK_BASES", 1777)
        track = bigwig.BigWigTrack(write_bigwig(tmp_path_factory.getbasetemp() / "track.bw", runs), TOY)
        np.testing.assert_allclose(
            binned(track, pairs), [per_base(bases, *pair) for pair in pairs], rtol=1e-5, atol=1e-4
        )
        highest = np.abs(np.nan_to_num(bases)).reshape(-1, 300).max(axis=1)
        np.testing.assert_allclose(np.abs(track.outline("chr1", np.arange(0, SIZE + 1, 300))), highest)
        assert not track.bin("chr2", np.array([[0, 100]])).any()


def test_real_bigwigs(real):
    paths = sorted((real / "signal").glob("*.bigWig"))
    assert len(paths) == 4
    for path in paths:
        with pyBigWig.open(str(path)) as file:
            ((chrom, size),) = file.chroms().items()
            start = 33_000_000 if chrom == "chr21" else 4_300_000
            bases = file.values(chrom, start, start + 1_500_000, numpy=True)
        pairs = [(500_000, 333_331), (700_001, 12_347), (650_000, 501)]
        loops = as_loops(chrom, [(start + left, span) for left, span in pairs])
        found = api.bin_track(path, loops, "hg38" if "hg38" in path.name else "hg19")
        assert found.any() and size > start
        np.testing.assert_allclose(found, [per_base(bases, *pair) for pair in pairs], rtol=1e-5, atol=1e-6)


def read_by_read(path, chrom, pairs):
    counts, total = np.zeros((len(pairs), 1500)), 0
    windows = np.array([edges_of(*pair) for pair in pairs])
    with pysam.AlignmentFile(path) as bam:
        for read in bam.fetch(until_eof=True):
            if read.is_unmapped or read.is_secondary or read.is_duplicate:
                continue
            total += 1
            if (
                read.reference_name == chrom
                and read.reference_end > windows.min()
                and read.reference_start < windows.max()
            ):
                counts += np.any(
                    [(windows[:, :-1] < end) & (windows[:, 1:] > start) for start, end in read.get_blocks()], axis=0
                )
    return counts / (np.diff(windows) / 1e3) / (total / 1e6)


def write_bam(path, seed, count=400):
    rng = np.random.default_rng(seed)
    header = {"SQ": [{"SN": name[3:], "LN": size} for name, size in TOY.sizes.items()]}
    with pysam.AlignmentFile(path, "wb", header=header) as bam:
        for number in range(count):
            read = pysam.AlignedSegment(bam.header)
            read.query_name, read.flag = f"r{number}", int(rng.choice([0, 16, 99, 147, 4, 256, 1024]))
            read.reference_id, read.reference_start = int(rng.integers(2)), int(rng.integers(0, SIZE - 1500))
            read.cigarstring = str(rng.choice(["36M", "10M900N26M", "5S10M2I19M", "10M40N10M7D16M"]))
            bam.write(read)
    return path


def test_spliced_paired_and_unsorted_reads(tmp_path, monkeypatch):
    monkeypatch.setattr(alignments, "_CHUNK_READS", 50)
    pairs = [(100, 700), (2500, 3333), (4000, 1900)]
    with open_file(write_bam(tmp_path / "reads.bam", 0), TOY) as (track, report):
        np.testing.assert_allclose(binned(track, pairs), read_by_read(tmp_path / "reads.bam", "1", pairs), rtol=1e-5)
    assert set(report.dropped) == {"unmapped", "secondary", "duplicates"}
    assert report.kept + sum(report.dropped.values()) == 400
    assert [path.name for path in tmp_path.iterdir()] == ["reads.bam"]


@pytest.mark.parametrize(
    ("name", "assembly"), [("A549_CAGE.chr21.bam", "hg19"), ("GM12878_CTCF.chr21.hg38.bam", "hg38")]
)
def test_real_bams(real, name, assembly):
    pairs = [(34_800_000, 150_001), (34_900_000, 2_345)]
    found = api.bin_track(real / "signal" / name, as_loops("chr21", pairs), assembly)
    assert found.any()
    np.testing.assert_allclose(found, read_by_read(real / "signal" / name, "chr21", pairs), rtol=1e-5)


@pytest.mark.parametrize("name", ["GM12878_CTCF.chr21.hg38.bam", "K562_H3K4me3.chr9_4-6Mb.hg38.bigWig"])
def test_hg38_tracks_are_refused_on_hg19(real, name):
    with pytest.raises(api.InputError, match="does not fit assembly hg19"):
        api.bin_track(real / "signal" / name, as_loops("chr21", [(1000, 1000)]), "hg19")


@pytest.mark.parametrize("kept", [0.01, 0.5, 0.99])
def test_truncated_tracks(tmp_path, kept):
    for path in (
        write_bam(tmp_path / "cut.bam", 0),
        write_bigwig(tmp_path / "cut.bw", [(n, n + 1, float(n)) for n in range(SIZE)]),
    ):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
        with pytest.raises(api.InputError, match="truncated or damaged"), open_file(path, TOY):
            pass


def test_replicates_average_and_strands_add(planted):
    for name, value in (("a", 2), ("b", -6)):
        (planted / f"{name}.bedGraph").write_text(f"chr1\t0\t100\t{value}\n")
    edit(
        planted,
        "[cell_lines.A.tracks]\n",
        '[cell_lines.A.tracks]\nRNA = ["a.bedGraph", "b.bedGraph"]\nX = ["a.bedGraph", "b.bedGraph"]\n',
    )
    study = api.Study(planted)
    assert [study.track("A", name).open(study).bin("chr1", np.array([[0, 100]])).item() for name in ("RNA", "X")] == [
        8,
        -2,
    ]


def test_bin_command(tmp_path):
    (tmp_path / "t.bedGraph").write_text("chr1\t10000\t10010\t3\n")
    (tmp_path / "l.bedpe").write_text("chr1\t9000\t11001\tchr1\t14000\t16000\n")
    arguments = ["bin", tmp_path / "t.bedGraph", tmp_path / "l.bedpe", "--assembly", "hg19", "-o"]
    assert cli(*arguments, tmp_path / "x.npy").returncode == 0
    assert np.load(tmp_path / "x.npy").tolist() == [[0] * 500 + [3] + [0] * 999]
    assert "one of the inputs" in cli(*arguments, tmp_path / "l.bedpe").stderr
    with pytest.raises(api.InputError, match="under 500 bp"):
        api.bin_track(tmp_path / "t.bedGraph", as_loops("chr1", [(1000, 499)]), "hg19")
