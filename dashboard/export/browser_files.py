"""A study's loops and sites for genome browsers, with an IGV session that opens them beside its tracks."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ...core.analyses.prediction.calls import CallRule
from ...core.analyses.prediction.confidence import NO_PROMISE
from ...core.analyses.prediction.tasks import default_prediction
from ...core.engine.parts import Result
from ...core.errors import InputError
from ...core.genome.loop_genes import with_genes
from ...core.io.chrom_sizes import NAMED
from ...core.io.igv import Resource, igv_opens, igv_session
from ...core.pairs.candidates import Candidates, as_loops
from ...core.pairs.loops import Loops
from ...core.pairs.sites import Sites, has_sites
from ...core.study.study import Study
from ..loop_files import comment_line, commented_loops, row_name
from ..pages.model_names import model_words
from ..wording import EARLIER, SIMULATED, cell_title

_SIZES_FILE = "genome.chrom.sizes"

log = logging.getLogger("loopscope")


def _mark(result: Result) -> str:
    return EARLIER if result.earlier else ""


def _observed(study: Study, cell: str) -> bytes | None:
    result = study.stored(Loops(cell)) if cell in study.mapped_cells else None
    if not result:
        return None
    comment = comment_line(
        study, f"Observed loops of {cell}, with the anchors and strength of their files", _mark(result)
    )
    middles = {
        side: (result.loops[f"start{n}"] + result.loops[f"end{n}"]) // 2 for n, side in ((1, "left"), (2, "right"))
    }
    loops = with_genes(result.loops.assign(**middles), study.genes_to_name(), study.assembly)
    return commented_loops(loops, "bedpe", row_name(study, cell), comment)


def _predicted(study: Study, cell: str) -> bytes | None:
    try:
        task = default_prediction(study, cell)
        result = study.stored(task)
    except InputError:  # the study allows no prediction for this cell line
        return None
    candidates = study.results.basis(result, Candidates(cell)) if result else None
    landscape = study.results.basis(result, task.landscape) if result else None
    if not (result and candidates and landscape):
        return None
    confidence = task.confidence(landscape.sites)
    rule = CallRule.asked(confidence)
    called = rule.calls(result.scores)
    pairs = with_genes(candidates.pairs[called], study.genes_to_name(), study.assembly)
    loops = as_loops(pairs, result.scores["score"][called])
    if confidence:
        name = (
            row_name(study, cell) + "_" + pd.Series(confidence.tier_of(loops["strength"].to_numpy()), loops.index, str)
        )
        facts = [model_words(task.model), f"calls {rule}", NO_PROMISE, confidence.what_tests_found()]
    else:
        name, facts = row_name(study, cell), [f"genome-wide model of {cell}", f"precision {rule.precision}"]
    comment = comment_line(study, f"Predicted loops of {cell}", *(fact.rstrip(".") for fact in facts), _mark(result))
    return commented_loops(loops, "bedpe", name, comment)


def _sites(study: Study, cell: str) -> bytes | None:
    result = study.stored(Sites(cell)) if has_sites(study, cell) else None
    if not result:
        return None
    sites = result.sites
    names = np.where(sites["blacklisted"], "blacklisted", "site")
    rows = sites[["chrom", "position"]].assign(end=sites["position"] + 1, name=names, height=sites["strength"])
    comment = comment_line(study, f"Anchor sites of {cell_title(study, cell)}, with their height", _mark(result))
    return comment + str(rows.to_csv(sep="\t", header=False, index=False, lineterminator="\n")).encode()


_RESULTS = {
    "observed-loops.bedpe": ("observed loops", _observed),
    "predicted-loops.bedpe": ("predicted loops", _predicted),
    "sites.bed": ("sites", _sites),
}


def _tracks(study: Study, cell: str, folder: Path) -> Iterator[Resource]:
    """The study's own files, where they lie."""
    for track in study.tracks(cell):
        files = study.track(cell, track).files
        for number, file in enumerate(files, 1):
            path = study.locate(file.source)
            if path.is_file() and igv_opens(path.name):
                relative = os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
                yield Resource(relative, f"{cell} {track}" + (f" {number}" if len(files) > 1 else ""))
            else:
                log.warning(f"The IGV session leaves out {file.source}: it is absent, or IGV does not know its ending.")


def browser_files(study: Study, stems: dict[str, str], folder: Path) -> dict[str, bytes]:
    """By name, the files that are to lie in `folder`. `stems` starts the names of each cell line's files."""
    files: dict[str, bytes] = {}
    resources: list[Resource] = []
    for cell, stem in stems.items():
        for ending, (words, make) in _RESULTS.items():
            content = make(study, cell)
            if content:
                files[f"{stem}-{ending}"] = content
                resources.append(Resource(f"{stem}-{ending}", f"{cell} {words}"))
        resources += _tracks(study, cell, folder)
    if study.spec.simulated:
        resources = [Resource(path, f"{name} ({SIMULATED})") for path, name in resources]
    genome = NAMED.get(study.spec.assembly.lower(), _SIZES_FILE)
    if genome == _SIZES_FILE:
        files[genome] = "".join(f"{chrom}\t{size}\n" for chrom, size in study.assembly.sizes.items()).encode()
    return files | {"igv-session.xml": igv_session(genome, resources)}
