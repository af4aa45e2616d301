"""The model that comes with LoopScope: loops from RAD21 and CTCF peaks, with no study and no training."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...io.motifs import read_motifs
from ...io.peaks import read_peaks, read_regions
from ...io.report import Report
from ...pairs.candidates import all_pairs
from ...pairs.sites import thin
from ...study.schema import Settings
from ...tracks.registry import is_peak_file
from ...tracks.steps import IntervalTrack
from .landscape import describe_sites, motif_strand
from .model import PairTrees, Scorer, score_genome
from .shipping import model_name

TRACKS = ("CTCF", "RAD21")
FOLDER = Path(__file__).parents[3] / "data" / "model"
_MIN_SHARE = 0.05  # of sites with CTCF, or with a motif; the training lines have over 40%

log = logging.getLogger("loopscope")


def _peak_files(files: Mapping[str, Path]) -> dict[str, Path]:
    given = {name.upper(): path for name, path in files.items()}
    absent = [name for name in TRACKS if name not in given]
    if absent:
        raise InputError(
            f"The shipped model needs RAD21 and CTCF peaks, and {' and '.join(absent)} is missing: add "
            f"--track {absent[0]}=FILE. With other tracks, make a study that has a cell line with loops."
        )
    for name in TRACKS:
        if not is_peak_file(given[name]):
            raise InputError(
                f"The shipped model needs {name} peaks (narrowPeak or BED), and {given[name].name} is signal."
            )
    unused = [name for name in files if name.upper() not in TRACKS]
    if unused:
        log.warning(f"The shipped model does not use {', '.join(unused)}.")
    return {name: given[name] for name in TRACKS}


def shipped_scorer(tracks: Sequence[str], with_motifs: bool, threads: int = 1) -> Scorer:
    """The trees with their recipe, which names the features that they were trained on."""
    name = model_name(tracks, with_motifs)
    trees = PairTrees(threads=threads).load(json.loads((FOLDER / f"{name}.json").read_bytes()))
    recipe = json.loads((FOLDER / f"{name}.recipe.json").read_bytes())
    return Scorer([trees], recipe["calibration"], recipe["prior_weight"], recipe["features"])


def _logged(reading: tuple[pd.DataFrame, Report]) -> pd.DataFrame:
    rows, report = reading
    log.info(report)
    return rows


def _require_on_sites(on_site: Array, file: Path, assembly: Assembly) -> None:
    if assembly.checked and on_site.mean() < _MIN_SHARE:
        raise InputError(
            f"Only {on_site.mean():.1%} of the RAD21 sites coincide with {file.name}. "
            f"Are both files on {assembly.name}?"
        )


def predict_shipped(
    assembly: Assembly,
    files: Mapping[str, Path],
    motifs: Path | None = None,
    blacklist: Path | None = None,
    threads: int = 1,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All candidate pairs, and their scores as from `score_genome`."""
    files = _peak_files(files)
    peaks = {name: _logged(read_peaks(path, assembly)) for name, path in files.items()}
    for name, rows in peaks.items():
        if rows["value"].nunique() < 2:
            raise InputError(f"The shipped model needs peak heights, and the {name} peaks have none. Give narrowPeak.")
    motif_rows = _logged(read_motifs(motifs, assembly)) if motifs else None
    sites = thin(peaks["RAD21"], assembly, _logged(read_regions(blacklist, assembly)) if blacklist else None)
    tracks = {name: IntervalTrack(rows, assembly) for name, rows in peaks.items()}
    landscape = describe_sites(sites, assembly, tracks, peaks, motif_rows)
    _require_on_sites(landscape["at:CTCF"].to_numpy() > 0, files["CTCF"], assembly)
    if motifs:
        _require_on_sites(motif_strand(landscape) != 0, motifs, assembly)
    defaults, scorer = Settings(), shipped_scorer(TRACKS, motifs is not None, threads)
    pairs = all_pairs(sites, assembly, defaults.min_span, defaults.max_span)
    return pairs, score_genome(landscape, pairs, TRACKS, lambda chrom: scorer)
