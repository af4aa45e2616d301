"""Paired differences between two results on the same pairs and folds."""

from dataclasses import dataclass

import numpy as np

from ..engine.result import Result
from .metrics import interval

_NEGLIGIBLE = 0.001  # the interval covers the choice of chromosomes, not the randomness of training


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float

    @property
    def beyond_noise(self) -> bool:
        """Whether the 95% interval over resampled chromosomes leaves out 0."""
        return self.low > 0 or self.high < 0

    @property
    def verdict(self) -> str:
        if np.isnan(self.low):
            return "not testable on one chromosome"
        if self.beyond_noise and abs(self.value) < _NEGLIGIBLE:
            return "too small to matter"
        return "beyond noise" if self.beyond_noise else "within noise"

    def __format__(self, form: str) -> str:
        value, low, high = (format(number, f"+{form or '.3f'}") for number in (self.value, self.low, self.high))
        return f"{value} (95% interval {low} to {high}), {self.verdict}"


def difference(result: Result, reference: Result, metric: str) -> Difference:
    """`result` minus `reference`, for accuracy or AUROC."""
    paired = (result["resamples"][metric] - reference["resamples"][metric]).to_numpy()
    return Difference(result["summary"][metric] - reference["summary"][metric], *interval(paired))
