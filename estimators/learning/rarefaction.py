"""What a subsample of the draws shows."""

import numpy as np

from estimators.arrays import Floats
from estimators.learning.bins import coarse_arrays
from estimators.samples.sample import Sample

# A product of more factors than this is smooth enough to be taken as an integral.
_MOST_FACTORS = 200
# Gauss-Legendre quadrature, for that integral.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


def log_chance_of_missing(counts: Floats, n: int, m: float) -> Floats:
    """The log chance that m of n draws have none of a label's c: log C(n - c, m) / C(n, m).

    It is the sum of log(1 - a / (n - i)) for i below b, where a and b are the larger and the
    smaller of c and m. Differences of log-gamma functions would cancel.
    """
    few, many = np.minimum(counts, m), np.maximum(counts, m)
    logs = np.full(len(counts), -np.inf)
    short, long = ((counts <= n - m) & kind for kind in (few <= _MOST_FACTORS, few > _MOST_FACTORS))
    steps = np.arange(few[short].max(initial=0))
    factors = np.where(steps < few[short, None], many[short, None] / (n - steps), 0)
    points = few[long, None] * (_NODES + 1) / 2 - 0.5
    with np.errstate(divide="ignore"):
        logs[short] = np.log1p(-factors).sum(axis=1)
        logs[long] = np.log1p(-many[long, None] / (n - points)) @ _WEIGHTS * few[long] / 2
    return logs


def rarefied(sample: Sample, m: int) -> tuple[float, float]:
    """The mean number of labels in m of the draws (Hurlbert's formula), and about its variance.

    The variance is that of independent labels, less the part that the fixed total explains.
    """
    counts, labels = coarse_arrays(sample)
    logs = log_chance_of_missing(counts, sample.n, m)
    missed, shown, share = np.exp(logs), -np.expm1(logs), m / sample.n
    explained = 0.0
    if m < sample.n:
        explained = float(labels @ (counts * missed)) ** 2 * share / (sample.n - m)
    return float(labels @ shown), max(0.0, float(labels @ (missed * shown) - explained))
