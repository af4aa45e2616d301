"""Scores loop calls on the real chr21 read pairs against HiCCUPS' loops and the CTCF motifs, all on hg19."""

import numpy as np
import pandas as pd

from loopscope.core.io.liftover import lift_loops
from loopscope.core.io.motifs import read_motifs
from loopscope.core.io.report import Report

PAIRS = "pairs/GM12878_CTCF_ChIAPET.chr21.hg38.bedpe.gz"
HICHIP = "pairs/GM12878_HiChIP.chr22.allValidPairs"
CHAIN = "annotation/hg38ToHg19.over.chain.gz"
PEAKS = "peaks/GM12878/CTCF.narrowPeak.gz"
TOP = 188  # as many as cLoops calls significant
SLACK = 5000
LONGEST = 2_000_000  # leaves 99 of HiCCUPS' 101 loops on chr21


def cloops_calls(real):
    rows = pd.read_csv(real / "pairs/GM12878_CTCF_cLoops.chr21.hg38.loop", sep="\t").query("significant == 1")
    anchors = [
        rows[column].str.extract(r"(?P<chrom>\w+):(?P<start>\d+)-(?P<end>\d+)").astype({"start": int, "end": int})
        for column in ("iva", "ivb")
    ]
    calls = anchors[0].add_suffix("1").join(anchors[1].add_suffix("2"))
    return lift_loops(calls, real / CHAIN, Report("cLoops")).rename(columns={"chrom1": "chrom"})


def hiccups_loops(real, chrom="chr21"):
    rows = pd.read_csv(real / "loops/GM12878/HiCCUPS_Rao2014_with_motifs.txt.gz", sep="\t", dtype={"chr1": str})
    return rows[("chr" + rows["chr1"] == chrom) & (rows["y1"] - rows["x1"] <= LONGEST)].rename(
        columns={"x1": "start1", "x2": "end1", "y1": "start2", "y2": "end2"}
    )


def top_calls(calls):
    return calls.nsmallest(TOP, "p")


def narrowed(calls, width):
    """The same calls with anchors of one width about their middles, so that wide anchors gain nothing."""
    starts = {side: (calls[f"start{side}"] + calls[f"end{side}"] - width) // 2 for side in "12"}
    return calls.assign(start1=starts["1"], end1=starts["1"] + width, start2=starts["2"], end2=starts["2"] + width)


def recovered(calls, loops):
    """How many of one chromosome's loops have a call within SLACK at both anchors."""
    near = np.ones((len(loops), len(calls)), dtype=bool)
    for start, end in (("start1", "end1"), ("start2", "end2")):
        near &= loops[start].to_numpy()[:, None] - SLACK < calls[end].to_numpy()
        near &= loops[end].to_numpy()[:, None] + SLACK > calls[start].to_numpy()
    return int(near.any(axis=1).sum())


def ctcf_motifs(real, assembly):
    return read_motifs(real / "annotation/CTCF_motifs_JASPAR_MA0139.1.hg19.bed.gz", assembly)[0]


def orientations(calls, motifs):
    """The strands of the best motif in each anchor, such as "+-" for convergent, for calls with a motif in both."""
    motifs = motifs[motifs["chrom"].isin(calls["chrom"])].sort_values("score", ascending=False)

    def strand(start, end):
        return "".join(motifs["strand"][(motifs["start"] < end) & (motifs["end"] > start)].head(1))

    found = [strand(call.start1, call.end1) + strand(call.start2, call.end2) for call in calls.itertuples()]
    return pd.Series([strands for strands in found if len(strands) == 2], dtype=str)


def median_width(calls):
    return float(np.median([calls["end1"] - calls["start1"], calls["end2"] - calls["start2"]]))
