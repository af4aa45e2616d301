"""`call-loops` against cLoops2 on real pairs, and on generated pairs of a whole genome."""

import os
import shutil
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from harness import WORK, Rows, Usage, loopscope, run, timed

from loopscope.core import api
from loopscope.core.genome.arrays import Array
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.files import replacing
from loopscope.core.io.liftover import Chain

RUNS = 2
ONE_CLUSTERING, MANUALS_CLUSTERINGS = "1000", "200,500,1000,2000"  # cLoops2's quickest use, and its first example
MILLIONS = [int(each) for each in os.environ.get("LOOPSCOPE_MILLIONS", "10,100").split(",")]

BLOCK, PEAKS, LOOPS, SPREAD = 1_000_000, 40_000, 15_000, 400
SHARE_AT_PEAKS, SHARE_IN_LOOPS, SHARE_SELF_LIGATED, SHARE_BETWEEN_CHROMOSOMES = 0.3, 0.02, 0.1, 0.1
SIZES = {chrom: size for chrom, size in read_assembly("hg38").sizes.items() if size > 10**7}
NAMES, OFFSETS = pa.array(list(SIZES)), np.cumsum([0, *SIZES.values()])


def _peaks_on_hg38(data: Path) -> Path:
    """The CTCF summits of chr21 on the pairs' assembly. The chain leads the other way, so a grid inverts it."""
    grid = np.arange(0, SIZES["chr21"], 100)
    lifted = Chain(data / "annotation/hg38ToHg19.over.chain.gz").lift(pd.Series("chr21", range(len(grid))), grid)
    kept = lifted.unique & (lifted.chrom == "chr21")
    places = pd.DataFrame({"hg19": lifted.position[kept], "hg38": grid[kept]}).sort_values("hg19")
    peaks = pd.read_csv(data / "peaks/GM12878/CTCF.narrowPeak.gz", sep="\t", header=None)
    summits = pd.DataFrame({"hg19": np.sort((peaks[1] + peaks[9])[peaks[0] == "chr21"])})
    moved = pd.merge_asof(summits, places, on="hg19", direction="nearest", tolerance=100)["hg38"].dropna().astype(int)
    path = WORK / "CTCF.chr21.hg38.bed"
    path.write_text("".join(f"chr21\t{summit}\t{summit + 1}\n" for summit in moved))
    return path


def _cloops2(pairs: Path, radii: str) -> Usage:
    folder = WORK / "cloops2"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with chdir(folder):  # it writes its log into the working folder
        steps = (
            run("cLoops2", "pre", "-f", pairs, "-o", "pairs"),
            run("cLoops2", "callLoops", "-d", "pairs", "-o", "called", "-eps", radii, "-minPts", 5),
        )
    if len((folder / "called_loops.txt").read_text().splitlines()) < 2:
        raise RuntimeError("cLoops2 called no loop.")
    return Usage(sum(step.seconds for step in steps), 0, sum(step.cpu_seconds for step in steps))


def _times(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.cpu_seconds:.2f} CPU s"


def calling() -> Rows:
    """The 99,674 CTCF ChIA-PET pairs of GM12878's chr21, from the gzipped file to the loops."""
    if "LOOPSCOPE_DATA" not in os.environ:
        return
    data = Path(os.environ["LOOPSCOPE_DATA"]).absolute()
    pairs = data / "pairs/GM12878_CTCF_ChIAPET.chr21.hg38.bedpe.gz"
    theirs = None
    if shutil.which("cLoops2"):
        theirs = min((_cloops2(pairs, ONE_CLUSTERING) for _ in range(RUNS)), key=lambda usage: usage.seconds)
        yield "`cLoops2 pre` and `callLoops` with one clustering, which the ratios refer to", _times(theirs)
        yield "The same with the four clusterings of its manual", _times(_cloops2(pairs, MANUALS_CLUSTERINGS))
    for method, peaks in (("with peaks", _peaks_on_hg38(data)), ("without peaks", None)):
        options = ["--assembly", "hg38", "-o", WORK / "called.bedpe", *(["--peaks", peaks] if peaks else [])]
        ours = min((loopscope("call-loops", pairs, *options) for _ in range(RUNS)), key=lambda usage: usage.seconds)
        seconds = min(timed(partial(api.call_loops, pairs, "hg38", peaks))[0] for _ in range(RUNS))
        command, function = _times(ours), f"{seconds:.2f} s"
        if theirs:
            command += (
                f": {theirs.seconds / ours.seconds:.1f}×, and {theirs.cpu_seconds / ours.cpu_seconds:.1f}× in CPU time"
            )
            function += f": {theirs.seconds / seconds:.0f}×"
        yield f"`call-loops` {method}", command
        yield f"`api.call_loops` {method}", function


