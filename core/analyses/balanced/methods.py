"""A methods paragraph from a study's actual settings."""

from importlib.metadata import version

from ...learning.algorithms.registry import ALGORITHMS
from ...pairs.sample import STRATA, Sample
from ...pairs.sites import has_peak_sites
from ...study.study import Study
from .fits import settings_for

_SPLITS = {
    "strict": "Bins were merged into columns that are one bin wide at each anchor and double in width outward. Models "
    "were tested on five folds of whole chromosomes, and metrics are means over the folds. Bin importances come from "
    "one further fit on all 1,500 bins and the whole sample",
    "paper": "Models used all 1,500 bins and were tested on a random 20% of the pairs. Bin importances are those of "
    "the tested models",
}


def methods_text(study: Study, protocol: str) -> str:
    settings, lines = study.settings, []
    for cell in study.mapped_cells:
        if sample := study.stored(Sample(cell)):
            sites = (
                "peak summits" if has_peak_sites(study, cell) else "the loops' own anchors (re-pairing known anchors)"
            )
            tracks = ", ".join(study.tracks(cell))
            lines.append(f"{cell}: {sample['report']['kept']:,} loops, sites from {sites}, and the tracks {tracks}.")
    models = "; ".join(
        f"{algorithm.label} ({', '.join(f'{key} {value}' for key, value in settings_for(study, name).items())})"
        for name, algorithm in ALGORITHMS.items()
    )
    return " ".join(
        [
            *["All data are simulated."] * study.spec.simulated,
            f"Loops were analysed on {study.assembly.name} with LoopScope {version('loopscope')}, after Vanhaeren et "
            "al. (2020). Sites were thinned to the strongest within 2 kb, and each loop anchor was moved to the "
            f"strongest site within 2 kb. Candidates were site pairs {settings.min_span:,} to {settings.max_span:,} bp "
            f"apart{', outside the blacklist' if study.spec.blacklist else ''}. Up to {settings.max_loops:,} loops a "
            f"cell line were compared with as many undetected pairs, matched in {STRATA} strata of distance "
            f"(seed {settings.seed}).",
            *lines,
            "For a pair of span L, each track was averaged in 1,500 bins from L before the left anchor to L after "
            f"the right one. {_SPLITS[protocol]}; the null is an XGBoost fit on shuffled labels. The algorithms "
            f"were: {models}.",
            *["The MLP of K562 had hidden layers of 10 and 40 units unless the study set them."]
            * (protocol == "paper" and "K562" in study.cells),
            "The SVM and the networks were given log1p-transformed, standardised columns. Precision, recall and F1 are "
            "those of the loop class. Intervals are 95% bootstrap intervals over chromosomes.",
        ]
    )
