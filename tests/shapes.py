"""Distributions that the tests and the benchmarks draw from."""

import numpy as np

from estimators import Sample


def normalised(weights):
    return np.asarray(weights, dtype=float) / np.sum(weights)


def uniform(k):
    return np.full(k, 1 / k)


def zipf(k, exponent=1.0):
    return normalised(np.arange(1, k + 1) ** -float(exponent))


def exercise_1_5(k):
    """Half the mass on one cell, and the rest spread evenly."""
    return np.array([0.5, *np.full(k - 1, 0.5 / (k - 1))])


def two_tiers(k):
    """100 cells hold 99% of the mass."""
    return np.array([*np.full(100, 0.0099), *np.full(k - 100, 0.01 / (k - 100))])


def steps(heights, sizes):
    return normalised(np.repeat(heights, sizes))


def gamma(k, shape, seed=0):
    """One draw from a symmetric Dirichlet distribution."""
    return normalised(np.random.default_rng(seed).gamma(shape, size=k) + 1e-30)


def draw(p, n, rng):
    return Sample.from_counts(rng.multinomial(n, p))
