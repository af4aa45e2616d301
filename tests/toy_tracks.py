"""Small track files, and an oracle that bins them base by base."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyBigWig
import pysam
from hypothesis import strategies as st

from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.windows import WindowEdges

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


def write_bigwig(path, runs, sizes=TOY.sizes, zooms=10):
    with pyBigWig.open(str(path), "w") as file:
        file.addHeader(list(sizes.items()), maxZooms=zooms)
        starts, ends, values = map(list, zip(*runs, strict=True))
        file.addEntries([next(iter(sizes))] * len(runs), starts, ends=ends, values=values)
    return path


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
