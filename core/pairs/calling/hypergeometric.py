"""The upper tail of the hypergeometric law. SciPy's is in `scipy.stats`, which loads more slowly than calling runs."""

import numpy as np

from ...genome.arrays import Array

_NEGLIGIBLE = 1e-16  # of the sum so far


def _log_choose(total: Array, chosen: Array) -> Array:
    from scipy.special import betaln

    return np.asarray(-np.log1p(total) - betaln(total - chosen + 1, chosen + 1))


def _falling_tail(shared: Array, total: Array, first: Array, second: Array) -> Array:
    """From a count past the mean, where each term is smaller than the last."""
    possible = shared <= np.minimum(first, second)
    tail, rows = np.zeros(len(shared)), np.flatnonzero(possible)
    shared, total, first, second = (each[rows] for each in (shared, total, first, second))
    term = np.exp(_log_choose(first, shared) + _log_choose(total - first, second - shared) - _log_choose(total, second))
    while len(rows):
        tail[rows] += term
        term = term * (first - shared) * (second - shared) / ((shared + 1) * (total - first - second + shared + 1))
        going = term > _NEGLIGIBLE * tail[rows]
        rows, term, shared, total, first, second = (
            each[going] for each in (rows, term, shared + 1, total, first, second)
        )
    return tail


def chance_of_sharing(shared: Array, total: Array, first: Array, second: Array) -> Array:
    """The chance that random sets of `first` and of `second` items among `total` share at least `shared`."""
    shared, total, first, second = (np.asarray(each, dtype=float) for each in (shared, total, first, second))
    many = shared * total > first * second
    chance = np.empty(len(shared))
    chance[many] = _falling_tail(shared[many], total[many], first[many], second[many])
    # Sharing fewer means that more of the second set lie outside the first.
    outside = (second - shared + 1, total, total - first, second)
    chance[~many] = 1 - _falling_tail(*(each[~many] for each in outside))
    return np.asarray(chance.clip(0, 1))
