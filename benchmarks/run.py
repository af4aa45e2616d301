"""Runs benchmarks and prints a Markdown table: `python benchmarks/run.py [NAME ...]`. See docs/speed.md."""

import importlib
import platform
import sys

import psutil
from harness import WORK

BENCHMARKS = {
    "grid": "training",
    "xgboost": "training",
    "paper": "training",
    "bigwig": "reading",
    "pan": "reading",
    "bam": "reading",
    "bedgraph": "reading",
    "loops": "reading",
    "scan": "scanning",
    "kmers": "counting",
    "sequence": "sequence",
    "sequence_growth": "sequence",
    "flattery": "sequence",
    "mutagenesis": "explaining",
    "predict": "predicting",
    "variants": "ranking",
    "compare": "comparing",
    "calling": "calling",
    "calling_growth": "calling",
    "genome": "genome_wide",
    "sites": "genome_wide",
    "demo": "browsing",
    "browser": "browsing",
    "contact_map": "contact_maps",
    "plot": "plotting",
    "pileup": "pileup",
    "load": "browsing",
    "commands": "scaling",
    "actions": "scaling",
    "growth": "scaling",
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"Unknown benchmark {unknown.pop()}. Choose from {', '.join(BENCHMARKS)}.")
    WORK.mkdir(parents=True, exist_ok=True)
    print(f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Benchmark | What | Figure |\n|---|---|---|")
    for name in sys.argv[1:] or BENCHMARKS:
        for what, figure in getattr(importlib.import_module(BENCHMARKS[name]), name)():
            print(f"| `{name}` | {what} | {figure} |", flush=True)
