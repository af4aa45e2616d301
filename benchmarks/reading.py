"""Reading and binning, against pybigtools and deepTools."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pybigtools
from generated import bam_file, bigwig_file, loop_file
from harness import WORK, Rows, Usage, loopscope, run, timed

from loopscope.core import api
from loopscope.core.genome.windows import WindowEdges


def _bin(track: Path, loops: Path) -> Usage:
    return loopscope("bin", track, loops, "--assembly", "hg19", "-o", WORK / "bins.npy")


def bigwig() -> Rows:
    path, loops = bigwig_file(), api.read_loops(loop_file(12_000), "hg19")
    api.bin_track(path, loops.head(1), "hg19")  # loads the reader's compiled code
    ours, bins = timed(lambda: api.bin_track(path, loops, "hg19"))
    file, windows = pybigtools.open(str(path)), loops[["chrom", "start1", "start2"]].to_numpy()
    theirs, other = timed(
        lambda: np.array(
            [file.values(c, 2 * a - b, 2 * b - a, bins=1500, exact=True, uncovered=0, fillna=0) for c, a, b in windows]
        )
    )
    yield f"12,000 windows of a whole-genome bigWig ({path.stat().st_size / 1e6:.0f} MB)", f"{ours:.1f} s"
    yield (
        "pybigtools, window by window",
        f"{theirs:.1f} s; speed-up {theirs / ours:.1f}×; mean difference {np.abs(bins - other).mean():.4f}",
    )
    small = bigwig_file(3)
    for each in (small, path):
        yield f"`bin`, 12,000 loops, {each.stat().st_size / 1e6:.0f} MB bigWig", str(_bin(each, loop_file(12_000)))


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


def loops() -> Rows:
    path = loop_file(1_000_000)
    yield "a million loops: `read_loops`", f"{timed(lambda: api.read_loops(path, 'hg19'))[0]:.1f} s"
    yield "a million loops: `loopscope loops`", str(loopscope("loops", path, "--assembly", "hg19"))
