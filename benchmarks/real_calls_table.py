"""How do the loop callers compare on real read pairs? `LOOPSCOPE_DATA=FOLDER python benchmarks/real_calls_table.py`."""

import os
import sys
from pathlib import Path

from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.peaks import read_peaks
from loopscope.core.pairs.calling import DEFAULT_FDR, call_loops
from loopscope.core.pairs.calling.contacts import read_contacts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import real_calls as scoring

EQUAL_WIDTH = 2000

if __name__ == "__main__":
    real, hg19 = Path(os.environ["LOOPSCOPE_DATA"]), read_assembly("hg19")
    peaks, _ = read_peaks(real / scoring.PEAKS, hg19)
    methods = {"With peaks": peaks, "Without peaks": None}
    hiccups, motifs = scoring.hiccups_loops(real), scoring.ctcf_motifs(real, hg19)

    pairs, report = read_contacts([real / scoring.PAIRS], hg19, real / scoring.CHAIN)
    print(report)
    lists = {"cLoops": scoring.cloops_calls(real)}
    for name, given in methods.items():
        calls = call_loops(pairs, hg19, given, max_fdr=1)
        print(f"{name}: {(calls['fdr'] <= DEFAULT_FDR).sum()} calls at an FDR of {DEFAULT_FDR:.0%}")
        lists[name] = scoring.top_calls(calls)
    print(
        f"\n| Calls | HiCCUPS loops, of {len(hiccups)} | With 2 kb anchors | Median anchor | Two motifs | Convergent |"
    )
    print("|---|---|---|---|---|---|")
    for name, calls in lists.items():
        found = [scoring.recovered(each, hiccups) for each in (calls, scoring.narrowed(calls, EQUAL_WIDTH))]
        strands = scoring.orientations(calls, motifs)
        width, convergent = scoring.median_width(calls) / 1000, (strands == "+-").mean()
        print(f"| {name} | {found[0]} | {found[1]} | {width:.1f} kb | {len(strands)} | {convergent:.0%} |")

    pairs, report = read_contacts([real / scoring.HICHIP], hg19)
    print(f"\n{report}")
    for name, given in methods.items():
        print(f"{name}: {len(call_loops(pairs, hg19, given))} calls at an FDR of {DEFAULT_FDR:.0%}")
