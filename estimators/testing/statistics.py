"""The statistics of the calibrated identity tests."""

from collections.abc import Callable

import numpy as np
from scipy import special

from estimators.arrays import Floats, Ints
from estimators.testing.simulation import Batch, summed

Statistic = Callable[[Batch], Floats]


def bands(p: Floats) -> Ints:
    """Descending probabilities in groups, each spanning a factor of 4."""
    return np.unique(np.floor((np.log2(p[0]) - np.log2(p)) / 2 + 1e-9), return_inverse=True)[1]


def squared_error(counts: Floats, p: Floats, n: int) -> Floats:
    """X(X-1) - 2(n-1)pX + n(n-1)p^2, whose mean is n(n-1)(p-q)^2, in a form that keeps digits."""
    return (counts - n * p) ** 2 - counts + p * (2 * counts - n * p)


def two_thirds(p: Floats, n: int) -> Statistic:
    weights = p ** (-2 / 3)
    return summed(lambda counts, i: weights[i] * squared_error(counts, p[i], n), len(p))


def band_g(p: Floats, n: int) -> Statistic:
    """The G statistic of the bands' totals. It sees mass that has moved into the tail."""
    groups = bands(p)
    expected = n * np.bincount(groups, p)

    def statistic(batch: Batch) -> Floats:
        if len(expected) == 1:
            return np.zeros(len(batch.counts))
        return np.asarray(2 * special.kl_div(batch.totals(groups), expected).sum(axis=-1))

    return statistic


def pearson(p: Floats, n: int) -> Statistic:
    return summed(lambda counts, i: (counts - n * p[i]) ** 2 / (n * p[i]), len(p))


CALIBRATED: dict[str, dict[str, Callable[[Floats, int], Statistic]]] = {
    "auto": {"2/3 statistic": two_thirds, "G of the bands": band_g},
    "pearson": {"chi-squared": pearson},
}
