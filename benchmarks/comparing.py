"""`compare` on the real study, and on GM12878 against its own strongest RAD21 peaks."""

import shutil

import pandas as pd
from harness import WORK, Rows, Usage, loopscope, real_study

STRONGEST_PEAKS = 20_000
SHORTENED = """
[cell_lines.Short.tracks]
RAD21 = "short.narrowPeak"
CTCF = "peaks/GM12878/CTCF.narrowPeak.gz"
"""


def _figure(usage: Usage) -> str:
    counts = pd.read_csv(WORK / "compared.tsv", sep="\t")["status"].value_counts()
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return f"{usage}, {usage.cpu_seconds:.0f} CPU s; {statuses}"


def compare() -> Rows:
    shutil.rmtree(WORK / "compared", ignore_errors=True)
    folder = real_study("compared")
    peaks = pd.read_csv(folder / "peaks/GM12878/RAD21.narrowPeak.gz", sep="\t", header=None)
    peaks.nlargest(STRONGEST_PEAKS, 6).to_csv(folder / "short.narrowPeak", sep="\t", header=False, index=False)
    with (folder / "study.toml").open("a") as study:
        study.write(SHORTENED)
    runs = {
        "GM12878 against K562, with reading and training": ["K562"],
        "the same again, from the store": ["K562"],
        f"against its own strongest {STRONGEST_PEAKS:,} RAD21 peaks": ["Short"],
        **{f"the same with `--scale RAD21={scale}`": ["Short", "--scale", f"RAD21={scale}"] for scale in (0.5, 0.1)},
    }
    for what, arguments in runs.items():
        yield what, _figure(loopscope("compare", folder, "GM12878", *arguments, "-o", WORK / "compared.tsv"))
