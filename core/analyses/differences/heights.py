"""One measure of two samples' sites on one scale: at equal depth, with what a peak list cannot show, and its noise.

The files of both samples come as (files, sites) arrays, in which 0 means that a file has no peak at a site, and NaN
that it says nothing of the site's chromosome.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...genome.arrays import Array

LEAST_FOLD = 2  # without replicates, a site differs from this ratio up
FALSE_DISCOVERIES = 0.05  # with replicates, the share of chance among the sites that differ
_REACH_QUANTILE = 0.05  # lists are cut by significance, so their very lowest peaks understate what they miss
_LEAST_SHARED = 20  # fewer sites in all files cannot tell their depths
_STEADY_SHARE, _DEPTH_ROUNDS = 0.5, 20  # depth is fitted again and again to the sites that agree best
_NOISE_GROUPS, _SITES_A_GROUP = 20, 50  # of sites of like height, which share an estimate of the noise
_GROUP_FREEDOM = 20  # the degrees of freedom that this estimate counts for, beside a site's own
_LEAST_SPREAD = 0.02  # of log heights; copies of one file are not free of noise
_FLAT = 1e-9  # a spread of log heights that is only rounding


def _standard(logs: Array, fitted_on: Sequence[Array]) -> Array:
    """Shifts and stretches each file's log heights so that its `fitted_on` get the files' mean centre and spread."""
    centres, spreads = (np.array([measure(values) for values in fitted_on]) for measure in (np.mean, np.std))
    stretch = np.ones(len(logs))
    if spreads.min() > _FLAT:
        stretch = np.exp(np.log(spreads).mean()) / spreads
    return np.asarray((logs - centres[:, None]) * stretch[:, None] + centres.mean())


def at_equal_depth(logs: Array) -> Array:
    """Log heights, NaN without a peak, on which the files agree at most of the sites that all of them have.

    The stretch evens out ChIP efficiency and the peak caller's unit. Sites that really changed do not take part.
    """
    shared = np.flatnonzero(~np.isnan(logs).any(axis=0))
    if len(shared) < _LEAST_SHARED:
        return _standard(logs, [row[~np.isnan(row)] if not np.isnan(row).all() else np.zeros(1) for row in logs])
    of_shared = logs[:, shared]
    even = of_shared - np.median(of_shared - of_shared.mean(axis=0), axis=1, keepdims=True)
    for _ in range(_DEPTH_ROUNDS):
        disagreement = even.var(axis=0)
        steady = list(of_shared[:, disagreement <= np.quantile(disagreement, _STEADY_SHARE) + _FLAT])
        even = _standard(of_shared, steady)
    return _standard(logs, steady)


def _mean_of_peaks(logs: Array) -> Array:
    """Over the files that have a peak at each site; NaN where none has."""
    counts = (~np.isnan(logs)).sum(axis=0)
    return np.asarray(np.nansum(logs, axis=0) / np.where(counts > 0, counts, np.nan))


def _filled(logs: Array, other: Array, unknown: Array) -> Array:
    """A missing peak is no higher than its list's reach. It gets the height within that which shows least change."""
    own = _mean_of_peaks(logs)
    expected = np.where(np.isnan(own), _mean_of_peaks(other), own)
    reach = [np.inf if np.isnan(row).all() else np.nanquantile(row, _REACH_QUANTILE) for row in logs]
    return np.where(np.isnan(logs), np.minimum(expected, np.where(unknown, np.inf, np.array(reach)[:, None])), logs)


