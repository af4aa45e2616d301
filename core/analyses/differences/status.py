"""What became of each loop: kept, lost, gained or unclear.

A comparison is a table with chrom, left, right, status, reason and of_a, from a first sample A to a second B. One of
predicted loops also has score_a, score_b and change. `of_a` is whether A is the sample that has the loop, or has it
stronger; the reason tells of the other one.
"""

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...pairs.candidates import as_loops
from ...pairs.matching import has_match
from ..prediction.calls import CallRule
from .reasons import BEYOND_REACH, WITHIN_NOISE

STATUSES = KEPT, LOST, GAINED, UNCLEAR = "kept", "lost", "gained", "unclear"
LEAST_DROP = 2  # a loop is lost only if its score falls so many times, and not by just crossing the threshold
PLACE = ["chrom", "left", "right"]


def falls(before: Array, after: Array) -> Array:
    """Whether each score drops far enough for a loop to be lost."""
    return np.asarray(before >= LEAST_DROP * after)


def calls_in(pairs: pd.DataFrame, sample: str, rule: CallRule) -> Array:
    """Whether each scored pair reaches the threshold in sample `a` or `b`."""
    scores = pd.DataFrame({"score": pairs[f"score_{sample}"], "precision": pairs[f"precision_{sample}"]})
    return rule.calls(scores)


def predicted_status(pairs: pd.DataFrame, rule: CallRule) -> pd.DataFrame:
    """The comparison of the loops of either sample, from the table of `scored_pairs`."""
    pairs = pairs[calls_in(pairs, "a", rule) | calls_in(pairs, "b", rule)]
    score_a, score_b, seen_a, seen_b, firm, reason = (
        pairs[column].to_numpy() for column in ("score_a", "score_b", "seen_a", "seen_b", "firm", "reason")
    )
    called_a, called_b = calls_in(pairs, "a", rule), calls_in(pairs, "b", rule)
    loop_of_a, loop_of_b = called_a & seen_a, called_b & seen_b
    weaker = loop_of_a & ~called_b & falls(score_a, score_b)
    stronger = loop_of_b & ~called_a & falls(score_b, score_a)
    cases = [weaker & firm, stronger & firm, ~(seen_a & seen_b), weaker | stronger]
    loops = pairs[[*PLACE, "score_a", "score_b"]].assign(
        change=score_b - score_a,
        status=np.select(cases, [LOST, GAINED, UNCLEAR, UNCLEAR], KEPT),
        reason=np.select(cases, [reason, reason, BEYOND_REACH, WITHIN_NOISE], ""),
        of_a=np.where(loop_of_a & loop_of_b, score_a >= score_b, loop_of_a),
    )
    return loops[loop_of_a | loop_of_b].reset_index(drop=True)


def _once(loops: pd.DataFrame, shared: Array, of_first: Array, assembly: Assembly) -> Array:
    """The rows to keep: all but those of the second line that repeat a shared loop of the first.

    Not every shared loop has a row in both lines: one may have it only in a loop file, off its sites or filtered out.
    """
    repeated = shared & ~of_first
    repeated[repeated] = has_match(as_loops(loops[repeated]), as_loops(loops[shared & of_first]), assembly)
    return ~repeated


def observed_status(pairs: pd.DataFrame, first_cell: str, assembly: Assembly) -> pd.DataFrame:
    """The comparison of observed loops. Kept ones have a reason too, as the control of the others'."""
    shared, of_a = pairs["shared"].to_numpy(), (pairs["cell"] == first_cell).to_numpy()
    status = np.select([shared, of_a], [KEPT, LOST], GAINED)
    loops = pairs[PLACE].assign(status=status, reason=pairs["reason"].astype(str), of_a=of_a)
    return loops[_once(pairs, shared, of_a, assembly)].reset_index(drop=True)


def scored_in_format_1(pairs: pd.DataFrame, first_cell: str, assembly: Assembly) -> pd.DataFrame:
    """As `scored_pairs`, from a result of 0.1.0. That listed each line's own pairs, with the other's score there."""
    of_a, table = (pairs["cell"] == first_cell).to_numpy(), pairs[[*PLACE, "reason"]]
    for measure in ("score", "precision"):
        own, other = pairs[measure], pairs[f"other_{measure}"].fillna(0)
        table = table.assign(**{f"{measure}_a": own.where(of_a, other), f"{measure}_b": other.where(of_a, own)})
    kept = _once(pairs, np.ones(len(pairs), dtype=bool), of_a, assembly)
    return table.assign(seen_a=True, seen_b=True, firm=True)[kept]


def mirrored(loops: pd.DataFrame) -> pd.DataFrame:
    """The comparison from B to A."""
    loops = loops.assign(status=loops["status"].replace({LOST: GAINED, GAINED: LOST}), of_a=~loops["of_a"])
    if "change" not in loops:
        return loops
    return loops.assign(score_a=loops["score_b"], score_b=loops["score_a"], change=loops["score_a"] - loops["score_b"])
