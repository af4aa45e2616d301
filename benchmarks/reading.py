"""Reading, drawing and binning, against other bigWig readers and deepTools."""

import importlib.util
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyBigWig
from generated import bam_file, bedgraph_file, bigwig_file, bigwig_study, loop_file
from harness import WORK, Rows, Usage, loopscope, run, timed

from loopscope.core import api
from loopscope.core.genome.windows import WindowEdges
from loopscope.core.pairs.candidates import Candidates
from loopscope.dashboard.blocks import Chart
from loopscope.dashboard.pages.browser import PAGE
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of

_PAN_TRACKS = 21


def _bin(track: Path, loops: Path) -> Usage:
    return loopscope("bin", track, loops, "--assembly", "hg19", "-o", WORK / "bins.npy")


def _by_pybigtools(path: Path, windows: np.ndarray) -> np.ndarray:
    import pybigtools

    file = pybigtools.open(str(path))
    return np.array(
        [file.values(c, 2 * a - b, 2 * b - a, bins=1500, exact=True, uncovered=0, fillna=0) for c, a, b in windows]
    )


def _by_pybigwig(path: Path, windows: np.ndarray) -> np.ndarray:
    """From the values, since pyBigWig's own means skip uncovered bases."""
    means = []
    with pyBigWig.open(str(path.absolute())) as file:
        for chrom, left, right in windows:
            values = np.nan_to_num(file.values(chrom, 2 * left - right, 2 * right - left, numpy=True))
            edges = np.arange(1501) * len(values) // 1500
            means.append(np.add.reduceat(values, edges[:-1]) / np.diff(edges))
    return np.array(means)


def bigwig() -> Rows:
    path, loops = bigwig_file(), api.read_loops(loop_file(12_000), "hg19")
    api.bin_track(path, loops.head(100), "hg19")  # loads the reader's compiled code
    ours, bins = timed(lambda: api.bin_track(path, loops, "hg19"))
    windows = loops[["chrom", "start1", "start2"]].to_numpy()
    peer, read = (
        ("pybigtools", _by_pybigtools) if importlib.util.find_spec("pybigtools") else ("pyBigWig", _by_pybigwig)
    )
    theirs, other = timed(lambda: read(path, windows))
    yield f"12,000 windows of a whole-genome bigWig ({path.stat().st_size / 1e6:.0f} MB)", f"{ours:.1f} s"
    yield (
        f"{peer}, window by window",
        f"{theirs:.1f} s; speed-up {theirs / ours:.1f}×; mean difference {np.abs(bins - other).mean():.4f}",
    )
    small = bigwig_file(3)
    for each in (small, path):
        yield f"`bin`, 12,000 loops, {each.stat().st_size / 1e6:.0f} MB bigWig", str(_bin(each, loop_file(12_000)))


def _draw(session: Session, locus: str) -> tuple[float, float]:
    """Wall and processor seconds for the server to draw every section of the Browser page."""
    started, view = time.process_time(), View(session, {"locus": locus})
    seconds, blocks = timed(lambda: [block for section in PAGE.sections for block in blocks_of(section, view)])
    processor = time.process_time() - started
    chart = next(block for block in blocks if isinstance(block, Chart))
    if (chart.data.groupby("Track")["Highest signal"].max() > 0).sum() != _PAN_TRACKS:
        raise RuntimeError(f"Not every track was drawn at {locus}.")
    return seconds, processor


def pan() -> Rows:
    folder = bigwig_study(_PAN_TRACKS)
    api.check(folder)
    api.Study(folder).run(Candidates("Noise"))
    session = Session(folder)
    _draw(session, "chr8:1000001-2500000")  # opens the study
    pans = [f"chr8:{start + 1}-{start + 1_500_000}" for start in range(120_000_000, 129_000_000, 1_000_000)]
    for what, loci in (("a pan of 1.5 Mb", pans), ("a whole chromosome", ["chr1", "chr2", "chr3"])):
        wall, processor = 1000 * np.median([_draw(session, locus) for locus in loci], axis=0)
        yield f"{what}, {_PAN_TRACKS} whole-genome bigWigs, on the server", f"{wall:.0f} ms ({processor:.0f} ms of CPU)"


def _deeptools(path: Path, loops: Path) -> float:
    rows = api.read_loops(loops, "hg19")
    edges = WindowEdges(rows["start1"].to_numpy(), rows["start2"].to_numpy(), range(1501))[np.arange(len(rows))]
    bins = pd.DataFrame(
        {"chrom": rows["chrom"].repeat(1500), "start": edges[:, :-1].ravel(), "end": edges[:, 1:].ravel()}
    )
    bins.to_csv(bed := WORK / "bins.bed", sep="\t", header=False, index=False)
    return run("multiBamSummary", "BED-file", "--BED", bed, "-b", path, "-p", 2, "-o", WORK / "deeptools.npz").seconds


def bam() -> Rows:
    for millions, count in ((1, 100), (10, 1000)) if shutil.which("multiBamSummary") else ():
        path, loops = bam_file(millions * 10**6), loop_file(count)
        ours, theirs = _bin(path, loops).seconds, _deeptools(path, loops)
        what = f"`bin` against deepTools on the same bins: {count:,} loops, {millions} million reads"
        yield what, f"{ours:.1f} s against {theirs:.1f} s; speed-up {theirs / ours:.1f}×"
    for millions in (1, 10):
        yield f"`bin`, 12,000 loops, {millions} million reads", str(_bin(bam_file(millions * 10**6), loop_file(12_000)))


def bedgraph() -> Rows:
    for shuffled, what in ((False, "sorted"), (True, "shuffled and gzipped")):
        usage = _bin(bedgraph_file(20_000_000, shuffled), loop_file(12_000))
        yield f"`bin`, 12,000 loops, a bedGraph of 20 million rows, {what}", str(usage)


def loops() -> Rows:
    path = loop_file(1_000_000)
    yield "a million loops: `read_loops`", f"{timed(lambda: api.read_loops(path, 'hg19'))[0]:.1f} s"
    yield "a million loops: `loopscope loops`", str(loopscope("loops", path, "--assembly", "hg19"))
