import os
import shutil
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyBigWig
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_tracks import PAIRS, SIZE, TOY, VALUES, as_loops, binned, per_base, write_bigwig

from loopscope.core import api
from loopscope.core.genome.assembly import Assembly
from loopscope.core.tracks import bigwig


@pytest.mark.parametrize("long_pass_bases", [0, SIZE], ids=["figwig", "pyBigWig"])
@given(st.lists(st.integers(0, SIZE), min_size=2, max_size=30, unique=True), st.data(), PAIRS)
def test_bigwig_with_gaps_and_nan(tmp_path_factory, long_pass_bases, breaks, data, pairs):
    runs = [
        (a, b, data.draw(VALUES | st.just(np.nan))) for n, (a, b) in enumerate(pairwise(sorted(breaks))) if n % 3 != 1
    ]
    bases = np.zeros(SIZE)
    for start, end, value in runs:
        bases[start:end] = value
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bigwig, "_CHUNK_BASES", 1777)
        patch.setattr(bigwig, "_LONG_PASS_BASES", long_pass_bases)
        track = bigwig.BigWigTrack(write_bigwig(tmp_path_factory.getbasetemp() / "track.bw", runs), TOY)
        np.testing.assert_allclose(
            binned(track, pairs), [per_base(bases, *pair) for pair in pairs], rtol=1e-5, atol=1e-4
        )
        highest = np.abs(np.nan_to_num(bases)).reshape(-1, 300).max(axis=1)
        np.testing.assert_allclose(np.abs(track.outline("chr1", np.arange(0, SIZE + 1, 300))), highest)
        assert not track.bin("chr2", np.array([[0, 100]])).any()


@pytest.mark.parametrize("long_pass_bases", [0, 10**9], ids=["figwig", "pyBigWig"])
def test_real_bigwigs(real, monkeypatch, long_pass_bases):
    monkeypatch.setattr(bigwig, "_LONG_PASS_BASES", long_pass_bases)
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


def touched(bases, edges, margin=0):
    """For each pixel, the size of the largest value on the bases that it touches."""
    sizes = np.abs(np.nan_to_num(bases))
    return np.array(
        [
            sizes[max(0, int(np.floor(a - margin))) : max(0, int(np.ceil(b + margin)))].max(initial=0)
            for a, b in pairwise(edges)
        ]
    )


def write_spiky(path, size, lowest, zooms):
    """Runs of 10 bases with a long gap, and rare spikes from `lowest` up. Returns each base's value."""
    rng = np.random.default_rng(0)
    starts = np.arange(0, size, 10)
    starts = starts[(starts < 0.4 * size) | (starts > 0.5 * size)]
    values = rng.uniform(0, 0.1, len(starts))
    spikes = rng.choice(len(starts), 60, replace=False)
    values[spikes] = rng.uniform(lowest, 0.9, len(spikes))
    write_bigwig(
        path, list(zip(starts.tolist(), (starts + 10).tolist(), values.tolist(), strict=True)), {"1": size}, zooms
    )
    bases = np.zeros(size, dtype=np.float32)
    bases[starts[:, None] + np.arange(10)] = values[:, None]
    return bases


@given(st.integers(-500, SIZE + 500), st.integers(100, 2 * SIZE), st.integers(1, 100))
def test_a_close_view_is_exact_even_off_the_chromosome(tmp_path_factory, start, width, pixels):
    path = tmp_path_factory.getbasetemp() / "close.bw"
    bases, edges = write_spiky(path, SIZE, -0.9, zooms=10), np.linspace(start, start + width, pixels + 1)
    found = bigwig.BigWigTrack(path, TOY).outline("chr1", edges)
    np.testing.assert_array_equal(np.abs(found), touched(bases, edges))
    assert np.isin(found, bases).all()


