"""A methods paragraph from a study's actual settings."""

from collections.abc import Iterator
from importlib.metadata import version

from ...learning.algorithms.base import Settings
from ...learning.algorithms.registry import ALGORITHMS, DEFAULT_ALGORITHMS
from ...pairs.sample import STRATA, Sample
from ...pairs.sites import OWN_ANCHORS_TITLE, has_peak_sites
from ...study.inputs.annotations import BLACKLIST
from ...study.study import Study
from .estimators import settings_for
from .protocols import PAPER, STRICT
from .tables import possible_fits

_SPLITS = {
    STRICT: "Bins were merged into columns that are one bin wide at each anchor and double in width outward. Models "
    "were tested on up to five folds of whole chromosomes, and metrics are over the held-out pairs of all folds "
    "together. Bin importances come from one further fit on all 1,500 bins and the whole sample.",
    PAPER: "Models used all 1,500 bins and were tested on a random 20% of the pairs. Bin importances are those of "
    "the tested models.",
}


def _spelled(settings: Settings) -> str:
    return ", ".join(f"{key} {value}" for key, value in settings.items())


def _samples(study: Study) -> Iterator[str]:
    for cell in study.modelled_cells:
        sample = study.stored(Sample(cell))
        if sample:
            sites = "peak summits" if has_peak_sites(study, cell) else f"the loops' own anchors ({OWN_ANCHORS_TITLE})"
            yield (
                f"{cell}: {sample.report.kept:,} loops on {sample.pairs['chrom'].nunique()} chromosomes, sites from "
                f"{sites}, and the tracks {', '.join(study.tracks(cell))}."
            )


def _algorithms(study: Study, protocol: str) -> Iterator[str]:
    others = (
        fit for fit in possible_fits(study) if fit.protocol == protocol and fit.algorithm not in DEFAULT_ALGORITHMS
    )
    names = dict.fromkeys([*DEFAULT_ALGORITHMS, *(fit.algorithm for fit in others if study.stored(fit))])
    listed = (f"{ALGORITHMS[name].label} ({_spelled(settings_for(study, name))})" for name in names)
    yield f"The algorithms were: {'; '.join(listed)}."
    for name, algorithm in ALGORITHMS.items():
        for cell in algorithm.paper_settings:
            if protocol == PAPER and cell in study.cells:
                yield f"The {algorithm.label} of {cell} had {_spelled(settings_for(study, name, cell))}."


def _sentences(study: Study, protocol: str) -> Iterator[str]:
    settings = study.settings
    if study.spec.simulated:
        yield "All data are simulated."
    blacklist = ", outside the blacklist" if BLACKLIST.source(study.spec) else ""
    yield (
        f"Loops were analysed on {study.assembly.name} with LoopScope {version('loopscope')}, after Vanhaeren et "
        "al. (2020). Sites were thinned to the strongest within 2 kb, and each loop anchor was moved to the "
        f"strongest site within 2 kb. Candidates were site pairs {settings.min_span:,} to {settings.max_span:,} bp "
        f"apart{blacklist}, on the chromosomes where loops were called. Up to {settings.max_loops:,} loops a cell "
        f"line were compared with as many undetected pairs, matched in {STRATA} strata of distance "
        f"(seed {settings.seed})."
    )
    yield from _samples(study)
    yield (
        "For a pair of span L, each track was averaged in 1,500 bins from L before the left anchor to L after the "
        f"right one. {_SPLITS[protocol]} A bin was taken to be above noise if it exceeded 1.5 times the share and "
        "twice the importance of every bin in a fit of the same algorithm on shuffled labels."
    )
    yield from _algorithms(study, protocol)
    yield (
        "The SVM and the networks were given log1p-transformed, standardised columns. Precision, recall and F1 are "
        "those of the loop class. Intervals are 95% Student's t intervals from a jackknife over chromosomes, whose "
        "variance was doubled because folds share training data."
    )


def methods_text(study: Study, protocol: str) -> str:
    """It describes today's methods, not those of any `earlier` result."""
    return " ".join(_sentences(study, protocol))
