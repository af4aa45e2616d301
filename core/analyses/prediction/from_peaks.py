"""Loops from peak files by a shipped model, with no study and no training."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...errors import InputError
from ...features.motifs import ctcf_matrix, site_motifs
from ...genome.assembly import Assembly
from ...io.genomes import check_genome, open_genome
from ...io.motifs import read_motifs
from ...io.peaks import read_peaks, read_regions
from ...io.report import Report
from ...pairs.candidates import all_pairs
from ...pairs.sites import thin
from ...study.schema import Settings
from ...tracks.registry import is_peak_file
from ...tracks.steps import IntervalTrack
from .landscape import describe_sites
from .model import score_genome
from .shipped import TRACKS, chromosomes_with_motifs, require_heights, require_one_assembly, shipped_scorer

log = logging.getLogger("loopscope")


class Annotations(NamedTuple):
    """The files that may go with the peaks."""

    genome: Path | None = None
    motifs: Path | None = None
    blacklist: Path | None = None


class ScoredPeaks(NamedTuple):
    """All candidate pairs with their scores as from `score_genome`, and what those were made from."""

    pairs: pd.DataFrame
    scores: pd.DataFrame
    landscape: pd.DataFrame
    tracks: tuple[str, ...]


def _peak_files(files: Mapping[str, Path]) -> dict[str, Path]:
    given = {name.upper(): path for name, path in files.items()}
    usable = {name: given[name] for name in TRACKS if name in given}
    if not usable:
        raise InputError(
            "The shipped model needs CTCF or RAD21 peaks: add --track CTCF=FILE, --track RAD21=FILE or both. With "
            "other tracks, make a study that has a cell line with loops."
        )
    for name, path in usable.items():
        if not is_peak_file(path):
            raise InputError(
                f"The shipped model needs {name} peaks (narrowPeak or BED), and {path.name} is signal. Call peaks "
                "from its reads first, as with MACS."
            )
    unused = [name for name in files if name.upper() not in TRACKS]
    if unused:
        log.warning(f"The shipped model does not use {', '.join(unused)}.")
    return usable


def _logged(reading: tuple[pd.DataFrame, Report]) -> pd.DataFrame:
    rows, report = reading
    log.info(report)
    return rows


def predict_shipped(
    assembly: Assembly, files: Mapping[str, Path], beside: Annotations, threads: int = 1
) -> ScoredPeaks:
    """`files` are the peaks of CTCF, RAD21 or both."""
    peaks = {name: _logged(read_peaks(path, assembly)) for name, path in _peak_files(files).items()}
    require_heights(peaks)
    tracks = tuple(peaks)
    blacklist = _logged(read_regions(beside.blacklist, assembly)) if beside.blacklist else None
    sites = thin(peaks[tracks[-1]], assembly, blacklist)
    listed = _logged(read_motifs(beside.motifs, assembly)) if beside.motifs else None
    sequenced = _logged(check_genome(beside.genome, assembly))["chrom"].tolist() if beside.genome else []
    genome = open_genome(beside.genome, assembly) if beside.genome else None
    motifs = site_motifs(sites, genome, ctcf_matrix(), listed, assembly)
    with_motifs = chromosomes_with_motifs(sequenced, listed)
    signals = {name: IntervalTrack(rows, assembly) for name, rows in peaks.items()}
    landscape = describe_sites(sites, assembly, signals, peaks, motifs)
    require_one_assembly(landscape, tracks, with_motifs, assembly)
    defaults = Settings()
    pairs = all_pairs(sites, assembly, defaults.min_span, defaults.max_span)
    scores = score_genome(landscape, pairs, tracks, lambda chrom: shipped_scorer(tracks, chrom in with_motifs, threads))
    return ScoredPeaks(pairs, scores, landscape, tracks)
