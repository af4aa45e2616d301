"""The Python API: the steps of the command line, taking paths and returning data frames and arrays.

Bad input raises `InputError`. Reports go to the `loopscope` logger.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from loky import cpu_count

from .analyses.balanced.importance import importance_task
from .analyses.balanced.profiles import Profile
from .analyses.balanced.tables import metrics_table
from .analyses.differences.comparison import Comparison
from .analyses.differences.genes import gene_changes
from .analyses.differences.report import loop_rows, outcome
from .analyses.expression.analysis import expression_fits, expression_table
from .analyses.pileup.piles import Grid, pile_up
from .analyses.plan import Plan
from .analyses.prediction.calls import CallRule, call_table
from .analyses.prediction.confidence import Confidence
from .analyses.prediction.from_peaks import Annotations, predict_shipped
from .analyses.prediction.tasks import default_prediction
from .analyses.reachable import reachable_tasks
from .analyses.sequence.analysis import SEQUENCE, Choice
from .analyses.transfer.analysis import transfer_table
from .engine import cleaning
from .engine.progress import Reporter, quiet
from .engine.runner import run_tasks
from .errors import InputError
from .features.subsets import custom_subset, find_subset, save_subset
from .genome.arrays import Array
from .genome.loop_genes import with_genes
from .genome.windows import BINS, MIN_SPAN, WHOLE, WindowEdges
from .io.chrom_sizes import read_assembly
from .io.contacts import ContactMap
from .io.files import write_text
from .io.genes import read_genes
from .io.loops import ANCHORS, filter_loops, read_called_loops
from .learning.algorithms.registry import MAIN_ALGORITHM
from .pairs.calling.from_files import call_loops_in_files as call_loops
from .pairs.candidates import Candidates
from .steps import PathLike, build_or_keep, check, example, opened_study, rank_variants, with_files
from .study.downloads import fetch, wanted
from .study.first_draft import first_draft
from .study.inputs.annotations import GENES
from .study.location import STUDY_FILE
from .study.schema import LoopFile
from .study.study import Study
from .tracks.base import bin_windows
from .tracks.source import open_file

__all__ = [
    "InputError", "Plan", "Study", "add_subset", "bin_track", "build", "call_loops", "check", "clean", "compare",
    "example", "expression", "importance", "init", "metrics", "pileup", "plot", "predict", "predict_from_peaks",
    "rank_variants", "read_loops", "sequence",
]  # fmt: skip

log = logging.getLogger("loopscope")


def init(
    folder: PathLike = ".",
    assembly: str | None = None,
    metadata: PathLike | None = None,
    get_genome: bool = False,
    report: Reporter = quiet,
) -> Path:
    """Drafts a study from the files in a folder, or from an ENCODE metadata.tsv. It overwrites nothing.

    What it cannot place becomes a commented line, and a warning says what is left to do. `get_genome` downloads
    UCSC's genome and genes, where the folder has none, into the cache that all the user's studies share.
    """
    folder = Path(folder).absolute()
    path = folder / STUDY_FILE
    if path.exists():
        raise InputError(f"{path} exists. Edit it, or move it away first.")
    draft = first_draft(folder, assembly, Path(metadata) if metadata else None, get_genome)
    write_text(path, draft.text)
    for line in draft.done:
        log.info(line)
    for line in draft.to_do:
        log.warning(f"To do: {line}")
    try:
        fetch(wanted(draft.from_ucsc, folder, {}), report)
    except InputError as error:
        raise InputError(f"{error} {path} is written, so go on with `loopscope check`, which downloads too.") from error
    return path


def build(
    study: Study | PathLike,
    plan: Plan | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    report: Reporter = quiet,
) -> int:
    """Computes the results that are missing, and returns the number of steps that took."""
    study, plan = with_files(study, report), plan or Plan()
    if SEQUENCE.name in plan.extras:
        Choice(plan.cell_lines).checked(study).prepare(study, report)
    return run_tasks(study, plan.tasks(study), jobs, scheduler, report)


def metrics(
    study: Study | PathLike, negatives: str = "distance", layout: str | None = None, transfer: bool = False
) -> pd.DataFrame:
    """One row a stored result. Its `method` is `earlier` until a build has replaced that of an earlier version."""
    table = (transfer_table if transfer else metrics_table)(opened_study(study), negatives, layout)
    if len(table) and (table["method"] == "earlier").any():
        log.warning("Rows whose `method` is `earlier` are from an earlier method. Build them again to replace them.")
    return table


def clean(study: Study | PathLike) -> cleaning.Cleaning:
    """Removes the stored results that no current input leads to, and says how many. Saved subsets always stay."""
    study = opened_study(study)
    return cleaning.clean(study.results, reachable_tasks(study))


def importance(
    study: Study | PathLike,
    cell_line: str,
    subset: str = "all",
    algorithm: str = MAIN_ALGORITHM,
    protocol: str = "strict",
) -> pd.DataFrame:
    """Shares of a tree model's importance: a row a track, a column for each of the 1,500 bins."""
    study = opened_study(study)
    chosen = find_subset(study, subset)
    result = study.stored_or_run(importance_task(cell_line, chosen, algorithm, protocol))
    if result.earlier:
        log.warning("This importance is from an earlier method. A build replaces it.")
    profile = Profile.of(study, cell_line, chosen, result)
    return pd.DataFrame(profile.shares, profile.tracks)


