"""Files of read pairs to loops: `call-loops`, apart from the rest of the API so that it starts quickly."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ...io.chrom_sizes import read_assembly
from ...io.peaks import read_peaks
from . import DEFAULT_FDR, call_loops, require_fdr
from .anchors import peak_enrichment
from .contacts import pooled, read_replicates
from .replicates import in_words, replicate_agreement

_LEAST_ENRICHMENT = 1.5  # unrelated peaks give 1, and the precipitated protein's own give several times that

log = logging.getLogger("loopscope")


def call_loops_in_files(
    pairs: str | Path | Sequence[str | Path],
    assembly: str | Path,
    peaks: str | Path | None = None,
    *,
    max_fdr: float = DEFAULT_FDR,
    liftover: str | Path | None = None,
    min_span: int | None = None,
    check_assembly: bool = True,
) -> pd.DataFrame:
    """Loops from read pairs, best first: chrom, start1, end1, start2, end2, strength, expected, p and fdr.

    Several files are replicates. They are pooled, and `attrs["replicates"]` has a record for each two of them.
    `liftover` is a chain for the pairs; `peaks` are on `assembly`. Pairs shorter than `min_span` are self-ligations.
    """
    require_fdr(max_fdr)
    paths = [Path(pairs)] if isinstance(pairs, str | os.PathLike) else [Path(path) for path in pairs]
    genome = replace(read_assembly(assembly), checked=check_assembly)
    sites = None
    if peaks is not None:
        sites, peak_report = read_peaks(Path(peaks), genome)
        log.info(peak_report)
    chain = Path(liftover) if liftover else None
    replicates, reports = zip(*read_replicates(paths, genome, chain, min_span), strict=True)
    for report in reports:
        log.info(report)

    everything = pooled(replicates)
    loops = call_loops(everything, genome, sites, max_fdr)
    if sites is not None and (enrichment := peak_enrichment(everything, sites)) < _LEAST_ENRICHMENT:
        log.warning(
            f"The reads do not gather at the peaks, which hold {enrichment:.1f} times as many as their surroundings. "
            f"Check that both are on {genome.name}, and that the peaks are those of the precipitated protein."
        )
    log.info(f"Loops {'without' if sites is None else 'between'} peaks at an FDR of {max_fdr:g}: {len(loops):,}.")
    if len(replicates) > 1:
        alone = [call_loops(replicate, genome, sites, max_fdr) for replicate in replicates]
        names = [path.name for path in paths] if len({path.name for path in paths}) == len(paths) else map(str, paths)
        agreements = replicate_agreement(list(names), alone, genome, max_fdr)
        for line in in_words(agreements):
            log.info(line)
        loops.attrs["replicates"] = agreements.to_dict("records")
    return loops
