"""`loopscope plot` against pyGenomeTracks' batch mode, as whole commands."""

import shutil
from pathlib import Path

from genome_tracks import tracks_file
from harness import LOOPSCOPE, WORK, Rows, Usage, real_study, run

from loopscope.core import api
from loopscope.core.genome.locus import parse_locus
from loopscope.core.study.inputs.annotations import GENES

CELL, WIDTH_MM, RUNS = "GM12878", 89, 2
NAMES = (
    "MYC", "TP53", "GATA1", "PAX5", "EBF1", "BCL2", "BCL6", "CD19", "IRF4", "RUNX1",
    "TAL1", "HBB", "SOX2", "EGFR", "KRAS", "PTEN", "NOTCH1", "CCND1", "IKZF3", "STAT3",
)  # fmt: skip


def _best(folder: Path, *command: object) -> Usage:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    usage = min((run(*command) for _ in range(RUNS)), key=lambda usage: usage.seconds)
    if len(list(folder.iterdir())) != len(NAMES):
        raise RuntimeError(f"{folder} does not hold a figure for each of the {len(NAMES)} loci.")
    return usage


def _times(usage: Usage) -> str:
    return f"{usage.seconds:.1f} s, {usage.cpu_seconds:.1f} CPU s"


def plot() -> Rows:
    """Both draw the genes, the loops and every track. Ours also draws motifs, sites and predicted loops."""
    study = api.Study(real_study())
    api.predict(study, CELL)
    api.plot(study, NAMES[0], cell_line=CELL)  # reads the files, as the other's bigWigs are written beforehand too
    folder = WORK / "plots"
    options = ("--cell-line", CELL, "--width", WIDTH_MM, "--format", "pdf", "-o", folder)
    ours = _best(folder, *LOOPSCOPE, "plot", study.path, *NAMES, *options)
    yield f"`plot`: {len(NAMES)} loci with {len(study.tracks(CELL))} tracks, as PDF", _times(ours)
    if not shutil.which("pyGenomeTracks"):
        return
    genes = study.run(GENES.task(study.spec)).rows
    loci = [parse_locus(name, study.assembly, genes) for name in NAMES]
    settings = tracks_file(study, CELL, {locus.chrom for locus in loci})
    regions, folder = settings.with_name("loci.bed"), settings.with_name("plots")
    regions.write_text("".join(f"{locus.chrom}\t{locus.start}\t{locus.end}\n" for locus in loci))
    options = ("--width", WIDTH_MM / 10, "--fontSize", 6, "--trackLabelFraction", 0.2, "-o", folder / "locus.pdf")
    theirs = _best(folder, "pyGenomeTracks", "--tracks", settings, "--BED", regions, *options)
    ratios = f"{theirs.seconds / ours.seconds:.1f}×, and {theirs.cpu_seconds / ours.cpu_seconds:.1f}× in CPU time"
    yield "`pyGenomeTracks --BED` on the same", f"{_times(theirs)}: {ratios}"
