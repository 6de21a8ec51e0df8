"""Distributions that the tests and the benchmarks draw from."""

import numpy as np


def normalised(weights):
    return np.asarray(weights, dtype=float) / np.sum(weights)


def uniform(k):
    return np.full(k, 1 / k)


def zipf(k, exponent=1.0):
    return normalised(np.arange(1, k + 1) ** -float(exponent))


def exercise_1_5(k):
    """Half the mass on one cell, and the rest spread evenly."""
    return np.array([0.5, *np.full(k - 1, 0.5 / (k - 1))])
