"""A study's genes, loops and tracks as pyGenomeTracks takes them."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyBigWig
from harness import WORK

from loopscope.core import api

FOLDER = WORK / "pygenometracks"


def _write_bigwig(path: Path, study: api.Study, cell: str, track: str, chroms: list[str]) -> None:
    with pyBigWig.open(str(path.absolute()), "w") as file:
        file.addHeader([(chrom, study.assembly.sizes[chrom]) for chrom in chroms])
        for chrom in chroms:
            steps: Any = next(study.signal(cell, track).chunks(chrom, np.zeros(1), np.zeros(1)))
            breaks, levels = steps.breaks.astype(int).tolist(), steps.levels.tolist()
            file.addEntries([chrom] * len(levels), breaks[:-1], ends=breaks[1:], values=levels)


def tracks_file(study: api.Study, cell: str, chroms: Collection[str]) -> Path:
    """Writes its settings. The tracks of these chromosomes become bigWigs, which it draws quickest."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    genes = pd.read_csv(study.locate(str(study.spec.file("genes"))), sep="\t").iloc[:, :6]
    genes.sort_values(list(genes)[:2]).to_csv(FOLDER / "genes.bed", sep="\t", header=False, index=False)
    loops = study.locate(study.line(cell).loops[0].file)
    sections = [
        "[x-axis]\nfontsize = 5",
        f"[genes]\nfile = {FOLDER}/genes.bed\ntitle = Genes\nheight = 2\nfontsize = 6",
        f"[loops]\nfile = {loops}\ntitle = Loops\nfile_type = links\nheight = 1.5",
    ]
    for name in study.tracks(cell):
        _write_bigwig(FOLDER / f"{name}.bw", study, cell, name, sorted(chroms))
        look = f"title = {name}\nheight = 0.5\nsummary_method = max\nmin_value = 0"
        sections.append(f"[{name}]\nfile = {FOLDER}/{name}.bw\n{look}")
    (FOLDER / "tracks.ini").write_text("\n".join(sections))
    return FOLDER / "tracks.ini"