def _placed(positions: Array) -> tuple[pa.Array, Array]:
    """Chromosomes and positions from 1, for positions along the whole genome."""
    positions = positions.clip(0, OFFSETS[-1] - 1)
    chrom = np.searchsorted(OFFSETS, positions, "right") - 1
    return NAMES.take(chrom), positions - OFFSETS[chrom] + 1


def _generated_block(rng: np.random.Generator, first_read: int, summits: Array, loops: Array) -> pa.Table:
    """Random pairs fall off as 1 / distance, from 1 kb to 10 Mb."""

    def some(share: float) -> Array:
        return np.flatnonzero(rng.random(BLOCK) < share)

    def near(places: Array) -> Array:
        return rng.normal(places, SPREAD).astype(int)

    first = rng.integers(0, OFFSETS[-1], BLOCK)
    at_peaks = some(SHARE_AT_PEAKS)
    first[at_peaks] = near(rng.choice(summits, len(at_peaks)))
    second = first + rng.choice([-1, 1], BLOCK) * (10 ** rng.uniform(3, 7, BLOCK)).astype(int)
    reverse = rng.integers(0, 2, (2, BLOCK))
    circles, apart, looped = map(some, (SHARE_SELF_LIGATED, SHARE_BETWEEN_CHROMOSOMES, SHARE_IN_LOOPS))
    second[circles] = first[circles] + rng.integers(200, 3000, len(circles))
    reverse[:, circles] = [[1], [0]]
    second[apart] = rng.integers(0, OFFSETS[-1], len(apart))
    first[looped], second[looped] = near(rng.choice(loops, len(looped))).T
    strands = map(pa.array(["+", "-"]).take, reverse)
    columns = [first_read + np.arange(BLOCK), *_placed(first), *_placed(second), *strands]
    return pa.table(columns, ["readID", "chr1", "pos1", "chr2", "pos2", "strand1", "strand2"])


def _generated(millions: int) -> tuple[Path, Path]:
    """Simulated pairs in no order, as plain .pairs of 41 MB a million, and their peaks. Both are kept for next time."""
    pairs, peaks = WORK / f"simulated-{millions}M.pairs", WORK / "simulated-peaks.bed"
    rng = np.random.default_rng(0)
    summits = np.sort(rng.integers(0, OFFSETS[-1], PEAKS))
    left = rng.choice(PEAKS - 10, LOOPS, replace=False)
    loops = summits[np.column_stack([left, left + rng.integers(1, 10, LOOPS)])]
    chroms, ends = _placed(summits)
    peaks.write_text("".join(f"{chrom}\t{end - 1}\t{end}\n" for chrom, end in zip(chroms, ends, strict=True)))
    if not pairs.exists():
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        with replacing(pairs) as out:
            for block in range(millions):
                pyarrow.csv.write_csv(_generated_block(rng, block * BLOCK, summits, loops), out, options)
    return pairs, peaks


def calling_growth() -> Rows:
    """LOOPSCOPE_MILLIONS chooses the sizes, in millions of pairs between commas."""
    called = WORK / "called.bedpe"
    for millions in MILLIONS:
        pairs, peaks = _generated(millions)
        for method, options in (("with peaks", ["--peaks", peaks]), ("without peaks", [])):
            usage = loopscope("call-loops", pairs, "--assembly", "hg38", *options, "-o", called)
            loops = len(called.read_text().splitlines()) - 1
            figure = f"{usage}, {usage.cpu_seconds:.0f} CPU s; {loops:,} loops called of {LOOPS:,} planted"
            yield f"{millions} million simulated pairs, {method}", figure
