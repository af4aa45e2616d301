"""One model's scores for both samples on their shared sites."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...pairs.candidates import Candidates, all_pairs, is_among
from ...study.study import Study
from ..prediction.calls import LOWEST_PRECISION, CallRule
from ..prediction.features import by_chromosome
from ..prediction.model import Scorer
from ..prediction.tasks import Prediction
from .reasons import predicted_reasons
from .shared_sites import SITES, SharedSites, counterparts
from .status import PLACE, calls_in, falls

_FAINTEST = CallRule.asked(None, LOWEST_PRECISION)


def _scores(
    landscape: pd.DataFrame,
    pairs: pd.DataFrame,
    wanted: Array,
    tracks: Sequence[str],
    scorer_of: Callable[[str], Scorer],
) -> Array:
    """(2, pairs): the score and the precision of the wanted pairs. The others only compete with them, and get 0."""
    found = np.zeros((2, len(pairs)), dtype=np.float32)
    for chrom, rows, features in by_chromosome(landscape, pairs, tracks):
        chosen = np.flatnonzero(wanted[rows])
        if len(chosen):
            scorer = scorer_of(chrom)
            scores = scorer.score(features, chosen)
            found[:, rows[chosen]] = scores, scorer.precision(scores)
    return found


def _possible_loops(study: Study, prediction: Prediction, sites: pd.DataFrame, pairs: pd.DataFrame) -> Array:
    """Whether each pair of the shared sites is even the faintest call on a sample's own."""
    own = study.run(Candidates(prediction.cell)).pairs[_FAINTEST.calls(study.run(prediction).scores)]
    shared = counterparts(study.run(prediction.landscape).sites, sites, study.assembly)
    return is_among(pairs, shared[own["left_site"]], shared[own["right_site"]])


def scored_pairs(
    study: Study, predictions: Sequence[Prediction], shared: SharedSites, factors: Mapping[str, float]
) -> pd.DataFrame:
    """The pairs that either sample calls at the lowest precision: chrom, left, right and reason, and these.

    score_a, precision_a and seen_a, which is whether A has a peak at both anchors; the same for B; and `firm`: the
    score still falls, the same way, once every difference between sites that lies within noise is taken out.
    """
    model, settings = predictions[0].model, study.settings
    scorer_of = partial(model.scorer, study, study.run(model))
    pairs = all_pairs(shared.sites, study.assembly, settings.min_span, settings.max_span)
    possible = np.any([_possible_loops(study, each, shared.sites, pairs) for each in predictions], axis=0)
    ends = pairs[["left_site", "right_site"]].to_numpy()
    table = pairs[PLACE].copy()
    for sample, sites, seen in zip("ab", shared.landscapes(factors), shared.heights[SITES].seen, strict=True):
        scores, precisions = _scores(sites, pairs, possible, model.tracks, scorer_of)
        table[f"score_{sample}"], table[f"precision_{sample}"] = scores, precisions
        table[f"seen_{sample}"] = seen[ends].all(axis=1)
    loops = possible & (calls_in(table, "a", _FAINTEST) | calls_in(table, "b", _FAINTEST))
    score_a, score_b = table["score_a"].to_numpy(), table["score_b"].to_numpy()
    weaker, stronger = loops & falls(score_a, score_b), loops & falls(score_b, score_a)
    firm_a, firm_b = (
        _scores(sites, pairs, weaker | stronger, model.tracks, scorer_of)[0]
        for sites in shared.landscapes(factors, firm=True)
    )
    table["firm"] = (weaker & falls(firm_a, firm_b)) | (stronger & falls(firm_b, firm_a))
    reasons = predicted_reasons(shared, factors, ends[loops], (score_a >= score_b)[loops])
    return table[loops].assign(reason=reasons).reset_index(drop=True)
