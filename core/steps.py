"""The steps that both the API and the dashboard's jobs run. The API draws with the dashboard, so it lies above both."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from .analyses.check.findings import Finding, check_study
from .analyses.prediction.tasks import default_prediction
from .analyses.variants import ranking
from .analyses.variants.network_scores import allele_network
from .analyses.variants.stored import Ranked, ranking_key, save_ranking, stored_ranking
from .analyses.variants.what_if import WhatIf
from .engine.progress import Reporter, quiet
from .engine.runner import run_tasks
from .engine.task import AnyTask
from .errors import InputError
from .io.report import Report
from .io.variants import read_variants
from .study.downloads import fetch, wanted
from .study.examples.catalogue import write_example
from .study.study import Study

log = logging.getLogger("loopscope")

PathLike = str | Path


def opened_study(study: Study | PathLike) -> Study:
    """The study as it now stands."""
    return study.current() if isinstance(study, Study) else Study(study)


def with_files(study: Study | PathLike, report: Reporter) -> Study:
    """The same, once its remote inputs are downloaded."""
    study = opened_study(study)
    downloads = wanted(study.sources, study.folder, study.spec.checksums)
    fetch(downloads, report)
    return Study(study.path, study.threads) if downloads else study


def build_or_keep(study: Study, tasks: Sequence[AnyTask], jobs: int | None, report: Reporter) -> bool:
    """Whether the tasks were built. Where they cannot be, as without the input files, earlier results serve."""
    try:
        run_tasks(study, tasks, jobs, report=report)
    except InputError as error:
        if not tasks or not all(study.stored(task) for task in tasks):
            raise
        log.warning(f"This result is from an earlier method, since it cannot be built again: {error}")
        return False
    return True


def example(name: str, folder: PathLike, source: PathLike | None = None, report: Reporter = quiet) -> Path:
    """Writes an example study and returns its file. `source` is a folder to take the files from."""
    if source and not Path(source).is_dir():
        raise InputError(f"{source} is not a folder.")
    return write_example(name, Path(folder), Path(source) if source else None, report)


def check(study: Study | PathLike, report: Reporter = quiet) -> list[Finding]:
    """Per file and step: the layout found and the rows kept and dropped, or the error."""
    return list(check_study(with_files(study, report)))


def _ranked(study: Study, cell_line: str, variants: pd.DataFrame, summary: Report, report: Reporter) -> Ranked:
    task = default_prediction(study, cell_line)
    build_or_keep(study, [task.model, task.landscape], None, report)
    what_if = WhatIf(study, task, study.stored_or_run)
    network = allele_network(study, task.cell)
    table = ranking.rank_variants(what_if, variants, network)
    return Ranked(task.cell, variants, summary, table, what_if.earlier, network.track if network else "")


def rank_variants(
    study: Study | PathLike, cell_line: str, variants: PathLike, report: Reporter = quiet, *, all_rows: bool = False
) -> pd.DataFrame:
    """The variants of a file by the predicted change in loops. `all_rows` adds those far from any site.

    Where the cell line's binding network is built, the column `network_change` has its allele score.
    The ranking is also stored in the study, if that can be written, where the dashboard's Variants page shows it.
    """
    study, file = with_files(study, report), Path(variants)
    ranked = _ranked(study, cell_line, *read_variants(file, study.assembly), report)
    log.info(f"{ranked.report} {ranking.summary(ranked.table)}")
    try:
        save_ranking(study, ranking_key(ranked.cell, file), ranked)
    except InputError as error:
        log.warning(f"The ranking is not stored in the study. {error}")
    table = (ranked.table if all_rows else ranking.of_interest(ranked.table)).drop(columns="position")
    return table.assign(data="simulated") if study.spec.simulated else table


def store_ranking(study: Study | PathLike, cell_line: str, file: Path) -> None:
    """Ranks the variants of a file for the study to keep."""
    study = with_files(study, quiet)
    ranked = _ranked(study, cell_line, *read_variants(file, study.assembly), quiet)
    save_ranking(study, ranking_key(ranked.cell, file), ranked)


def rank_again(study: Study | PathLike, key: str, cell_line: str) -> None:
    """Renews a stored ranking, or stores that of the same variants in another cell line."""
    study = with_files(study, quiet)
    stored = stored_ranking(study, key)
    ranked = _ranked(study, cell_line, stored.variants_for(study), stored.report, quiet)
    save_ranking(study, stored.key_in(ranked.cell), ranked)
