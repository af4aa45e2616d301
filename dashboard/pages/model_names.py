"""Genome-wide models by name, so that an address can say whose scores it shows."""

import math
from functools import lru_cache
from typing import Any

import pandas as pd

from ...core.analyses.prediction.carried import carried_models
from ...core.analyses.prediction.fallback import ShippedModel
from ...core.analyses.prediction.tasks import LoopModel
from ...core.study.study import Study
from ..wording import listed

OWN_MODEL = "genome"
_THRESHOLD_STEPS = 10**6  # in an address; rounded down, so that the lowest call stays one

carried = lru_cache(1)(carried_models)  # each pan asks for them several times


def model_words(model: LoopModel) -> str:
    """As in a sentence, after "the"."""
    if isinstance(model, ShippedModel):
        return f"shipped model for {' + '.join(model.tracks)}"
    if not model.for_others:
        return "genome-wide model"
    return f"genome-wide model of {listed(list(model.cells))} on {' + '.join(model.tracks)}"


def call_parameters(study: Study, model: LoopModel, calls: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """By chromosome, the browser's parameters that show this model's scores and draw just these calls.

    Each fold reaches a precision at a score of its own, so no one threshold serves all chromosomes.
    """
    name = next((name for name, known in carried(study).items() if known == model), OWN_MODEL)
    lowest = calls.groupby("chrom", observed=True)["score"].min()
    return {
        str(chrom): {"scores": name, "threshold": math.floor(score * _THRESHOLD_STEPS) / _THRESHOLD_STEPS}
        for chrom, score in lowest.items()
    }
