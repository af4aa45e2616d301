"""`loopscope pileup` against cooltools' `expected-cis` and `pileup`, as whole commands on one core.

It needs `cooltools` and `cooler` on the PATH, and LOOPSCOPE_DATA for the map of real read pairs.
"""

import os
import shutil
from pathlib import Path

import hictkpy
import numpy as np
import pandas as pd
from harness import LOOPSCOPE, WORK, Rows, Usage, run

from loopscope.core import api
from loopscope.core.analyses.pileup.piles import Grid
from loopscope.core.analyses.pileup.windows import anchor_bins, around
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.contacts import ContactMap

RESOLUTION, FLANK, RUNS = 10_000, 50_000, 2
CHROMS, READ_PAIRS_A_BIN, LOOPS_A_CHROM, DOT_READ_PAIRS = ("chr1", "chr2"), 200, 5000, 10


def _write_map(path: Path, sizes: dict[str, int], bins_of) -> int:
    """A balanced .cool, from a function that gives each chromosome's read pairs as (pairs, 2) bins. Counts pixels."""
    path.unlink(missing_ok=True)
    writer, first, pixels = hictkpy.cooler.FileWriter(path, sizes, RESOLUTION, compression_lvl=1), 0, 0
    for chrom, size in sizes.items():
        bins, ends = -(-size // RESOLUTION), np.sort(bins_of(chrom), axis=1)
        keys, counts = np.unique(ends[:, 0] * bins + ends[:, 1], return_counts=True)
        rows, columns = np.divmod(keys, bins)
        writer.add_pixels(pd.DataFrame({"bin1_id": first + rows, "bin2_id": first + columns, "count": counts}))
        first, pixels = first + bins, pixels + len(keys)
    writer.finalize().close()
    run("cooler", "balance", "--cis-only", "--nproc", 1, "--tol", 0.01, path)
    return pixels


def _real(path: Path) -> tuple[int, pd.DataFrame, str]:
    folder = Path(os.environ["LOOPSCOPE_DATA"]) / "pairs"
    pairs = pd.read_csv(folder / "GM12878_CTCF_ChIAPET.chr21.hg38.bedpe.gz", sep="\t", header=None)
    ends = (pairs[[1, 4]].to_numpy() + pairs[[2, 5]].to_numpy()) // 2 // RESOLUTION
    pixels = _write_map(path, {"chr21": read_assembly("hg38").sizes["chr21"]}, lambda chrom: ends)
    return pixels, api.read_loops(folder / "GM12878_CTCF_cLoops.chr21.hg38.loop", "hg38"), "hg38"


def _generated(path: Path) -> tuple[int, pd.DataFrame, str]:
    rng, loops = np.random.default_rng(0), []
    sizes = {chrom: read_assembly("hg38").sizes[chrom] for chrom in CHROMS}

    def read_pairs(chrom: str) -> np.ndarray:
        bins = sizes[chrom] // RESOLUTION
        left = rng.integers(0, bins, bins * READ_PAIRS_A_BIN)
        ends = np.column_stack([left, left + (bins ** rng.random(len(left))).astype(int) - 1])  # falls as 1 / distance
        dots = np.cumsum(rng.integers((10, 12), (bins - 250, 200), (LOOPS_A_CHROM, 2)), axis=1)
        start1, start2 = dots.T * RESOLUTION
        anchors = {"start1": start1, "end1": start1 + RESOLUTION, "start2": start2, "end2": start2 + RESOLUTION}
        loops.append(pd.DataFrame({"chrom": chrom, **anchors}))
        return np.concatenate([ends[ends[:, 1] < bins], np.repeat(dots, DOT_READ_PAIRS, axis=0)])

    return _write_map(path, sizes, read_pairs), pd.concat(loops), "hg38"


def _comparable(path: Path, loops: pd.DataFrame, assembly: str) -> pd.DataFrame:
    """The loops that we pile up, with anchors on their bins. cooltools would also average the parts of the others."""
    grid, contacts, kept = Grid(RESOLUTION, FLANK, True), ContactMap(path, read_assembly(assembly)), []
    for chrom, rows in loops.groupby("chrom"):
        bins, valid = np.unique(anchor_bins(rows, RESOLUTION), axis=0), contacts.valid(chrom, RESOLUTION, True)
        bins = bins[(np.diff(bins).ravel() >= grid.shortest_bins) & (bins[:, 1] + grid.flank_bins < len(valid))]
        down, across = (valid[around(ends, grid.flank_bins)] for ends in bins.T)
        corners = (down[:, :, None] & across[:, None, :])[:, grid.corners()].mean(axis=1)
        start1, start2 = bins[valid[bins].all(axis=1) & (corners >= 0.5)].T * RESOLUTION
        anchors = {"start1": start1, "end1": start1 + RESOLUTION, "start2": start2, "end2": start2 + RESOLUTION}
        kept.append(pd.DataFrame({"chrom1": chrom, **anchors}).assign(chrom2=chrom))
    return pd.concat(kept)[["chrom1", "start1", "end1", "chrom2", "start2", "end2"]]


def _best(*command: object) -> Usage:
    return min((run(*command) for _ in range(RUNS)), key=lambda usage: usage.seconds)


def _side_by_side(name: str, make) -> Rows:
    folder = WORK / "pileup"
    folder.mkdir(exist_ok=True)
    path, bedpe, expected = folder / "map.cool", folder / "loops.bedpe", folder / "expected.tsv"
    pixels, loops, assembly = make(path)
    loops = _comparable(path, loops, assembly)
    loops.to_csv(bedpe, sep="\t", header=False, index=False)
    ours = _best(*LOOPSCOPE, "pileup", path, bedpe, "--assembly", assembly, "--flank", FLANK, "-o", folder / "ours.tsv")
    yield f"`pileup`: {len(loops):,} loops on {name}, {pixels:,} pixels", f"{ours}, {ours.cpu_seconds:.1f} CPU s"
    first = _best("cooltools", "expected-cis", path, "-o", expected)
    options = ("--features-format", "BEDPE", "--flank", FLANK, "--expected", expected, "-o", folder / "theirs.npz")
    second = _best("cooltools", "pileup", path, bedpe, *options)
    seconds, cpu_seconds = first.seconds + second.seconds, first.cpu_seconds + second.cpu_seconds
    yield (
        "`cooltools expected-cis` and `pileup` on the same",
        f"{seconds:.1f} s, {max(first.gigabytes, second.gigabytes):.2f} GB, {cpu_seconds:.1f} CPU s: "
        f"{seconds / ours.seconds:.1f}×, and {cpu_seconds / ours.cpu_seconds:.1f}× in CPU time",
    )
    yield "`cooltools pileup` alone", f"{second.seconds:.1f} s, {second.cpu_seconds:.1f} CPU s"
    matrix = pd.read_csv(folder / "ours.tsv", sep="\t", index_col=0).to_numpy()
    difference = np.abs(matrix - np.load(folder / "theirs.npz")["pileup"]).max() / matrix.max()
    yield "The largest difference between the two matrices", f"{difference:.1g} of the highest pixel"


def pileup() -> Rows:
    """Both get the same balanced map and the same loops."""
    if not (shutil.which("cooltools") and shutil.which("cooler")):
        yield "`pileup`", "skipped: cooltools is not on the PATH"
        return
    if "LOOPSCOPE_DATA" in os.environ:
        yield from _side_by_side("the real read pairs of chr21", _real)
    yield from _side_by_side("a generated map of chr1 and chr2", _generated)
