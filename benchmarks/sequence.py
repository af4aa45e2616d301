"""`loopscope sequence` on the real study and on ten times the sites, and how much shuffled negatives flatter."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from harness import WORK, Rows, loopscope, real_study

from loopscope.core.analyses.sequence.binding import ESTIMATORS, BindingFit
from loopscope.core.analyses.sequence.table import estimates
from loopscope.core.analyses.sequence.windows import GENOMIC, SHUFFLED, middle, sequence_splits
from loopscope.core.api import Study
from loopscope.core.features.sequence_sets import FEATURE_SETS
from loopscope.core.learning.cross_validation import cross_validate
from loopscope.core.learning.dataset import Dataset
from loopscope.core.learning.uncertainty import Difference, Estimate
from loopscope.core.study.examples.simulated_genome import write_genome

SITES = 2000  # about as many as the real study has with sequence
_CHROMOSOMES = [f"chr{number}" for number in range(1, 6)]
_BASES_A_SITE = 20_000
_NEIGHBOURS = 6  # the following sites that a site may loop with
_NO_GENOME = "the real study", "not run: LOOPSCOPE_GENOME must name the sequence of hg19, or a part of it"


def real_with_genome(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    file, genome = real_study(name) / "study.toml", Path(os.environ["LOOPSCOPE_GENOME"]).absolute()
    file.write_text(file.read_text().replace("\nassembly =", f'\ngenome = "{genome}"\nassembly ='))
    return file.parent


def _figure(folder: Path) -> str:
    usage = loopscope("sequence", folder, "-o", WORK / "sequence.tsv")
    table = pd.read_csv(WORK / "sequence.tsv", sep="\t")
    models = ", ".join(f"{count} {model}" for model, count in table["model"].value_counts().items())
    return f"{usage}, {usage.cpu_seconds:.0f} CPU s; rows: {models}"


def sequence() -> Rows:
    if "LOOPSCOPE_GENOME" not in os.environ:
        yield _NO_GENOME
        return
    folder = real_with_genome("encode-sequence")
    yield "The default `sequence` on the real study, from its files", _figure(folder)
    yield "the same again, from the store", _figure(folder)


def _generated(count: int, max_windows: int | None = None) -> Path:
    """CTCF and RAD21 peaks on planted motifs, and loops between half of the neighbours that face each other."""
    folder, rng = WORK / "generated-sequence", np.random.default_rng(0)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    each = count // len(_CHROMOSOMES)
    sizes = dict.fromkeys(_CHROMOSOMES, (each + 2) * _BASES_A_SITE)
    chrom, slot = np.repeat(_CHROMOSOMES, each), np.tile(np.arange(1, each + 1), len(_CHROMOSOMES))
    at, forward = slot * _BASES_A_SITE + rng.integers(0, _BASES_A_SITE // 2, count), rng.random(count) < 0.5
    strength = rng.lognormal(3, 1, count)
    motifs = pd.DataFrame({"chrom": chrom, "start": at - 9, "strand": np.where(forward, "+", "-"), "score": strength})
    write_genome(folder / "genome.2bit", sizes, motifs, rng)
    (folder / "genome.chrom.sizes").write_text("".join(f"{name}\t{size}\n" for name, size in sizes.items()))

    def write(name: str, *columns: object) -> None:
        pd.DataFrame(dict(enumerate(columns))).to_csv(folder / name, sep="\t", header=False, index=False)

    for track in ("CTCF", "RAD21"):
        heights = (strength * rng.lognormal(0, 0.3, count)).round(2)
        write(f"{track}.narrowPeak", chrom, at - 150, at + 150, ".", 0, ".", heights, -1, -1, 150)
    left = np.repeat(np.arange(count - _NEIGHBOURS), _NEIGHBOURS)
    right = left + np.tile(np.arange(1, _NEIGHBOURS + 1), count - _NEIGHBOURS)
    made = (chrom[left] == chrom[right]) & forward[left] & ~forward[right] & (rng.random(len(left)) < 0.5)
    ends = (left[made], right[made])
    write("loops.bedpe", *(column for end in ends for column in (chrom[end], at[end] - 500, at[end] + 500)))
    (folder / "study.toml").write_text(
        'name = "Generated"\nsimulated = true\nassembly = "genome.chrom.sizes"\ngenome = "genome.2bit"\n'
        + (f"[settings]\nmax_windows = {max_windows}\n" if max_windows else "")
        + '[cell_lines.Planted]\nloops = "loops.bedpe"\n'
        + '[cell_lines.Planted.tracks]\nCTCF = "CTCF.narrowPeak"\nRAD21 = "RAD21.narrowPeak"\n'
    )
    return folder


def sequence_growth() -> Rows:
    """The study is simulated, so it has shape models only where LOOPSCOPE_SHAPE_TABLES is set."""
    yield f"{SITES:,} generated sites", _figure(_generated(SITES))
    yield f"{10 * SITES:,} sites", _figure(_generated(10 * SITES))
    yield "the same, with `max_windows` raised to use them all", _figure(_generated(10 * SITES, 10 * SITES))


def _tested_on_the_genome(study: Study, fit: BindingFit, rows: pd.DataFrame, bases: np.ndarray) -> Estimate:
    """The AUROC on these genomic rows, each scored by the fold of `fit` that never saw its chromosome."""
    windows, kind, features = study.run(fit.windows), ESTIMATORS[fit.model], FEATURE_SETS[fit.features]
    groups = pd.factorize(windows.rows["group"])[0]
    data = Dataset(features(middle(windows.bases)), windows.rows["label"].to_numpy(), chroms=groups)
    fitted = cross_validate(data, kind(kind.defaults, study.settings.seed), sequence_splits(windows.rows, study))
    models, scores = {fold.split.fold: fold.model for fold in fitted.folds}, np.zeros(len(rows))
    for split in sequence_splits(rows, study):
        scores[split.test] = models[split.fold].predict(features(middle(bases[split.test])))
    return estimates(rows.assign(score=scores))["auroc"]


def flattery() -> Rows:
    """A model trained on shuffled negatives: what it claims, and what it does against windows of the genome."""
    if "LOOPSCOPE_GENOME" not in os.environ:
        yield _NO_GENOME
        return
    study = Study(real_with_genome("encode-flattery"))
    for cell in study.cells:
        for features in ("2-mers", "4-mers", "6-mers"):
            genomic, shuffled = (BindingFit(cell, "CTCF", kind, "glmnet", features) for kind in (GENOMIC, SHUFFLED))
            honest, claimed = (estimates(study.run(fit).scores)["auroc"] for fit in (genomic, shuffled))
            windows = study.run(genomic.windows)
            carried = _tested_on_the_genome(study, shuffled, windows.rows, windows.bases)
            yield (
                f"{cell} CTCF, `glmnet` on {features}",
                f"genomic {honest.value:.3f}; shuffled {claimed.value:.3f}, {Difference.paired(claimed, honest)}; "
                f"trained on shuffled and tested on genomic {carried.value:.3f}",
            )
