"""``unseen``: the probabilities without their labels, and what follows from them."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy import special

from estimators.arguments import a_sample, a_whole_number
from estimators.arrays import Floats
from estimators.learning import methods
from estimators.learning.bins import fingerprint_arrays, poisson
from estimators.learning.estimate import Estimate, Interval, ends, estimates_table
from estimators.learning.fit import chao1
from estimators.learning.histogram import Histogram, chance_of_showing
from estimators.learning.learned import describe
from estimators.samples.sample import Sample
from estimators.tables import Table, Tabular
from prover import InputError


@dataclass(frozen=True, repr=False)
class Spectrum(Tabular):
    """About ``multiplicities[i]`` labels, seen or not, have the probability ``probabilities[i]``.

    The value of an estimate comes from the method. Its interval always comes from the default
    method's posterior, and is stretched to hold the value.
    """

    sample: Sample
    method: str
    histogram: Histogram

    @property
    def probabilities(self) -> Floats:
        return self.histogram.probabilities

    @property
    def multiplicities(self) -> Floats:
        return self.histogram.multiplicities

    @property
    def caption(self) -> str:
        return f"{describe(self.sample)}; method {self.method}."

    def entropy(self, base: float = math.e) -> Estimate:
        """Shannon's entropy, in nats unless a ``base`` is given."""
        return self.renyi_entropy(1, base)

    def renyi_entropy(self, order: float, base: float = math.e) -> Estimate:
        """log(sum p^order) / (1 - order), for an order from 0 to infinity."""
        if not (isinstance(base, numbers.Real) and 1 < base < math.inf):
            raise InputError(f"the base must be above 1, not {base!r}")
        unit = {math.e: "nats", 2: "bits"}.get(base, f"base {base:g}")
        hill = self.hill_number(order)
        name = "entropy" if order == 1 else f"Renyi entropy of order {order:g}"
        return _mapped(f"{name} ({unit})", hill, lambda number: math.log(number, base))

    def hill_number(self, order: float) -> Estimate:
        """The effective number of labels: the exponential of the Rényi entropy."""
        if not (isinstance(order, numbers.Real) and order >= 0):
            raise InputError(f"the order must be 0 or more, not {order!r}")
        name = f"Hill number of order {order:g}"
        if order == 0:
            return _mapped(name, self.support(), float)
        entropy = self._estimate(
            name,
            lambda histogram: _renyi(histogram, order),
            special.entr if order == 1 else lambda p: p ** min(order, 10),
            (0, math.inf),
        )
        return _mapped(name, entropy, math.exp)

    def missing_mass(self) -> Estimate:
        """The total probability of the labels that were not seen."""
        return self._estimate("missing mass", lambda h: h.missing_mass, lambda p: p, (0, 1))

    def coverage(self) -> Estimate:
        """The total probability of the labels that were seen."""
        return _mapped("coverage", self.missing_mass(), lambda mass: 1 - mass)

    def distinct(self, m: float) -> Estimate:
        """The expected number of distinct labels in m draws in all (Corollary 1.11).

        Up to the sample's size, that is in a subsample. Past it, the sample is continued.
        """
        m, sample = a_whole_number(m, "the number of draws", least=0), self.sample
        if m <= sample.n:
            value = _rarefied(sample, m)
        else:
            new = self.histogram.unseen @ chance_of_showing(self.probabilities, m - sample.n)
            value = sample.distinct + float(new)
        found = self._estimate(
            "",
            lambda h: float(h.multiplicities @ chance_of_showing(h.probabilities, m)),
            lambda p: chance_of_showing(p, m),
            (min(m, 1), m),
            rarest=0.01 / max(m, 1),
            counts_labels=True,
        )
        return Estimate(f"distinct labels in {m:,} draws", value, found.interval)

    def support(self, *, bias_corrected: bool = False) -> Estimate:
        """Chao's lower bound on the number of labels. No sample bounds that number from above."""
        sample = self.sample
        bound = chao1(sample, bias_corrected=bias_corrected)
        once, twice = sample.fingerprint.get(1, 0), sample.fingerprint.get(2, 0)

        def interval(level: float) -> Interval:
            # Chao's log-normal interval for the unseen labels, from its lower side only.
            unseen = bound - sample.distinct
            relative = 1 / unseen + 4 / once + 1 / max(1, twice) if unseen else 0
            spread = NormalDist().inv_cdf((1 + level) / 2) * math.sqrt(math.log1p(relative))
            return sample.distinct + math.floor(unseen / math.exp(spread)), math.inf

        return Estimate("labels in all, at least", bound, interval)

    def sum(self, function: Callable[[float], float]) -> Estimate:
        """The sum of ``function(p)`` over all labels, seen or not."""
        term = np.vectorize(function, otypes=[float])
        return self._estimate(
            "the sum", lambda h: float(h.multiplicities @ term(h.probabilities)), term
        )

    def apply(self, function: Callable[[Floats, Floats], float]) -> Estimate:
        """``function(probabilities, multiplicities)``, for a quantity that is not a sum."""
        return self._estimate(
            "the function",
            lambda h: float(function(h.probabilities, h.multiplicities)),
            np.ones_like,
        )

    def expected_fingerprint(self, counts: Floats) -> Floats:
        """How many labels a sample of this size would show each number of times."""
        rates = self.probabilities * self.sample.n
        return poisson(counts[:, None], rates) @ self.multiplicities

    def table(self) -> Table:
        n = self.sample.n
        rows = [self.entropy(), self.missing_mass(), self.distinct(2 * n), self.support()]
        return estimates_table(rows, caption=self.caption)

    def _estimate(
        self,
        name: str,
        quantity: Callable[[Histogram], float],
        term: Callable[[Floats], Floats],
        limits: Interval = (-math.inf, math.inf),
        rarest: float = 1.0,
        counts_labels: bool = False,
    ) -> Estimate:
        def interval(level: float) -> Interval:
            found = ends(self.sample, quantity, term, level, rarest, counts_labels)
            low, high = np.clip(found, *limits)
            return low, high

        return Estimate(name, float(np.clip(quantity(self.histogram), *limits)), interval)

    def __repr__(self) -> str:
        return f"<Spectrum by {self.method}: {describe(self.sample)}>"


