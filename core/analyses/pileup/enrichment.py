"""How far the centre of a pile-up stands out, with 95% intervals.

Everything here reads a table with a row for each loop: `stretch`, the piece of the genome that it starts in; `centre`,
the observed over expected at its own pixel; `corners`, the mean of that in the four corners of its window; and
`centre_by_anchors` and `corners_by_anchors`, the same two as their bins' richness in contacts predicts them.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

# Near loops share pixels and domains, so stretches of the genome, and not loops, count as independent.
STRETCH = 500_000
FEWEST_STRETCHES = 5  # for an interval
_UPPER_QUANTILE = 0.975

# Each statistic is a product of the columns' sums, raised to these powers.
_ENRICHMENT = {"centre": 1, "corners": -1}
_BY_ANCHORS = {"centre_by_anchors": 1, "corners_by_anchors": -1}
_BEYOND_ANCHORS = {"centre": 1, "corners": -1, "centre_by_anchors": -1, "corners_by_anchors": 1}


class Ratio(NamedTuple):
    """A ratio and its 95% interval. The bounds are NaN where the loops or their contacts are too few."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def __str__(self) -> str:
        interval = f"95% interval {self.low:.2f} to {self.high:.2f}" if self.low > 0 else "too few data for an interval"
        return f"{self.value:.2f} ({interval})"


class _Factor(NamedTuple):
    by_stretch: pd.Series
    power: int


def _factors(loops: pd.DataFrame, powers: dict[str, int]) -> list[_Factor]:
    sums = loops.groupby("stretch")[list(powers)].sum()
    return [_Factor(sums[column], power) for column, power in powers.items()]


def _product(factors: Iterable[_Factor]) -> Ratio:
    """The interval is a jackknife of the logarithm over stretches, with Student's t."""
    from scipy.special import stdtrit

    factors = list(factors)
    if any(factor.power < 0 and factor.by_stretch.sum() == 0 for factor in factors):
        return Ratio(np.nan)
    value = float(np.prod([factor.by_stretch.sum() ** factor.power for factor in factors]))
    stretches = min(len(factor.by_stretch) for factor in factors)
    if value == 0 or stretches < FEWEST_STRETCHES:
        return Ratio(value)
    shares = [factor.by_stretch / factor.by_stretch.sum() for factor in factors]
    if max(share.max() for share in shares) == 1:
        return Ratio(value)
    without_each = [factor.power * np.log1p(-share) for factor, share in zip(factors, shares, strict=True)]
    error = np.sqrt((pd.concat(without_each, axis=1).sum(axis=1) ** 2).sum())
    # Where a few stretches hold most contacts, the many others do not count in full.
    effective_stretches = min(1 / (share**2).sum() for share in shares)
    fold = float(np.exp(stdtrit(min(stretches - 1, effective_stretches), _UPPER_QUANTILE) * error))
    return Ratio(value, value / fold, value * fold)


def enrichment(loops: pd.DataFrame) -> Ratio:
    """The mean at the centre over the mean in the corners."""
    return _product(_factors(loops, _ENRICHMENT))


def by_anchors(loops: pd.DataFrame) -> Ratio:
    """The enrichment that there would be if each anchor spread its contacts like any other bin."""
    return _product(_factors(loops, _BY_ANCHORS))


def excess_over(loops: pd.DataFrame, others: pd.DataFrame) -> Ratio:
    """How many times as enriched the loops are as the others, once each set's `by_anchors` is divided out."""
    inverse = {column: -power for column, power in _BEYOND_ANCHORS.items()}
    return _product([*_factors(loops, _BEYOND_ANCHORS), *_factors(others, inverse)])
