"""The statistics of the calibrated tests of one sample."""

import math
from functools import cached_property

import numpy as np
from scipy import special

from estimators.arrays import Floats, Ints
from estimators.binomial import LEAST_PVALUE
from estimators.testing.evidence import Null, Sign, skewed_surprise
from estimators.testing.simulation import Batch, Sampler, summed

# A label that expects fewer draws is often not drawn, and the spread sees its absence as well.
DUE = 2.5
# Exact proportions lie sqrt((k - 1) / 2) deviations below the mean. So those of up to 19 labels,
# which come from round figures and balanced designs, never count as too even.
_TOO_EVEN = 3.01


def squared_error(counts: Floats, p: Floats, n: int) -> Floats:
    """X(X-1) - 2(n-1)pX + n(n-1)p^2, whose mean is n(n-1)(p-q)^2, in a form that keeps digits."""
    mean = (n - 1) * p
    return counts * (counts - 1 - mean) - mean * (counts - n * p)


class Identity(Null):
    """The null of n draws, in which ``sizes[c]`` labels have the probability ``p[c]``.

    p descends. The statistic is the sum of ``squared_error`` over p^(2/3).
    """

    name = "2/3 statistic"

    def __init__(self, p: Floats, sizes: Floats, n: int) -> None:
        super().__init__(sizes, np.full(len(p), float(n)), p, n)
        self._sampler = Sampler(p, n, sizes)
        self.work = self._sampler.work
        self._weights = p ** (-2 / 3)
        self.statistic = summed(self._term, sizes)

    def _term(self, counts: Floats, whose: Ints) -> Floats:
        return self._weights[whose] * squared_error(counts, self.chances[whose], self.n)

    def draw(self, samples: int, rng: np.random.Generator) -> Batch:
        return self._sampler.draw(samples, rng)

    def surprises(self, batch: Batch) -> dict[Sign, Floats]:
        deviation, skewness = self._moments
        z = self.statistic(batch) / deviation
        missing = self.missing(batch)
        poisson_tail = special.gammainc(np.maximum(missing, 1), self.expected_missing)
        return {
            Sign.SPREAD: skewed_surprise(z, skewness),
            Sign.LABEL: self.worst_label(batch)[0],
            Sign.BAND: self.worst_band(batch)[0],
            Sign.MISSING: -np.log(np.where(missing > 0, poisson_tail + LEAST_PVALUE, 1)),
            Sign.EVEN: np.where(z < -_TOO_EVEN, -special.log_ndtr(z), 0),
        }

    def missing(self, batch: Batch) -> Floats:
        """For each sample, how many labels have no draw though they expect DUE or more."""
        absent = (batch.counts == 0) & (self.means[batch.whose] >= DUE)
        return np.asarray((absent * batch.times).sum(axis=1), dtype=float)

    @cached_property
    def expected_missing(self) -> float:
        due = self.means >= DUE
        return float(self.sizes[due] @ np.exp(special.xlog1py(self.n, -self.chances[due])))

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """The statistic's exact standard deviation, and about its skewness. Its mean is 0."""
        p, sizes, pairs = self.chances, self.sizes, self.n * (self.n - 1.0)
        own, shared = np.cbrt(p) * (1 - p), np.cbrt(p) * p
        between = max(0, float((sizes @ shared) ** 2 - sizes @ shared**2))
        variance = 2 * pairs * (sizes @ own**2 + between)
        if variance <= 0:
            return math.inf, 0.0
        third = pairs * (8 * (self.n - 2) * (sizes @ own**3) + 4 * (sizes @ (1 - p) ** 3))
        return math.sqrt(variance), float(third / variance / math.sqrt(variance))


class Pearson(Identity):
    """The same null, judged by chi-squared alone."""

    name = "chi-squared"

    def _term(self, counts: Floats, whose: Ints) -> Floats:
        return (counts - self.means[whose]) ** 2 / self.means[whose]

    def scores(self, batch: Batch) -> Floats:
        # In standard deviations, so that what counts as a tie does not grow with the labels.
        k = self.sizes.sum()
        return np.asarray((self.statistic(batch) - k) / np.sqrt(k))


CALIBRATED: dict[str, type[Identity]] = {"auto": Identity, "pearson": Pearson}
