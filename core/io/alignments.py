"""One pass over a BAM, which leaves only where its reads lie."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pysam

from ..errors import InputError
from ..genome.assembly import Assembly
from .report import Report

_CHUNK_READS = 500_000  # held in memory at a time
# By SAM flag. A supplementary record is a further piece of a read that already counts.
_LEFT_OUT = {0x4: "unmapped", 0x100: "secondary", 0x800: "supplementary", 0x200: "that failed QC", 0x400: "duplicates"}
_MASK = sum(_LEFT_OUT)

ReadChunk = tuple[str, pd.DataFrame, pd.DataFrame]


def _chunks(spans: list[int], gaps: list[int], names: list[str | None], report: Report) -> Iterator[ReadChunk]:
    """`spans` and `gaps` are flat runs of (reference number, start, end)."""
    reads, skips = (np.array(flat, dtype=np.int64).reshape(-1, 3) for flat in (spans, gaps))
    for reference in np.unique(reads[:, 0]):
        on_chrom = reads[reads[:, 0] == reference]
        name = names[reference]
        if name is None:
            report.count("on unknown chromosomes", len(on_chrom))
            continue
        report.kept += len(on_chrom)
        distinct, counts = np.unique(skips[skips[:, 0] == reference, 1:], axis=0, return_counts=True)
        yield (
            name,
            pd.DataFrame({"start": np.sort(on_chrom[:, 1]), "end": np.sort(on_chrom[:, 2])}).astype(np.uint32),
            pd.DataFrame({"start": distinct[:, 0], "end": distinct[:, 1], "reads": counts}),
        )


def read_alignments(path: Path, assembly: Assembly, report: Report, threads: int = 1) -> Iterator[ReadChunk]:
    """Chunks of (chromosome, the reads' sorted starts and sorted ends, the gaps between aligned blocks)."""
    report.layout = "BAM"
    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.AlignmentFile(str(path), "rb", threads=threads) as bam:
            spellings = assembly.spellings_in(path, dict(zip(bam.references, bam.lengths, strict=True)))
            names = [assembly.match(name) if name in spellings.values() else None for name in bam.references]
            spans: list[int] = []
            gaps: list[int] = []
            for read in bam.fetch(until_eof=True):
                flag = read.flag
                blocks = [] if flag & _MASK else read.get_blocks()
                if not blocks:
                    report.count(next((why for bit, why in _LEFT_OUT.items() if flag & bit), "unmapped"), 1)
                    continue
                reference = read.reference_id
                spans += (reference, blocks[0][0], blocks[-1][1])
                if len(blocks) > 1:
                    for before, after in pairwise(blocks):
                        if before[1] < after[0]:
                            gaps += (reference, before[1], after[0])
                if len(spans) >= 3 * _CHUNK_READS:
                    yield from _chunks(spans, gaps, names, report)
                    spans, gaps = [], []
            yield from _chunks(spans, gaps, names, report)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} is a truncated or damaged BAM ({error}). Download it again.") from error
    finally:
        pysam.set_verbosity(verbosity)
    if not report.kept:
        raise InputError(f"{path.name} has no read that counts: dropped {report.losses or 'none'}.")