@pytest.mark.parametrize("zooms", [0, 10])
@pytest.mark.parametrize("lowest", [0.2, -0.9])
@pytest.mark.parametrize("end", [1_000_000, 1_234_567])
def test_a_wide_view_loses_no_spike_and_invents_none(tmp_path, monkeypatch, zooms, lowest, end):
    monkeypatch.setattr(bigwig, "_EXACT_VIEW_BASES", 100_000)
    bases, edges = write_spiky(tmp_path / "x.bw", 1_000_000, lowest, zooms), np.linspace(777, end, 201)
    track = bigwig.BigWigTrack(tmp_path / "x.bw", Assembly("toy", {"chr1": len(bases), "chr2": 9}))
    found = track.outline("chr1", edges)
    assert (np.abs(found) >= touched(bases, edges, margin=-1)).all()
    assert (np.abs(found) <= touched(bases, edges, margin=(edges[1] - edges[0]) / 2 if zooms else 1)).all()
    assert np.isin(found, bases).all()
    assert (found.min() < -0.5) == (lowest < 0)
    assert not track.outline("chr2", edges).any()


def test_whole_chromosomes_of_real_files(real):
    for path in sorted((real / "signal").glob("*.bigWig")):
        with pyBigWig.open(str(path)) as file:
            ((chrom, size),) = file.chroms().items()
            bases = file.values(chrom, 0, size, numpy=True)
        edges = np.linspace(0, size, 1001)
        found = np.abs(bigwig.BigWigTrack(path, Assembly("toy", {chrom: size})).outline(chrom, edges))
        assert (found >= touched(bases, edges, margin=-1)).all(), path.name
        assert (found <= touched(bases, edges, margin=edges[1] / 2)).all(), path.name


def test_threads_can_share_a_track(tmp_path):
    bases = write_spiky(tmp_path / "x.bw", 1_000_000, -0.9, zooms=10)
    track = bigwig.BigWigTrack(tmp_path / "x.bw", Assembly("toy", {"chr1": len(bases)}))
    views = [np.linspace(start, start + 300_000, 51) for start in range(0, 600_000, 10_000)]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda edges: track.outline("chr1", edges), views))
    np.testing.assert_array_equal(np.abs(found), [touched(bases, edges) for edges in views])


def test_a_name_that_starts_like_a_url_is_a_local_file(tmp_path, monkeypatch):
    (tmp_path / "http:").mkdir()
    write_bigwig(tmp_path / "http:" / "x.bw", [(0, 10, 2.0)])
    monkeypatch.chdir(tmp_path)
    opened, real_open = [], pyBigWig.open
    monkeypatch.setattr(pyBigWig, "open", lambda name: opened.append(name) or real_open(name))
    assert bigwig.BigWigTrack(Path("http:/x.bw"), TOY).outline("chr1", np.array([0, 100])).tolist() == [2]
    assert set(opened) == {str(tmp_path / "http:" / "x.bw")}


def test_infinite_values_are_refused(tmp_path):
    track = bigwig.BigWigTrack(write_bigwig(tmp_path / "x.bw", [(0, 10, -np.inf)]), TOY)
    with pytest.raises(api.InputError, match="infinite"):
        track.outline("chr1", np.array([0, 100]))
    with pytest.raises(api.InputError, match="infinite"):
        track.bin("chr1", np.array([[0, 100]]))


def test_damage_inside_the_file_is_not_read_as_a_gap(tmp_path):
    path = write_bigwig(tmp_path / "x.bw", [(n, n + 1, float(n)) for n in range(SIZE)], zooms=0)
    content = path.read_bytes()
    middle = len(content) // 2
    path.write_bytes(content[:middle] + bytes(100) + content[middle + 100 :])
    track = bigwig.BigWigTrack(path, TOY)
    with pytest.raises(api.InputError, match="damaged"):
        track.outline("chr1", np.array([0, SIZE]))
    with pytest.raises(api.InputError, match="damaged"):
        track.bin("chr1", np.array([[0, SIZE]]))


