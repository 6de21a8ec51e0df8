"""Diversity and coverage in a sample of a given size (Chao and others, 2014).

An entropy here is the logarithm of a Hill number: that of the expected fingerprint of m draws.
"""

from functools import lru_cache

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.learning.bins import coarse_arrays, poisson
from estimators.learning.histogram import Histogram, chance_of_showing
from estimators.learning.rarefaction import log_chance_of_missing
from estimators.samples.sample import Sample

# With this variance a count is as good as normal, and up to it this window holds its whole range.
_NORMAL_VARIANCE, _WINDOW = 400, 220
# Gauss-Hermite quadrature, for means over a normal count.
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(12)
_NEWTON_STEPS = 200
# Sizes past this stand for "never".
MOST_DRAWS = 1e100


def rarefied_entropy(sample: Sample, order: float, m: int) -> float:
    """The entropy for m of the sample's own draws, in which each count is hypergeometric."""
    counts, labels = coarse_arrays(sample)
    n, means = sample.n, counts * (m / sample.n)
    variances = means * (1 - counts / n) * ((n - m) / max(1, n - 1))
    wide, terms = variances > _NORMAL_VARIANCE, np.zeros(len(counts))
    points = means[wide, None] + np.sqrt(variances[wide, None]) * _NODES
    terms[wide] = _term(points / m, order) @ _WEIGHTS / _WEIGHTS.sum()

    own = counts[~wide, None]
    lowest = np.maximum(np.maximum(0, own - (n - m)), np.floor(means[~wide, None]) - _WINDOW)
    drawn = lowest + np.arange(2 * _WINDOW)
    # Each chance over the one before it. Past the end of the range that is 0.
    ratios = np.maximum(0, own - drawn) * np.maximum(0, m - drawn)
    ratios /= (drawn + 1) * np.maximum(1, n - m - own + drawn + 1)
    logs = np.cumsum(np.log(np.maximum(ratios, 1e-300)), axis=1)
    chances = special.softmax(np.pad(logs[:, :-1], ((0, 0), (1, 0))), axis=1)
    terms[~wide] = (chances * _term(np.minimum(1, drawn / m), order)).sum(axis=1)
    return float(_entropy(labels @ terms, order))


def rarefied_deficit(sample: Sample, m: int) -> float:
    """The mean mass that m draws miss, for m below n, estimated without bias."""
    counts, labels = coarse_arrays(sample)
    missed = np.exp(log_chance_of_missing(counts - 1, sample.n - 1, m))
    return float(labels * counts @ missed) / sample.n


def fresh_terms(p: Floats, order: float, m: Floats | float) -> Floats:
    """Each label's mean term of the entropy, among m fresh draws."""
    if order == 0:
        return chance_of_showing(p, m)
    (logs, table), m = _poisson_table(order), np.asarray(m, dtype=float)
    rates = np.log(p * m)
    # Below the table, a label is drawn once or never. Above it, its share is its probability.
    if order == 1:
        return np.asarray(
            p * (np.log(m) - np.maximum(rates, logs[0]) - np.interp(rates, logs, table))
        )
    ratio = np.interp(rates, logs, table) + (order - 1) * (np.maximum(rates, logs[0]) - np.log(m))
    return np.asarray(p * np.exp(ratio))


def fresh_entropy(histogram: Histogram, order: float, m: Floats | float) -> Floats:
    """The entropy for m fresh draws from each stacked histogram. Each may have its own m."""
    terms = fresh_terms(histogram.probabilities, order, np.asarray(m, dtype=float)[..., None])
    return _entropy(histogram.total(terms), order)


def fresh_deficit(histogram: Histogram, m: float) -> Floats:
    """The mean mass that m fresh draws miss."""
    p = histogram.probabilities
    return histogram.total(p * (1 - chance_of_showing(p, m)))


def size_with_deficit(histogram: Histogram, deficit: float) -> Floats:
    """The number of fresh draws that miss this much mass on average."""
    p = histogram.probabilities
    decay = -np.log1p(-np.minimum(p, 1 - 1e-9))
    m, masses = np.ones((*p.shape[:-1], 1)), p * histogram.multiplicities
    for _ in range(_NEWTON_STEPS):
        # The log of the deficit is convex in m, so Newton's steps never overshoot.
        left = masses * np.exp(-m * decay) + 1e-300
        total = left.sum(axis=-1, keepdims=True)
        step = np.log(total / deficit) * total / (left * decay).sum(axis=-1, keepdims=True)
        m += np.maximum(0, step)
        if np.all(step < 1e-5 * m):
            break
    return np.minimum(m[..., 0], MOST_DRAWS)


@lru_cache(maxsize=16)
def _poisson_table(order: float) -> tuple[Floats, Floats]:
    """Log rates, and the log of the mean of (X / rate)^order for Poisson X, which tends to 0.

    For order 1 it is instead the mean of (X / rate) log(X / rate).
    """
    logs = np.arange(-30, 30, 0.02)
    rates, counts = np.exp(logs)[:, None], np.arange(1.0, 3 * _WINDOW)
    small = rates[:, 0] < _NORMAL_VARIANCE
    ratios, chances = counts / rates[small], poisson(counts, rates[small])
    terms = special.xlogy(ratios, ratios) if order == 1 else ratios**order
    exact = (chances * terms).sum(axis=1)
    exact = exact if order == 1 else np.log(exact)
    # From there on it falls as 1 / rate.
    return logs, np.append(exact, exact[-1] * rates[small][-1] / rates[~small, 0])


def _term(shares: Floats, order: float) -> Floats:
    """Each label's term in the sum that an entropy of this order rests on, from its share."""
    return np.asarray(special.entr(shares) if order == 1 else (shares > 0) * shares**order)


def _entropy(total: Floats, order: float) -> Floats:
    """The entropy of this order, from the sum of its terms."""
    return np.asarray(total if order == 1 else np.log(np.maximum(total, 1e-300)) / (1 - order))
