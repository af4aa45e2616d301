"""From scores to a loop map."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...genome.arrays import Array
from .confidence import DEFAULT_CONFIDENCE, NO_PROMISE, Confidence, and_above
from .landscape import motif_strand

DEFAULT_PRECISION = 0.5
LOWEST_PRECISION, HIGHEST_PRECISION, PRECISION_STEP = 0.1, 0.95, 0.05  # what the dashboard offers


def is_called(scores: pd.DataFrame, precision: float) -> Array:
    """Whether each pair is a call when this precision is asked for."""
    return np.asarray(scores["precision"].to_numpy() >= np.float32(precision))


@dataclass(frozen=True)
class CallRule:
    """Which pairs are calls: from a precision up, or from a tier up. Only another sample's model has `confidence`."""

    confidence: Confidence | None
    precision: float | None
    tier: str

    @classmethod
    def asked(
        cls, confidence: Confidence | None, precision: float | None = None, tier: str | None = None
    ) -> "CallRule":
        """Where neither is asked for, a cell line's own model calls by precision, and any other by tier."""
        if precision is not None and not 0 < precision <= 1:
            raise InputError("The precision must lie above 0 and at most at 1.")
        if tier and precision is not None:
            raise InputError("Ask for either a precision or a confidence, not both.")
        if tier and not confidence:
            raise InputError("A cell line's own model has a measured precision, so ask for that, not for a confidence.")
        if precision is None and not confidence:
            precision = DEFAULT_PRECISION
        return cls(confidence, precision, tier or DEFAULT_CONFIDENCE)

    def calls(self, scores: pd.DataFrame) -> Array:
        """Whether each row of `score_genome` is a call."""
        if self.confidence and self.precision is None:
            return self.confidence.reaches(scores["score"].to_numpy(), self.tier)
        return is_called(scores, self.precision or DEFAULT_PRECISION)

    def __str__(self) -> str:
        """As it follows "calls"."""
        if self.precision is None:
            return f"of {and_above(self.tier)} confidence"
        if self.confidence:
            return f"from the score that gave a precision of {self.precision:g} where the model was trained"
        return f"at a precision of {self.precision:g}"


def per_chromosome(pairs: pd.DataFrame, calls: Array) -> pd.DataFrame:
    """The numbers of candidates and calls, and where they are known of observed loops."""
    counts = pd.DataFrame({"chrom": pairs["chrom"], "candidates": 1, "calls": calls})
    if "label" in pairs:
        counts = counts.assign(observed=pairs["label"], observed_and_called=pairs["label"] & calls)
    totals = counts.groupby("chrom", observed=True, sort=False).sum()
    if "label" in pairs:
        unknown = ~totals.index.isin(pairs["chrom"][pairs["assayed"]].unique())
        totals = totals.astype(object)
        totals.loc[unknown, ["observed", "observed_and_called"]] = "not called"
    return totals.reset_index()


def precision_and_recall(pairs: pd.DataFrame, calls: Array) -> tuple[float, float]:
    """Of the calls against the observed loops, on the chromosomes where those were called."""
    hits = np.sum(calls & pairs["label"].to_numpy())
    return hits / max(np.sum(calls & pairs["assayed"].to_numpy()), 1), hits / pairs["label"].sum()


def convergent_share(pairs: pd.DataFrame, landscape: pd.DataFrame) -> float:
    """Among the pairs with a motif at both sites."""
    left, right = motif_strand(landscape)[pairs[["left_site", "right_site"]].to_numpy()].T
    both = (left != 0) & (right != 0)
    return float(((left > 0) & (right < 0))[both].mean()) if both.any() else np.nan


def call_table(pairs: pd.DataFrame, scores: pd.DataFrame, rule: CallRule) -> pd.DataFrame:
    """What `predict` returns. `attrs` has the `summary` in words, and the `tiers` where there are any."""
    kept = pairs[[column for column in ("chrom", "left", "right", "label") if column in pairs]]
    table = kept.assign(score=scores["score"], called=rule.calls(scores))
    if "assayed" in pairs:
        table["assayed"] = pairs["assayed"]
    sentences = [f"{table['called'].sum():,} calls among {len(table):,} candidates, {rule}."]
    if rule.confidence:
        table["confidence"] = rule.confidence.tier_of(scores["score"].to_numpy())
        counts = table["confidence"][table["called"]].value_counts(sort=False)
        by_tier = ", ".join(f"{tier} {count:,}" for tier, count in counts.items() if count)
        if by_tier:
            sentences.append(f"By confidence: {by_tier}.")
        sentences += [NO_PROMISE, rule.confidence.what_tests_found(), rule.confidence.lack_of_motifs()]
        table.attrs["tiers"] = deepcopy(list(rule.confidence.tiers))
    table.attrs["summary"] = "\n".join(filter(None, sentences))
    return table