READ_ONLY_RUN = """
import sys
from pathlib import Path
import numpy as np
from loopscope.core.genome.assembly import Assembly
from loopscope.core.tracks.bigwig import BigWigTrack

track = BigWigTrack(Path(sys.argv[1]), Assembly("toy", {"chr1": 10**7}))
assert track.outline("chr1", np.array([0, 100])).tolist() == [2]
assert track.bin("chr1", np.array([[0, 100]])).tolist() == [[2]]
assert "numba" not in sys.modules
assert track.bin("chr1", np.array([[0, 10**7]])).tolist() == [[1]]
folder = Path(sys.modules["numba"].config.CACHE_DIR)
print(folder.parent, oct(folder.stat().st_mode & 0o777))
"""


def test_a_read_only_install_without_a_home_draws_and_bins(tmp_path):
    # Permissions do not stop root, but nobody can make a folder where a file is.
    package = shutil.copytree(
        Path(find_spec("figwig").origin).parent, tmp_path / "site/figwig", ignore=shutil.ignore_patterns("__pycache__")
    )
    for blocked in (package / "__pycache__", tmp_path / "home"):
        blocked.touch()
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    search = [str(package.parent), *filter(None, [env.get("PYTHONPATH")])]
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(temporary), "PYTHONPATH": os.pathsep.join(search)}

    def python(*arguments):
        return subprocess.run([sys.executable, "-c", *arguments], env=env, cwd=tmp_path, capture_output=True, text=True)

    assert "no locator available" in python("import figwig").stderr
    done = python(READ_ONLY_RUN, write_bigwig(tmp_path / "x.bw", [(0, 5 * 10**6, 2.0)], {"chr1": 10**7}))
    assert done.stdout == f"{temporary} 0o700\n", done.stderr
    assert not list(temporary.iterdir())


def early_bigwig(version, runs):
    """Uncompressed and without a summary or a closing signature, as the first versions were."""
    names = struct.pack("<IIIIQQ??H4sII", 0x78CA8C91, 1, 4, 8, 1, 0, True, False, 1, b"chr1", 0, SIZE)
    start, end, data_at = runs[0][0], runs[-1][1], 64 + len(names)
    block = struct.pack("<5IBBH", 0, start, end, 0, 0, 1, 0, len(runs)) + b"".join(
        struct.pack("<IIf", *r) for r in runs
    )
    index_at = data_at + 8 + len(block)
    index = struct.pack("<IIQ4IQII", 0x2468ACE0, 256, 1, 0, start, 0, end, index_at, 1, 0)
    leaf = struct.pack("<??H4IQQ", True, False, 1, 0, start, 0, end, data_at + 8, len(block))
    header = struct.pack("<IHHQQQ32x", 0x888FFC26, version, 0, 64, data_at, index_at)
    return header + names + struct.pack("<Q", 1) + block + index + leaf


@pytest.mark.parametrize("long_pass_bases", [0, SIZE], ids=["figwig", "pyBigWig"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_versions_before_4(tmp_path, monkeypatch, long_pass_bases, version):
    monkeypatch.setattr(bigwig, "_LONG_PASS_BASES", long_pass_bases)
    runs, path = [(100, 200, 2.0), (300, 400, -4.0)], tmp_path / "old.bw"
    if version == 3:  # the first with compression
        content = write_bigwig(path, runs, zooms=0).read_bytes()
        content = content[:4] + struct.pack("<H", version) + content[6:-4]
    else:
        content = early_bigwig(version, runs)
    path.write_bytes(content)
    track = bigwig.BigWigTrack(path, TOY)
    assert track.bin("chr1", np.array([[0, 200, 400, 600]])).tolist() == [[1, -2, 0]]
    assert track.outline("chr1", np.array([0, 200, 400, 600])).tolist() == [2, -4, 0]
    path.write_bytes(content[:-40])
    with pytest.raises(api.InputError, match="its end is missing"):
        bigwig.BigWigTrack(path, TOY)
