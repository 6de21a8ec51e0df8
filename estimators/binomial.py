"""Binomial and Poisson divergences and tails, in forms that keep their digits at 1e15 draws."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from estimators.arrays import Floats

# Past this variance the incomplete beta function is slow, and a normal bound is nearly exact.
_NEARLY_NORMAL = 1e7
# A p-value of 0 is kept for draws that are impossible.
LEAST_PVALUE = 1e-300


def poisson_divergence(counts: ArrayLike, means: ArrayLike) -> Floats:
    """x log(x/m) - x + m, with an error in proportion to x - m and not to x."""
    means = np.maximum(means, 1e-290)
    excess = np.subtract(counts, means)
    # Far below its mean, a count would round away and leave the logarithm of 0.
    ratio = np.maximum(excess / means, np.nextafter(-1, 0))
    return np.asarray(np.maximum(0, special.xlog1py(counts, ratio) - excess))


def divergence(counts: ArrayLike, trials: ArrayLike, chances: ArrayLike) -> Floats:
    """The exponent of Chernoff's bound for a binomial count: trials * KL(counts/trials, chance)."""
    failures = np.subtract(trials, counts), np.multiply(trials, np.subtract(1, chances))
    return poisson_divergence(counts, np.multiply(trials, chances)) + poisson_divergence(*failures)


def binomial_pvalue(counts: ArrayLike, trials: ArrayLike, chances: ArrayLike) -> Floats:
    """The two-sided p-value of each count: twice its smaller tail, or if huge a bound on that."""
    x, n, p = np.broadcast_arrays(counts, trials, np.minimum(chances, 1.0))
    tail, huge = np.ones(x.shape), n * p * (1 - p) > _NEARLY_NORMAL
    above, below = ~huge & (x > n * p), ~huge & (x < n * p)
    tail[above] = special.betainc(x[above], n[above] - x[above] + 1, p[above])
    tail[below] = special.betaincc(x[below] + 1, n[below] - x[below], p[below])
    # Zubkov and Serov (2013): the normal tail of the signed root, one count nearer, is larger.
    excess = x[huge] - n[huge] * p[huge]
    nearer = x[huge] - np.clip(excess, -1, 1)
    tail[huge] = special.ndtr(-np.sqrt(2 * divergence(nearer, n[huge], p[huge])))
    return np.asarray(np.clip(2 * tail, LEAST_PVALUE, 1))


def upper_tail(least: float, trials: float, chance: float) -> float:
    """The chance that a binomial count is at least ``least``."""
    if not 0 < least <= trials:
        return 1.0 if least <= 0 else 0.0
    return float(special.betainc(least, trials - least + 1, chance))


def upper_bound(count: float, trials: float, tail: float) -> float:
    """Clopper and Pearson's bound: the chance that makes so low a count as rare as ``tail``."""
    if count >= trials:
        return 1.0
    share = (count + 1) / trials
    if trials * share * (1 - share) > _NEARLY_NORMAL:
        deviations = -special.ndtri(tail)
        return float(
            share + (deviations * math.sqrt(trials * share * (1 - share)) + deviations**2) / trials
        )
    return float(special.betainccinv(count + 1.0, float(trials - count), tail))


def log_chance_of_mean(successes: float, failures: float = math.inf) -> float:
    """A bound from below on the log chance that a binomial count equals its mean, ``successes``.

    With endless failures the count is Poisson. It follows from Robbins' form of Stirling's formula.
    """
    inverse_variance = 1 / successes + 1 / failures
    return math.log(inverse_variance / (2 * math.pi)) / 2 - inverse_variance / 12
