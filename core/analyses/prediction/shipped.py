"""The model that comes with LoopScope: loops from RAD21 and CTCF peaks, with no study and no training."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.assembly import Assembly
from ...io.files import write_text
from ...io.motifs import read_motifs
from ...io.peaks import read_peaks, read_regions
from ...learning.algorithms.boosting import dump_booster
from ...pairs.candidates import all_pairs
from ...pairs.sites import thin
from ...study.schema import Settings
from ...study.study import Study
from ...tracks.opening import is_peak_file
from ...tracks.steps import IntervalTrack
from .landscape import describe_sites, motif_strand
from .model import Scorer, by_chromosome, score_genome
from .tasks import GenomeModel

TRACKS = ("CTCF", "RAD21")
FOLDER = Path(__file__).parents[3] / "data" / "model"
_MIN_SHARE = 0.05  # of sites with CTCF, or with a motif; the training lines have over 40%

log = logging.getLogger("loopscope")


def _name(with_motifs: bool) -> str:
    return "with-motifs" if with_motifs else "without-motifs"


def train_shipped(study: Study, folder: Path) -> None:
    """Writes the trees and their recipe, from all the study's cell lines and chromosomes."""
    model = GenomeModel(tuple(study.mapped_cells), TRACKS, for_others=True)
    calibration, examples = study.run(model)["folds"]["all"]["calibration"], model.examples(study)
    trees = examples.grow(np.arange(len(examples.labels)), study.settings.seed, study.threads)
    sites, pairs = map(study.run, model.inputs(study)[0][0])
    recipe = {
        "trained_on": model.cells,
        "tracks": TRACKS,
        "features": next(by_chromosome(sites["sites"], pairs["pairs"], TRACKS))[2].names,
        "prior_weight": model.prior_weight,
        "calibration": calibration,
    }
    name = _name(bool(study.spec.motifs))
    write_text(folder / f"{name}.json", json.dumps(dump_booster(trees), separators=(",", ":")))
    write_text(folder / f"{name}.recipe.json", json.dumps(recipe) + "\n")


def _peak_files(files: Mapping[str, Path]) -> dict[str, Path]:
    given = {name.upper(): path for name, path in files.items()}
    if absent := [name for name in TRACKS if name not in given]:
        raise InputError(
            f"The shipped model needs RAD21 and CTCF peaks, and {' and '.join(absent)} is missing: add "
            f"--track {absent[0]}=FILE. With other tracks, make a study that has a cell line with loops."
        )
    for name in TRACKS:
        if not is_peak_file(given[name]):
            raise InputError(
                f"The shipped model needs {name} peaks (narrowPeak or BED), and {given[name].name} is signal."
            )
    if unused := [name for name in files if name.upper() not in TRACKS]:
        log.warning(f"The shipped model does not use {', '.join(unused)}.")
    return {name: given[name] for name in TRACKS}


def predict_shipped(
    assembly: Assembly,
    files: Mapping[str, Path],
    motifs: Path | None = None,
    blacklist: Path | None = None,
    threads: int = 1,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All candidate pairs, and their scores as from `score_genome`."""
    read = {name: read_peaks(path, assembly) for name, path in _peak_files(files).items()}
    read |= {"motifs": read_motifs(motifs, assembly)} if motifs else {}
    read |= {"blacklist": read_regions(blacklist, assembly)} if blacklist else {}
    for _, report in read.values():
        log.info(report)
    rows = {name: own for name, (own, _) in read.items()}
    peaks = {name: rows[name] for name in TRACKS}
    if flat := [name for name in TRACKS if peaks[name]["value"].nunique() < 2]:
        raise InputError(f"The shipped model needs peak heights, and the {flat[0]} peaks have none. Give narrowPeak.")
    sites = thin(peaks["RAD21"], assembly, rows.get("blacklist"))
    tracks = {name: IntervalTrack(own, assembly) for name, own in peaks.items()}
    landscape = describe_sites(sites, assembly, tracks, peaks, rows.get("motifs"))
    found = {"CTCF": landscape["at:CTCF"] > 0} | ({"motifs": motif_strand(landscape) != 0} if motifs else {})
    for name, on_site in found.items():
        if assembly.checked and on_site.mean() < _MIN_SHARE:
            raise InputError(
                f"Only {on_site.mean():.1%} of the RAD21 sites coincide with {read[name][1].file}. "
                f"Are both files on {assembly.name}?"
            )
    defaults = Settings()
    pairs = all_pairs(sites, assembly, defaults.min_span, defaults.max_span)
    trees, recipe = (
        json.loads((FOLDER / f"{_name(bool(motifs))}{end}").read_bytes()) for end in (".json", ".recipe.json")
    )
    scorer = Scorer([trees], recipe["calibration"], recipe["prior_weight"], threads)
    return pairs, score_genome(landscape, pairs, TRACKS, lambda chrom: scorer)
