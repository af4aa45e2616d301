"""The words that pages share."""

from ..core.analyses.balanced.baselines import BASELINES
from ..core.features.subsets import ARCHITECTURAL
from ..core.learning.algorithms.registry import ALGORITHMS
from ..core.pairs.sites import OWN_ANCHORS_TITLE, has_peak_sites
from ..core.study.study import Study

SIMULATED = "SIMULATED DATA"
EARLIER, PARTLY_EARLIER = "from an earlier method", "partly from an earlier method"
REAL_EXAMPLE = "loopscope example encode DIR"
METRIC_LABELS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auroc": "AUROC",
    "auprc": "Average precision",
}
METRIC_WORDS = {"accuracy": "accuracy", "auroc": "AUROC"}  # inside a sentence
TOOLTIPS = {
    "Accuracy": "The share of pairs classed correctly. Guessing gives 0.5 on a balanced sample.",
    "Precision": "Of the pairs predicted to loop, the share that are observed loops.",
    "Recall": "Of the observed loops, the share that are predicted.",
    "F1": "The harmonic mean of precision and recall.",
    "AUROC": "The chance that a loop scores above an undetected pair. Guessing gives 0.5.",
    "Average precision": "Precision averaged over all levels of recall. Guessing gives the share of loops.",
    "95% interval": "Of the accuracy, from how much it changes as each chromosome is left out.",
    "Fit time": "The time to train and test it on all chromosomes, without binning.",
    "Pearson r": "The correlation of predicted and measured expression, on held-out chromosomes.",
    "RMSE": "The typical error, in log2 units.",
    "Error": "Predicted minus measured, in log2 units. Above 0, the gene is expressed less than its marks suggest.",
    "On/off AUROC": "The chance that an expressed gene scores above a silent one.",
    "Binding change": "Log2 of the variant's predicted binding over the reference's: −1 is half, 1 is double.",
    "Network change": "The binding network's change in log2 odds of CTCF or cohesin binding: −1 halves the odds.",
    "Predicted change": "The loop scores lost plus those gained, summed over the pairs of sites around the variant.",
    "Jaccard index": "Loops in both lists, over loops in either.",
    "Estimated true loops": "Capture-recapture: m × n / overlap. It is too low if both lists favour the same loops.",
}
GROUP_LABELS = {
    "architectural": "CTCF and cohesin",
    "tf": "Transcription factors",
    "histone": "Histone marks",
    "accessibility": "Accessibility",
    "polymerase": "Polymerase",
    "rna": "RNA",
    "other": "Other tracks",
}
PROTOCOL_LABELS = {"strict": "Held-out chromosomes", "paper": "Paper's random split"}
TESTED_ON = {"strict": "on held-out chromosomes", "paper": "on a random 20% of the pairs"}
NEGATIVE_LABELS = {
    "distance": "Pairs equally far apart",
    "strength": "Pairs equally far apart and strong",
    "rewired": "Re-paired true anchors",
}
# What the URL's parameters choose, where their names do not say it.
PARAMETER_NOUNS = {
    **dict.fromkeys(("cell", "other", "stack"), "cell line"),
    **dict.fromkeys(("subset", "subsets"), "subset"),
    **dict.fromkeys(("algorithm", "algorithms", "permuted"), "algorithm"),
    **dict.fromkeys(("tracks", "ticked"), "track"),
    "reference": "reference subset",
    "source": "model trained on",
    "negatives": "kind of undetected pair",
    "loops": "kind of loops",
    "protocol": "way of testing",
    "top": "number",
}
NO_LOOP_CALLS = "This page needs loop calls, as from ChIA-PET, HiChIP or Hi-C, and no cell line of this study has any."
NO_TRACKS = "This page needs tracks, such as CTCF or RAD21 peaks, to learn from, and no cell line with loops has any."
MODEL_LABELS = {name: algorithm.label for name, algorithm in ALGORITHMS.items()} | BASELINES


def cell_title(study: Study, cell: str) -> str:
    """A cell line's name, with the caveat that its results need if it has no sites from peaks."""
    return cell if has_peak_sites(study, cell) else f"{cell} ({OWN_ANCHORS_TITLE})"


def listed(items: list[str]) -> str:
    """As in a sentence: a, b and c."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(count: int, noun: str) -> str:
    """As in a sentence: 1 loop, 2 loops."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def length(bases: float) -> str:
    """In bp, kb or Mb."""
    if bases >= 999_500:
        return f"{bases / 1e6:.3g} Mb"
    return f"{bases / 1e3:.3g} kb" if bases >= 1000 else f"{bases:.0f} bp"


def group_label(study: Study, track: str) -> str:
    """A track's group in plain words."""
    return GROUP_LABELS[study.group(track)]


def subset_labels(study: Study) -> dict[str, str]:
    """Plain words for the standard subsets. `transcription` would be taken for the transcription factors."""
    sets = {tuple(ARCHITECTURAL.tracks_in(study, cell)) for cell in study.cells}
    tracks = sets.pop() if len(sets) == 1 else ()
    core = " + ".join(tracks) if 0 < len(tracks) <= 3 else GROUP_LABELS["architectural"]
    return {
        "all": "All tracks",
        "transcription": f"All but {core}",
        "architectural": core,
        "tf": GROUP_LABELS["tf"],
        "architectural-anchors": f"{core}, anchors only",
        "tf-anchors": "TFs, anchors only",
    }
