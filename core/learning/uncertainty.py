"""95% intervals of a statistic of held-out rows, and of the difference between two, by leaving chromosomes out.

Rows of one chromosome are not independent, so the variance is a jackknife over chromosomes. With few of them it is
itself uncertain, which Student's t allows for. The tests measure how often a true null is rejected.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..genome.arrays import Array

VERSION = 1  # raise it when the stored intervals change
_UPPER_QUANTILE = 0.975
_MAX_BLOCKS = 50  # an assembly of very many scaffolds has several in each block
_NEGLIGIBLE = 0.001  # a difference that another seed could make
# In cross-validation any two chromosomes meet twice, each training the model that tests the other. That makes the
# folds err together, and can double the variance that their spread shows.
_SHARED_TRAINING = 2

Statistic: TypeAlias = Callable[[Array, Array], float]  # of the truth and the predictions


def leave_out(chroms: pd.Series, truth: Array, predicted: Array, **statistics: Statistic) -> pd.DataFrame:
    """A row for each chromosome: its `chrom`, its number of `rows`, and each statistic over all the other rows."""
    codes, names = pd.factorize(chroms.astype(str), sort=True)
    block = codes % _MAX_BLOCKS
    table = pd.DataFrame({"chrom": names[:_MAX_BLOCKS], "rows": np.bincount(block)})
    others = [block != left_out for left_out in range(len(table))]
    for name, statistic in statistics.items():
        table[name] = [statistic(truth[kept], predicted[kept]) if kept.any() else np.nan for kept in others]
    return table


@dataclass(frozen=True)
class Estimate:
    """A statistic of all held-out rows, and its values without each chromosome, which has `rows` of them."""

    value: float
    left_out: Array
    rows: Array

    @classmethod
    def of(cls, value: float, left_out: pd.DataFrame, name: str) -> "Estimate":
        """From a table of `leave_out`."""
        return cls(value, left_out[name].to_numpy(), left_out["rows"].to_numpy())

    def interval(self, lowest: float = -np.inf, highest: float = np.inf) -> tuple[float, float]:
        """Around the value, within the statistic's possible range. NaN with a single chromosome."""
        from scipy.special import stdtrit

        if len(self.rows) < 2:
            return np.nan, np.nan
        error = np.sqrt(_SHARED_TRAINING * np.sum((self.left_out - self.value) ** 2))
        # Where one chromosome holds most rows, the many others do not count in full.
        effective_chromosomes = self.rows.sum() ** 2 / np.sum(self.rows.astype(float) ** 2)
        reach = stdtrit(min(len(self.rows) - 1, effective_chromosomes), _UPPER_QUANTILE) * error
        low, high = np.clip([self.value - reach, self.value + reach], lowest, highest)
        return float(low), float(high)


@dataclass(frozen=True)
class Difference:
    """One result minus another, with its 95% interval. Format it with the digits that are wanted."""

    value: float
    low: float = np.nan
    high: float = np.nan
    untestable: str = "not testable on so few chromosomes"  # the verdict without an interval

    @classmethod
    def paired(cls, estimate: Estimate, reference: Estimate) -> "Difference":
        """Of two estimates on the same rows. Shares and correlations differ by at most 2."""
        change = Estimate(estimate.value - reference.value, estimate.left_out - reference.left_out, estimate.rows)
        return cls(change.value, *change.interval(-2, 2))

    @property
    def beyond_noise(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0

    @property
    def verdict(self) -> str:
        """The finding, in a few words."""
        if np.isnan(self.low):
            return self.untestable
        if not self.beyond_noise:
            return "within noise"
        return "too small to matter" if abs(self.value) < _NEGLIGIBLE else "beyond noise"

    def __format__(self, form: str) -> str:
        value, low, high = (format(number, f"+z{form or '.3f'}") for number in (self.value, self.low, self.high))
        if np.isnan(self.low):
            return f"{value}, {self.verdict}"
        return f"{value} (95% interval {low} to {high}), {self.verdict}"
