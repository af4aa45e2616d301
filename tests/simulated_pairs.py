"""Simulated read pairs in which the loops are known, and a writer for the three formats that hold read pairs."""

import gzip
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

SIZES = {"chr1": 12_000_000, "chr2": 8_000_000}
STEP = 200  # coverage is constant within this many bases
SHORTEST = 1_000
DISTANCE_SHELLS = 96  # the decay is constant within each of these, which are evenly spaced on a log scale
PEAK_SPREAD = 300  # the standard deviation of a read's place about its peak's summit
PEAK_HALF_WIDTH = 750
BIAS_SCALE = 100_000
LOOP_LENGTHS = (30_000, 1_000_000)
READ_LENGTH = 50
COLUMNS = ["chrom1", "pos1", "strand1", "chrom2", "pos2", "strand2", "kind"]


@dataclass
class SimulatedPairs:
    """`pairs` has COLUMNS, with each read's 0-based 5' end; `kind` is random, loop, self, trans or duplicate.

    `peaks` has chrom, start, end, summit and height. `loops` has a loop table's coordinates, and `strength` is the
    number of pairs planted.
    """

    sizes: dict
    pairs: pd.DataFrame
    peaks: pd.DataFrame
    loops: pd.DataFrame

    def ends(self, chrom):
        """One chromosome's random and loop pairs, as int32 `left` and `right` arrays sorted by left."""
        pairs = self.pairs[(self.pairs["chrom1"] == chrom) & self.pairs["kind"].isin(["random", "loop"])]
        pairs = pairs.sort_values(["pos1", "pos2"])
        return pairs["pos1"].to_numpy(np.int32), pairs["pos2"].to_numpy(np.int32)

    def overlaps(self, calls, slack=0):
        """Calls by planted loops: whether both anchors overlap."""
        same = calls["chrom"].to_numpy(str)[:, None] == self.loops["chrom"].to_numpy(str)
        for start, end in (("start1", "end1"), ("start2", "end2")):
            same &= calls[start].to_numpy()[:, None] < self.loops[end].to_numpy() + slack
            same &= calls[end].to_numpy()[:, None] > self.loops[start].to_numpy() - slack
        return same


