"""The diversity profile of a source: its entropy at each order, and its number of labels."""

import math

from estimators.estimate import Estimate, Interval
from estimators.learning import intervals
from estimators.learning.entropies import (
    is_shannon,
    least_entropy,
    least_min_entropy,
    most_min_entropy,
    renyi,
)
from estimators.learning.fit import chao1
from estimators.learning.histogram import Histogram
from estimators.learning.intervals import deviations_at, estimate
from estimators.learning.ladder import Ladder
from estimators.learning.model import Model


class Profile(Ladder):
    """The source's entropies in nats. Values come from ``histogram``, intervals from the model."""

    def __init__(self, model: Model, histogram: Histogram) -> None:
        super().__init__(self._fitted)
        self._model, self._histogram = model, histogram
        self._ceiling = math.log(model.k or math.inf)

    def entropy(self, order: float) -> Estimate:
        """Rényi's entropy of an order from 0 to infinity."""
        found = super().entropy(1 if is_shannon(order) else order)
        if order > 0:
            return found
        # Only an alphabet bounds the number of labels from above.
        return Estimate(
            "", found.value, lambda x: (found.interval(x)[0], self._ceiling), found.notes
        )

    def _fitted(self, order: float) -> Estimate:
        fitted = estimate(self._model, self._histogram, "", renyi(order), (0, self._ceiling))
        if order > 0:
            return fitted
        # The number of labels is at least Chao's bound. The fitted low end would be the prior's.
        chao = support(self._model).mapped("", math.log)

        def interval(level: float) -> Interval:
            return chao.interval(level)[0], fitted.interval(level)[1]

        return Estimate("", max(fitted.value, chao.value), interval, fitted.notes)

    def _held(self, order: float, ends: Interval, level: float) -> Interval:
        """A rung's ends, held also to the bounds that need no model."""
        sample, (low, high) = self._model.sample, ends
        if order < 1:
            if order > 0 and (self._model.k or 0) > sample.distinct:
                # Low orders count the rarest labels, and some of the alphabet may never occur.
                low = min(low, intervals.ends(Model(sample), renyi(order), level)[0])
            return super()._held(order, (low, high), level)

        # The exact bounds on the min-entropy are for independent draws with nothing amiss.
        least, is_exact = least_min_entropy(sample, level), not self._model.notes
        if order == 1 and not self._model.clumping:
            low = max(low, least_entropy(sample, level))
        if order > 2:
            most = most_min_entropy(sample, level)
            high = most if order == math.inf and is_exact else max(high, most)
        if order > 1:
            # An entropy of order q is from 1 to q / (q - 1) times the min-entropy.
            low = min(low, least / (1 - 1 / order))
        low, high = super()._held(order, (low, high), level)
        return max(low, least) if is_exact else low, high


def support(model: Model, *, bias_corrected: bool = False) -> Estimate:
    """Chao's lower bound on the number of labels, which only an alphabet bounds from above."""
    sample = model.sample
    bound, most = chao1(sample, bias_corrected=bias_corrected), model.k or math.inf
    once, twice = sample.fingerprint.get(1, 0), sample.fingerprint.get(2, 0)

    def interval(level: float) -> Interval:
        # Chao's log-normal interval for the unseen labels, from its lower side only.
        unseen = bound - sample.distinct
        relative = 1 / unseen + 4 / once + 1 / max(1, twice) if unseen else 0
        spread = deviations_at(level) * math.sqrt(math.log1p(relative))
        return sample.distinct + math.floor(unseen / math.exp(spread)), most

    return Estimate("labels in all, at least", float(min(bound, most)), interval, model.notes)