def unseen(sample: Sample, method: str = "auto") -> Spectrum:
    """Estimate the probabilities of all labels, seen or not, without saying which has which.

    >>> spectrum = unseen(Sample.from_fingerprint({1: 368, 2: 184, 3: 61, 4: 15, 5: 3, 6: 1}))
    >>> low, high = spectrum.entropy().interval()
    >>> low < math.log(1000) < high
    True
    """
    return Spectrum(sample, method, methods.run(method, a_sample(sample)).histogram)


def _mapped(name: str, estimate: Estimate, monotone: Callable[[float], float]) -> Estimate:
    def interval(level: float) -> Interval:
        low, high = sorted(map(monotone, estimate.interval(level)))
        return low, high

    return Estimate(name, monotone(estimate.value), interval)


def _renyi(histogram: Histogram, order: float) -> float:
    p, labels = histogram.probabilities, histogram.multiplicities
    if order == 1:
        return float(labels @ special.entr(p))
    downward = np.argsort(-p)
    least = -math.log(p[downward][np.argmax(np.cumsum(labels[downward]) >= 0.5)])
    if order == math.inf:
        return least
    entropy = float(special.logsumexp(order * np.log(p), b=labels) / (1 - order))
    # At a high order, a sliver of a label above the heaviest one would decide the sum.
    return max(entropy, least) if order > 1 else entropy


def _rarefied(sample: Sample, m: int) -> float:
    """Hurlbert's formula, which is unbiased."""
    counts, labels = fingerprint_arrays(sample)
    n = sample.n
    missable = counts <= n - m
    missed = np.zeros(len(counts))
    # C(n - c, m) / C(n, m). betaln keeps its precision at large n, where gammaln does not.
    few, many = np.minimum(counts[missable], m), np.maximum(counts[missable], m)
    if m:
        missed[missable] = np.exp(
            special.betaln(n - few + 1, few) - special.betaln(n - many - few + 1, few)
        )
    return float(labels @ (1 - missed)) if m else 0.0