def _beyond_noise(samples: Sequence[Array], seen: Array) -> Array:
    """A moderated t-test of each site, with the variance between replicates drawn towards that of like sites."""
    from scipy.stats import false_discovery_control, t

    means = [logs.mean(axis=0) for logs in samples]
    freedom = [np.where(has, len(logs) - 1, 0) for logs, has in zip(samples, seen, strict=True)]
    variances = [logs.var(axis=0, ddof=1) if len(logs) > 1 else np.zeros(logs.shape[1]) for logs in samples]
    telling = np.concatenate(freedom) > 0
    if not telling.any():
        return np.zeros(seen.shape[1], dtype=bool)
    height, variance = np.concatenate(means)[telling], np.concatenate(variances)[telling]
    groups = np.array_split(np.argsort(height), np.clip(len(height) // _SITES_A_GROUP, 1, _NOISE_GROUPS))
    trend = [height[group].mean() for group in groups], [variance[group].mean() for group in groups]
    usual = np.mean([np.interp(mean, *trend) for mean in means], axis=0)
    all_freedom = _GROUP_FREEDOM + sum(freedom)
    pooled = (_GROUP_FREEDOM * usual + np.sum(np.multiply(freedom, variances), axis=0)) / all_freedom
    error = np.sqrt(np.maximum(pooled, _LEAST_SPREAD**2) * sum(1 / len(logs) for logs in samples))
    chance = 2 * t.sf(np.abs(means[1] - means[0]) / error, all_freedom)
    return np.asarray(false_discovery_control(chance) <= FALSE_DISCOVERIES)


def _ranks_among(values: Array, reference: Array) -> Array:
    """From 0 to 1. The reference's own values get their ranks, and others lie between."""
    levels, counts = np.unique(reference, return_counts=True)
    ranks = (np.cumsum(counts) - (counts - 1) / 2) / max(len(reference), 1)
    return np.asarray(np.interp(values, np.r_[0, levels], np.r_[0, ranks]))


@dataclass(frozen=True)
class Heights:
    """Arrays with a row for each sample are (2, sites)."""

    levels: Array  # at equal depth; 0 where neither sample has a peak
    seen: Array  # whether the sample has a peak there
    differs: Array  # for each site, whether the samples differ by more than noise
    measured: bool  # False where a file gives all its peaks one height, so that no site can be said to differ

    @classmethod
    def of(cls, first: Array, second: Array) -> Self:
        """From the heights in each sample's files, which are its replicates."""
        raw = np.vstack([first, second]).astype(np.float64)
        anywhere = (raw > 0).any(axis=0)
        levels, differs = np.zeros((2, raw.shape[1])), np.zeros(raw.shape[1], dtype=bool)
        seen = np.array([(files > 0).any(axis=0) for files in (first, second)])
        measured = all(len(np.unique(row[row > 0])) > 1 for row in raw)
        if anywhere.any():
            logs = at_equal_depth(np.log(np.where(raw > 0, raw, np.nan)[:, anywhere]))
            one, other = logs[: len(first)], logs[len(first) :]
            unknown = np.isnan(raw[:, anywhere])
            samples = _filled(one, other, unknown[: len(first)]), _filled(other, one, unknown[len(first) :])
            means = np.array([files.mean(axis=0) for files in samples])
            levels[:, anywhere] = np.exp(means)
            if measured and len(raw) > len(samples):
                differs[anywhere] = _beyond_noise(samples, seen[:, anywhere])
            elif measured:
                differs[anywhere] = np.abs(means[1] - means[0]) >= np.log(LEAST_FOLD)
        return cls(levels, seen, differs, measured)

    @property
    def firm_levels(self) -> Array:
        """The levels without noise: where the samples do not differ, both have their mean."""
        return np.where(self.differs, self.levels, np.sqrt(self.levels.prod(axis=0)))

    @property
    def _longer_lists(self) -> list[Array]:
        counts = self.seen.sum(axis=1)
        return [self.levels[sample, self.seen[sample]] for sample in np.flatnonzero(counts == counts.max())]

    def ranks(self, levels: Array) -> Array:
        """Among the peaks of the longer list, whichever sample the levels are from. One height thus has one rank."""
        return np.asarray(np.mean([_ranks_among(levels, reference) for reference in self._longer_lists], axis=0))

    def weights(self, levels: Array) -> Array:
        """Over the mean peak of the longer list."""
        return np.asarray(levels / np.concatenate(self._longer_lists).mean())


def scaled(levels: Array, factor: float) -> Array:
    """The second sample has `factor` times the first's amount overall.

    The one with less is lowered, since no rank lies above the strongest site that a model has learnt from.
    """
    return np.asarray(levels * np.array([[min(1, 1 / factor)], [min(1, factor)]]))