def add_subset(
    study: Study | PathLike, name: str, tracks: Sequence[str], ranges: Sequence[Sequence[int]] = WHOLE
) -> None:
    """Saves a subset of tracks over half-open ranges of bins. `Plan(subsets=[name])` builds it."""
    save_subset(opened_study(study), custom_subset(name, tracks, ranges))


def read_loops(path: PathLike, assembly: PathLike, check_assembly: bool = True, **options: Any) -> pd.DataFrame:
    """Any loop file as chrom, start1, end1, start2, end2, strength and fdr. `options` are a study's for a loop file."""
    settings = LoopFile.checked(file=str(path), **{k: str(v) if isinstance(v, Path) else v for k, v in options.items()})
    chain = Path(settings.liftover) if settings.liftover else None
    called, report = read_called_loops(
        Path(path), replace(read_assembly(assembly), checked=check_assembly), settings, chain
    )
    loops = filter_loops(called, settings, report)
    log.info(report)
    return loops


def bin_track(track: PathLike, loops: pd.DataFrame | PathLike, assembly: PathLike, jobs: int | None = None) -> Array:
    """The (loops, 1500) matrix of a track, with anchors at their midpoints."""
    loops = loops if isinstance(loops, pd.DataFrame) else read_loops(loops, assembly)
    middles = np.sort([(loops[f"start{n}"] + loops[f"end{n}"]) // 2 for n in "12"], axis=0)
    short = middles[1] - middles[0] < MIN_SPAN
    if short.any():
        first = loops.iloc[short.argmax()]
        raise InputError(
            f"{short.sum():,} loops span under {MIN_SPAN} bp, too little for 1,500 bins; the first starts at "
            f"{first['chrom']}:{first['start1']}. Remove them."
        )
    genome, threads = read_assembly(assembly), jobs or cpu_count()
    codes = genome.codes(loops["chrom"])
    if codes.min(initial=0) < 0:
        raise InputError(f"{genome.name} has no chromosome {loops['chrom'].iloc[codes.argmin()]!r}.")
    with open_file(Path(track), genome, threads) as (opened, report):
        log.info(report)
        return bin_windows(
            opened, np.array(genome.chromosomes)[codes], WindowEdges(middles[0], middles[1], range(BINS + 1)), threads
        )


def pileup(
    contacts: PathLike,
    loops: pd.DataFrame | PathLike,
    assembly: PathLike,
    *,
    resolution: int | None = None,
    flank: int | None = None,
    balance: bool | None = None,
    liftover: PathLike | None = None,
) -> pd.DataFrame:
    """The mean observed over expected around loops: a row for each offset from the left anchor, a column for the right.

    `attrs` has the central `enrichment`, its 95% interval from `low` to `high`, the other figures that
    `loopscope pileup --summary` writes, and the `summary` in words. `loops` is a file, or a table from `read_loops`.
    """
    genome = read_assembly(assembly)
    contact_map = ContactMap(Path(contacts), genome)
    grid = Grid.of(contact_map, resolution, flank, balance)
    if not isinstance(loops, pd.DataFrame):
        loops = read_loops(loops, assembly, liftover=liftover)
    elif liftover:
        raise InputError("Only a loop file can be lifted over. Give `liftover` to `read_loops`.")
    elif not set(ANCHORS) <= set(loops):
        raise InputError(f"A table of loops needs the columns {', '.join(ANCHORS)}.")
    pile = pile_up(contact_map, genome, {"loops": loops}, grid)["loops"]
    if pile.loops.empty:
        raise InputError(pile.why_empty())
    table = pile.table()
    table.attrs = {**pile.figures(), "summary": str(pile)}
    return table


def predict(
    study: Study | PathLike,
    cell_line: str,
    train_on: Sequence[str] = (),
    tracks: Sequence[str] = (),
    precision: float | None = None,
    jobs: int | None = None,
    report: Reporter = quiet,
    *,
    confidence: str | None = None,
) -> pd.DataFrame:
    """Every candidate pair: chrom, left, right, score and called, and where the study has genes those of the pair.

    A cell line with loops also has `label`, which says something only where `assayed`: on a chromosome with calls.
    Its own model calls at a `precision`, by default 0.5. Any other model adds the column `confidence` and calls from
    that tier up, by default medium; `attrs["tiers"]` has what tests found in each. A `precision` then only picks the
    score that reached it where the model was trained.
    """
    study = with_files(study, report)
    task = default_prediction(study, cell_line, [train_on] if isinstance(train_on, str) else train_on, tracks)
    build_or_keep(study, [task], jobs, report)
    result = study.stored_or_run(task)
    candidates = study.results.basis(result, Candidates(cell_line)) or study.run(Candidates(cell_line))
    landscape = study.results.basis(result, task.landscape) or study.run(task.landscape)
    rule = CallRule.asked(task.confidence(landscape.sites), precision, confidence)
    return with_genes(call_table(candidates.pairs, result.scores, rule), study.genes_to_name(), study.assembly)


def predict_from_peaks(
    assembly: PathLike,
    tracks: Mapping[str, PathLike],
    motifs: PathLike | None = None,
    blacklist: PathLike | None = None,
    precision: float | None = None,
    jobs: int | None = None,
    *,
    genome: PathLike | None = None,
    genes: PathLike | None = None,
    confidence: str | None = None,
) -> pd.DataFrame:
    """As `predict`, by the shipped model, from `{"CTCF": peaks}`, `{"RAD21": peaks}` or both."""
    files = {name: Path(path) for name, path in tracks.items()}
    beside = Annotations(*(Path(path) if path else None for path in (genome, motifs, blacklist)))
    chromosomes, gene_rows = read_assembly(assembly), None
    if genes:
        gene_rows, gene_report = read_genes(Path(genes), chromosomes)
        log.info(gene_report)
    scored = predict_shipped(chromosomes, files, beside, jobs or cpu_count())
    rule = CallRule.asked(Confidence.of(scored.tracks, scored.landscape), precision, confidence)
    return with_genes(call_table(scored.pairs, scored.scores, rule), gene_rows, chromosomes)


def compare(
    study: Study | PathLike,
    first: str,
    second: str,
    scale: Mapping[str, float] | None = None,
    *,
    by_gene: bool = False,
    confidence: str | None = None,
    jobs: int | None = None,
    report: Reporter = quiet,
) -> pd.DataFrame:
    """The predicted loops of either sample: chrom, left, right, score_a, score_b, change, status, reason and genes.

    `status` is kept, lost, gained or unclear, from the first to the second. `scale={"RAD21": 0.1}` says that the second
    has a tenth of the first's RAD21 overall. `by_gene` gives a row for each gene instead. `attrs["summary"]` has the
    outcome and its limits in words.
    """
    study = with_files(study, report)
    comparison, genes_task = Comparison.of(study, first, second, scale), GENES.task(study.spec)
    if by_gene and not genes_task:
        raise InputError(f"A table of genes needs a gene file. Name one as `genes` in {study.path.name}.")
    build_or_keep(study, [comparison.task, *filter(None, [genes_task])], jobs, report)
    result = study.stored_or_run(comparison.task)
    rule = comparison.rule(study, study.stored_or_run(comparison.tier_landscape(study)).sites, tier=confidence)
    loops = comparison.loops(study, result, rule)
    genes = study.stored_or_run(genes_task).rows if genes_task else None
    if by_gene and genes is not None:
        table = gene_changes(loops, genes, study.assembly)
    else:
        table = loop_rows(study, comparison, loops, genes)
    if study.spec.simulated:
        table["data"] = "simulated"
    sentences = [f"{outcome(comparison, loops)}. Loops are calls {rule}.", *comparison.notes(study, result)]
    table.attrs["summary"] = "\n".join(sentences)
    return table


def expression(study: Study | PathLike, jobs: int | None = None, report: Reporter = quiet) -> pd.DataFrame:
    """Builds the expression models and returns one row for each."""
    study = with_files(study, report)
    fits = list(expression_fits(study, study.cells))
    if build_or_keep(study, [fit for fit in fits if not fit.at_home], jobs, report):
        run_tasks(study, fits, jobs, report=report)
    return expression_table(study)


def sequence(
    study: Study | PathLike,
    *,
    cell_lines: Sequence[str] = (),
    tracks: Sequence[str] = (),
    negatives: Sequence[str] = (),
    models: Sequence[str] = (),
    features: Sequence[str] = (),
    jobs: int | None = None,
    report: Reporter = quiet,
) -> pd.DataFrame:
    """Builds models of binding and loops from DNA: cell_line, target, negatives, model, features, auroc and auprc.

    An empty filter means everything, but of the `tracks` CTCF or else the first peak track, and `loops`. What needs
    PyTorch or the shape tables is left out, with a warning, where they cannot be had.
    """
    study = with_files(study, report)
    filters = (
        [names] if isinstance(names, str) else names for names in (cell_lines, tracks, negatives, models, features)
    )
    choice = Choice(*filters).checked(study)
    choice.prepare(study, report)
    build_or_keep(study, choice.tasks(study), jobs, report)
    for note in choice.notes(study):
        log.info(note)
    table = choice.table(study)
    if table.empty:
        raise InputError("None of the chosen sequence models could be built. The messages above say why.")
    return table


def plot(
    study: Study | PathLike, locus: str, *, width: float | None = None, report: Reporter = quiet, **options: Any
) -> Any:
    """A gene or locus as a `plotly.graph_objects.Figure`: as on the Browser page, or laid out for `width` mm.

    `options` are cell_line, stack, tracks, scale, top, scores, threshold, colours, heights, highlights, lanes, edits,
    and for a contact map: map, balance, contrast, bins and marks.
    It reads the files that are still unread, and trains nothing.
    """
    from ..dashboard.plotting.loci import notebook_figure
    from ..dashboard.plotting.options import PlotOptions

    return notebook_figure(with_files(study, report), locus, PlotOptions(**options), width, report)
