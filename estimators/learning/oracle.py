"""The benchmark of Definition 1.1: a learner that is told the probabilities, but not whose.

It gives a label the median probability of the labels that show its count, and an unseen label 0.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from estimators.arguments import a_sample, a_whole_number
from estimators.arrays import Floats
from estimators.binomial import divergence
from estimators.learning.learned import Learned
from estimators.samples.sample import Sample
from prover import InputError

# On the scale sqrt(count) a standard deviation is 1/2, so no count lies further from its mean.
_REACH = 5


def oracle(sample: Sample, p: ArrayLike) -> Learned:
    """What the benchmark learns from a sample of the distribution p, given in any order.

    >>> oracle(Sample.from_counts({"heads": 7, "tails": 3}), [0.5, 0.5]).probabilities
    {'heads': 0.5, 'tails': 0.5}
    """
    values, labels = _distinct(p)
    n = a_sample(sample).n
    by_count = {
        count: _median(values, special.softmax(_log_binomial(count, n, values) + np.log(labels)))
        for count in sample.fingerprint
    }
    return Learned(sample, "oracle", "l1", by_count, _missing_mass(values, labels, n))


def oracle_error(p: ArrayLike, n: int) -> float:
    """The benchmark's expected l1 error with n draws, the missing mass included.

    >>> oracle_error([0.5, 0.5], 10) * 2**10  # doctest: +NUMBER
    1.000000
    """
    values, labels = _distinct(p)
    n = a_whole_number(n, "n")
    roots, error = np.sqrt(n * values), _missing_mass(values, labels, n)
    lowest, highest = (
        np.maximum(1, np.maximum(roots - _REACH, 0) ** 2),
        np.minimum(n, (roots + _REACH) ** 2),
    )
    done = 0
    for low, high in zip(lowest.astype(int), highest.astype(int), strict=True):
        for count in range(max(low, done + 1), high + 1):
            near = slice(*np.searchsorted(roots, [count**0.5 - _REACH, count**0.5 + _REACH]))
            if near.stop - near.start > 1:
                expected = labels[near] * np.exp(_log_binomial(count, n, values[near]))
                error += float(expected @ abs(values[near] - _median(values[near], expected)))
        done = high
    return error


def _distinct(p: ArrayLike) -> tuple[Floats, Floats]:
    """The distinct positive probabilities, ascending, and how many labels have each."""
    given = np.asarray(p, dtype=float)
    if given.ndim != 1 or not np.all(given >= 0) or abs(given.sum() - 1) > 1e-6:
        raise InputError("p must be a list of probabilities that add to 1")
    values, labels = np.unique(np.minimum(given[given > 0], 1), return_counts=True)
    return values, labels.astype(float)


def _missing_mass(values: Floats, labels: Floats, n: int) -> float:
    return float(labels * values @ np.exp(special.xlog1py(n, -values)))


def _log_binomial(count: int, n: int, p: Floats) -> Floats:
    # From the chance at the likeliest p, since log-gamma functions of a huge n would cancel.
    return np.asarray(np.log(stats.binom.pmf(count, n, count / n)) - divergence(count, n, p))


def _median(values: Floats, weights: Floats) -> float:
    running = np.cumsum(weights)
    return float(values[np.argmax(running >= running[-1] / 2)])
