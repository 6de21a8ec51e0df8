"""What a given effort shows, and what effort a goal takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from estimators.arrays import Floats
from estimators.estimate import Estimate, Interval
from estimators.learning import diversity
from estimators.learning.entropies import effective_number
from estimators.learning.histogram import Histogram, chance_of_showing
from estimators.learning.intervals import Quantity, deviations_at, ends, estimate
from estimators.learning.ladder import Ladder
from estimators.learning.model import Model
from estimators.learning.rarefaction import rarefied

# The ends of an interval for a number of draws are found to this relative precision.
_PRECISION = 0.002
# An end is taken as endless this many times past the sample, and the sample's own estimate.
_BEYOND = 1e6
# A label that m draws show less often than this counts as any rarer one of the same mass would.
_RAREST_SHOWN = 0.01


@dataclass(frozen=True)
class Effort:
    """Values come from the sample up to its size, and past it from ``histogram``."""

    model: Model
    histogram: Histogram

    def distinct(self, m: int) -> Estimate:
        """The number of labels in m draws: a random subsample, or the sample continued."""
        sample, histogram = self.model.sample, self.histogram
        name, seen, more = f"distinct labels in {m:,} draws", sample.distinct, m - sample.n
        if more <= 0:
            mean, variance = rarefied(sample, m)
            limits: Interval = max(min(m, 1), seen + more), min(m, seen)
            return _realised(Estimate(name, mean, lambda _: (mean, mean)), variance, limits)
        quantity = Quantity(
            lambda h: seen + h.new_labels(more),
            lambda p: chance_of_showing(p, more),
            rarest=_RAREST_SHOWN / m,
            counts_labels=True,
        )
        shows = chance_of_showing(histogram.probabilities, more / histogram.clump)
        variance = float(histogram.unseen @ (shows * (1 - shows)))
        limits = seen, min(seen + more, self.model.k or math.inf)
        return _realised(estimate(self.model, histogram, name, quantity, limits), variance, limits)

    def deficit(self, m: int) -> Estimate:
        """The mass that m draws miss: on average below n, and from there the sample continued."""
        sample, name = self.model.sample, f"missing mass in {m:,} draws"

        def term(p: Floats) -> Floats:
            return p * (1 - chance_of_showing(p, max(0, m - sample.n)))

        if m < sample.n:
            quantity = Quantity(partial(diversity.fresh_deficit, m=m), term)
            return self._around(name, self._rarefied_deficit(m), quantity, (0, 1))

        def left(h: Histogram) -> Floats:
            shows = chance_of_showing(h.probabilities, (m - sample.n) / h.clump)
            return np.asarray((h.unseen * h.probabilities * (1 - shows)).sum(axis=-1))

        quantity = Quantity(left, term, rarest=_RAREST_SHOWN / m)
        return estimate(self.model, self.histogram, name, quantity, (0, 1))

    def hill_at_size(self, order: float, m: int) -> Estimate:
        """The Hill number of the expected fingerprint of m draws."""

        def entropy(order: float) -> Estimate:
            quantity = Quantity(
                lambda h: diversity.fresh_entropy(h, order, m),
                lambda p: diversity.fresh_terms(p, order, m),
                rarest=_RAREST_SHOWN / m,
                counts_labels=order == 0 and m > self.model.sample.n,
            )
            return self._around("", self._entropy(order, m), quantity, self._entropy_limits(m))

        name = f"Hill number of order {order:g} in {m:,} draws"
        return Ladder(entropy).entropy(order).mapped(name, effective_number)

    def hill_at_coverage(self, order: float, coverage: float) -> Estimate:
        """The Hill number at the size that reaches a coverage, linear between whole sizes."""
        m = int(min(diversity.MOST_DRAWS, self.draws_for_coverage(coverage).value))
        before, after = (self.deficit(size).value for size in (m - 1, m))

        # The posterior's draws are the same at each order, and their sizes take most of the time.
        sizes_of_draws = cache(lambda: diversity.size_with_deficit(self.model.draws, 1 - coverage))

        def sizes(h: Histogram) -> Floats:
            if h is self.model.draws:
                return sizes_of_draws()
            return diversity.size_with_deficit(h, 1 - coverage)

        def entropy(order: float) -> Estimate:
            value = math.exp(self._entropy(order, m))
            if m > 1 and before > 1 - coverage > after:
                surplus = (1 - coverage - after) / (before - after)
                value -= surplus * (value - math.exp(self._entropy(order, m - 1)))
            quantity = Quantity(
                lambda h: diversity.fresh_entropy(h, order, sizes(h)),
                lambda p: diversity.fresh_terms(p, order, m),
            )
            return self._around("", math.log(value), quantity, self._entropy_limits(math.inf))

        name = f"Hill number of order {order:g} at coverage {coverage:g}"
        return Ladder(entropy).entropy(order).mapped(name, effective_number)

    def draws_for_coverage(self, coverage: float) -> Estimate:
        """The least number of draws in all that have this coverage."""

        def covered(m: int) -> Estimate:
            return self.deficit(m).mapped("", lambda mass: 1 - mass)

        return self._draws_for(f"draws for coverage {coverage:g}", covered, coverage)

    def draws_for_labels(self, labels: int) -> Estimate:
        """The least number of draws in all that show so many labels."""
        # The mean number seen only tends to k. The last label comes when half of one is missing.
        goal = labels - 0.5 if labels == self.model.k else labels
        return self._draws_for(f"draws for {labels:,} labels", self.distinct, goal)

    def _draws_for(self, name: str, reached: Callable[[int], Estimate], goal: float) -> Estimate:
        """Where the estimate of a rising curve first reaches the goal, and where its ends do."""
        n, goal = self.model.sample.n, goal * (1 - 1e-12)
        value = _first(lambda m: reached(m).value >= goal, n, diversity.MOST_DRAWS, 0)

        def interval(level: float) -> Interval:
            most = min(diversity.MOST_DRAWS, _BEYOND * max(n, value if value < math.inf else 0))
            low = _first(lambda m: reached(m).interval(level)[1] >= goal, n, most, _PRECISION)
            high = _first(lambda m: reached(m).interval(level)[0] >= goal, n, most, _PRECISION)
            return float(math.ceil(min(low, most) * (1 - _PRECISION))), high

        return Estimate(name, value, interval, self.model.notes)

    def _rarefied_deficit(self, m: int) -> float:
        """The mass that m of the draws miss, by Chao and others, but no less than all miss."""
        sample, missing = self.model.sample, self.histogram.missing_mass
        deficit, last = (diversity.rarefied_deficit(sample, size) for size in (m, sample.n - 1))
        if self.model.is_clumped and missing > last:
            # Their formula is for independent draws. Every seen label is rarer than it takes it.
            deficit = 1 - (1 - deficit) * (1 - missing) / (1 - last)
        return max(deficit, missing)

    def _entropy(self, order: float, m: int) -> float:
        """The log of the Hill number in m draws. Past n it fades from the sample's to the fit's."""
        sample = self.model.sample
        if order == 0:
            return math.log(self.distinct(m).value)
        if m <= sample.n:
            return diversity.rarefied_entropy(sample, order, m)
        now, then = (diversity.fresh_entropy(self.histogram, order, x) for x in (sample.n, m))
        own = diversity.rarefied_entropy(sample, order, sample.n)
        # Each order fades at its own pace, which must not carry it past a lower one.
        most = self._entropy(1 if order > 1 else 0, m)
        return float(np.clip(then + (own - now) * sample.n / m, own, most))

    def _entropy_limits(self, m: float) -> Interval:
        return 0, math.log(min(m, self.model.k or math.inf))

    def _around(self, name: str, value: float, quantity: Quantity, limits: Interval) -> Estimate:
        """An estimate with this value, and with the quantity's interval shifted onto it."""

        def interval(level: float) -> Interval:
            shift = value - float(quantity.of(self.model.histogram))
            low, high = np.clip(np.add(ends(self.model, quantity, level), shift), *limits)
            return low, high

        return Estimate(name, value, interval, self.model.notes)


def _first(reaches: Callable[[int], bool], n: int, most: float, precision: float) -> float:
    """The least number of draws that ``reaches``, to a relative precision, sought from n.

    It is infinite if ``most`` draws do not.
    """
    low, high = 0, n
    while not reaches(high):
        if high >= most:
            return math.inf
        low, high = high, min(int(most), high * max(2, min(high // n, 10**6)))
    while high - low > max(1, max(precision, 1e-12) * high):
        middle = math.isqrt(low * high) if high > 4 * low > 0 else (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    return float(high)


def _realised(mean: Estimate, variance: float, limits: Interval) -> Estimate:
    """The estimate of a count, from that of its mean and its variance around that mean."""

    def interval(level: float) -> Interval:
        noise = deviations_at(level) * math.sqrt(variance)
        below, above = (math.hypot(end - mean.value, noise) for end in mean.interval(level))
        return max(limits[0], mean.value - below), min(limits[1], mean.value + above)

    return Estimate(mean.name, mean.value, interval, mean.notes)