def simulated_pairs(
    rng,
    pairs=50_000,
    *,
    sizes=SIZES,
    loops=0,
    pairs_a_loop=15,
    peaks_a_megabase=15,
    share_in_peaks=0.4,
    decay=1.0,
    domain_contrast=1.0,
    duplicates=0,
    self_ligations=0,
    trans=0,
):
    """Draw `pairs` random pairs, each in proportion to coverage(left) * coverage(right) * distance ** -decay.

    Coverage is a broad bias times a background with peaks, whose heights span two orders of magnitude. Each planted
    loop joins two peaks with about `pairs_a_loop` further pairs. With `domain_contrast` above 1, pairs that cross a
    domain's border are that many times rarer, and so there are fewer than `pairs`. The last three are numbers of rows.
    """
    shares = np.array(list(sizes.values())) / sum(sizes.values())
    tables, all_peaks, all_loops = [], [], []
    counts = zip(*(rng.multinomial(total, shares) for total in (pairs, loops, self_ligations)), strict=True)
    for (chrom, size), (n_random, n_loops, n_self) in zip(sizes.items(), counts, strict=True):
        peaks = draw_peaks(rng, size, peaks_a_megabase)
        coverage = draw_coverage(rng, size, peaks, share_in_peaks)
        left, right = draw_random_pairs(rng, coverage, n_random, decay)
        if domain_contrast > 1:
            borders = np.sort(rng.integers(0, size, size // 500_000))
            inside = np.searchsorted(borders, left) == np.searchsorted(borders, right)
            kept = inside | (rng.random(len(left)) < 1 / domain_contrast)
            left, right = left[kept], right[kept]
        tables.append(table(rng, chrom, left, chrom, right, "random"))

        planted = draw_loops(rng, peaks, n_loops, pairs_a_loop)
        summits = (
            np.repeat(planted[end].to_numpy() + PEAK_HALF_WIDTH, planted["strength"]) for end in ("start1", "start2")
        )
        left, right = (rng.normal(summit, PEAK_SPREAD).astype(int) for summit in summits)
        tables.append(table(rng, chrom, left, chrom, right, "loop"))

        # A fragment that closes on itself is read outwards from both of its ends.
        length = 200 + np.minimum(rng.exponential(600, n_self), 3_000).astype(int)
        left = np.clip(draw_places(rng, coverage, n_self) - length // 2, READ_LENGTH, size - 4_000)
        tables.append(table(rng, chrom, left, chrom, left + length, "self").assign(strand1="-", strand2="+"))
        all_peaks.append(peaks.assign(chrom=chrom))
        all_loops.append(planted.assign(chrom=chrom))

    rows = pd.concat(tables, ignore_index=True)
    if trans:
        rows = pd.concat([rows, draw_trans_pairs(rng, rows, trans)], ignore_index=True)
    copies = rows.iloc[rng.integers(0, max(len(rows), 1), duplicates)].assign(kind="duplicate")
    rows = pd.concat([rows, copies], ignore_index=True)
    return SimulatedPairs(
        dict(sizes),
        rows.iloc[rng.permutation(len(rows))].reset_index(drop=True),
        pd.concat(all_peaks, ignore_index=True)[["chrom", "start", "end", "summit", "height"]],
        pd.concat(all_loops, ignore_index=True)[["chrom", "start1", "end1", "start2", "end2", "strength"]],
    )


def table(rng, chrom1, left, chrom2, right, kind):
    strand1, strand2 = rng.choice(["+", "-"], (2, len(left)))
    return pd.DataFrame(dict(zip(COLUMNS, [chrom1, left, strand1, chrom2, right, strand2, kind], strict=True)))


def draw_peaks(rng, size, peaks_a_megabase):
    slots = np.arange(10_000, size - 10_000, 4_000)
    summit = np.sort(rng.choice(slots, round(peaks_a_megabase * size / 1e6), replace=False))
    summit += rng.integers(0, 2_000, len(summit))
    edges = {"start": summit - PEAK_HALF_WIDTH, "end": summit + PEAK_HALF_WIDTH}
    return pd.DataFrame(edges | {"summit": summit, "height": rng.lognormal(0, 1, len(summit))})


def draw_coverage(rng, size, peaks, share_in_peaks):
    """The relative chance of a read's end in each STEP of a chromosome."""
    middles = np.arange(size // STEP) * STEP + STEP // 2
    near = peaks["summit"].to_numpy()[:, None] // STEP + np.arange(-8, 9)
    shapes = np.exp(-0.5 * ((middles[near] - peaks["summit"].to_numpy()[:, None]) / PEAK_SPREAD) ** 2)
    in_peaks = np.bincount(near.ravel(), (shapes * peaks["height"].to_numpy()[:, None]).ravel(), len(middles))
    coverage = np.full(len(middles), (1 - share_in_peaks) / len(middles))
    if len(peaks):
        coverage += share_in_peaks * in_peaks / in_peaks.sum()
    knots = np.arange(0, size + BIAS_SCALE, BIAS_SCALE)
    coverage *= np.exp(np.interp(middles, knots, rng.normal(0, 0.6, len(knots))))
    coverage[[0, -1]] = 0  # so that whole reads fit on the chromosome
    return coverage / coverage.sum()


def draw_places(rng, weights, count):
    return rng.choice(len(weights), count, p=weights / weights.sum()) * STEP + rng.integers(0, STEP, count)


def draw_random_pairs(rng, coverage, count, decay):
    steps = np.arange(len(coverage))
    before = np.concatenate([[0], np.cumsum(coverage)])
    edges = np.unique(np.geomspace(SHORTEST // STEP, len(coverage) - 3, DISTANCE_SHELLS).astype(int))

    def partners(step, near, far):
        return before[np.minimum(step + near, len(coverage))], before[np.minimum(step + far, len(coverage))]

    def left_weights(near, far):
        low, high = partners(steps, near, far)
        return coverage * (high - low)

    weights = np.array([left_weights(near, far).sum() * (near * far) ** (-decay / 2) for near, far in pairwise(edges)])
    lefts, rights = [], []
    for (near, far), drawn in zip(pairwise(edges), rng.multinomial(count, weights / weights.sum()), strict=True):
        left = draw_places(rng, left_weights(near, far), drawn)
        step = np.searchsorted(before, rng.uniform(*partners(left // STEP, near, far)), side="right") - 1
        lefts.append(left)
        rights.append(step * STEP + rng.integers(0, STEP, drawn))
    return np.concatenate(lefts), np.concatenate(rights)


def draw_loops(rng, peaks, count, pairs_a_loop):
    summit = peaks["summit"].to_numpy()
    first, second = np.triu_indices(len(summit) if count else 0, 1)
    length = summit[second] - summit[first]
    allowed = np.flatnonzero((length >= LOOP_LENGTHS[0]) & (length <= LOOP_LENGTHS[1]))
    chosen = np.sort(rng.choice(allowed, count, replace=False))
    anchors = {
        f"{edge}{side}": peaks[edge].to_numpy()[peak[chosen]]
        for side, peak in ((1, first), (2, second))
        for edge in ("start", "end")
    }
    return pd.DataFrame(anchors | {"strength": 1 + rng.poisson((pairs_a_loop - 1) * rng.gamma(8, 1 / 8, count))})


def draw_trans_pairs(rng, rows, count):
    first = rows.iloc[rng.integers(0, len(rows), count)]
    names = rows["chrom1"].unique()
    others = {name: np.flatnonzero(rows["chrom1"] != name) for name in names}
    second = rows.iloc[[rng.choice(others[name]) for name in first["chrom1"]]]
    ends = [first["chrom1"], first["pos1"], second["chrom2"], second["pos2"]]
    return table(rng, *(column.to_numpy() for column in ends), "trans")


def write_pairs(path, simulated, layout):
    """Write the pairs as "bedpe", "pairs" (4DN) or "hicpro", gzipped if the name ends in .gz. Returns the path."""
    rows = simulated.pairs.assign(name=[f"simulated{number}" for number in range(len(simulated.pairs))])
    header = ""
    if layout == "bedpe":
        for side in "12":
            forward = rows[f"strand{side}"] == "+"
            rows[f"start{side}"] = np.where(forward, rows[f"pos{side}"], rows[f"pos{side}"] + 1 - READ_LENGTH)
            rows[f"end{side}"] = rows[f"start{side}"] + READ_LENGTH
        rows = rows.assign(score=".")
        columns = ["chrom1", "start1", "end1", "chrom2", "start2", "end2", "name", "score", "strand1", "strand2"]
    else:
        rows = rows.assign(pos1=rows["pos1"] + 1, pos2=rows["pos2"] + 1, fragment_size=300)
        columns = {
            "pairs": ["name", "chrom1", "pos1", "chrom2", "pos2", "strand1", "strand2"],
            "hicpro": ["name", "chrom1", "pos1", "strand1", "chrom2", "pos2", "strand2", "fragment_size"],
        }[layout]
    if layout == "pairs":
        lines = ["## pairs format v1.0", *(f"#chromsize: {chrom} {size}" for chrom, size in simulated.sizes.items())]
        header = "\n".join([*lines, "#columns: readID chr1 pos1 chr2 pos2 strand1 strand2", ""])
    text = (header + rows[columns].to_csv(sep="\t", header=False, index=False, lineterminator="\n")).encode()
    path.write_bytes(gzip.compress(text, 1) if path.suffix == ".gz" else text)
    return path
