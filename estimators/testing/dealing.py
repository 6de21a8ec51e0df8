"""The null of two samples: the pooled draws are dealt out again."""

import math

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.testing.evidence import Null, Sign, skewed_surprise
from estimators.testing.fingerprints import Dealer
from estimators.testing.shuffling import subsample
from estimators.testing.simulation import Batch


class Deal(Null):
    """One side gets n of the pooled draws, of which label i has ``totals[i]``.

    Labels with the same total form a class, and ``classes[i]`` is that of label i.
    """

    def __init__(self, totals: Ints, n: int) -> None:
        negated, self.classes, sizes = np.unique(-totals, return_inverse=True, return_counts=True)
        self._totals, self._pooled = -negated, int(totals.sum())
        self.share = n / self._pooled
        chances = np.full(len(sizes), self.share)
        super().__init__(sizes.astype(float), self._totals.astype(float), chances, n)
        self._repeated = np.repeat(np.arange(len(sizes)), np.where(self._totals > 1, sizes, 0))
        self._dealer = Dealer(self._totals, sizes, n)
        self.work = min(self._dealer.work, 1 + 2 * len(self._repeated))

    def observed(self, counts: Ints) -> Batch:
        """The batch in which label i has ``counts[i]`` draws on that side."""
        return Batch(counts[None].astype(float), self.classes)

    def draw(self, samples: int, rng: np.random.Generator) -> Batch:
        if self.work == self._dealer.work:
            return Batch.stacked([self._dealer.deal(rng) for _ in range(samples)])
        # Labels seen once count only through how many of them fall to this side.
        repeated = self._totals[self._repeated]
        dealt = subsample(np.append(repeated, self._pooled - repeated.sum()), self.n, rng, samples)
        counts, times = dealt.astype(float), np.ones(dealt.shape)
        counts[:, -1], times[:, -1] = 1, dealt[:, -1]
        return Batch(counts, np.append(self._repeated, len(self.sizes) - 1), times)

    def statistic(self, batch: Batch) -> Floats:
        """Each sample's unbiased statistic. At equal sizes: sum(((X - Y)^2 - X - Y) / (X + Y))."""
        x, totals, share = batch.counts, self.trials[batch.whose], self.share
        noise = x * (1 - share) ** 2 + (totals - x) * share**2
        terms = np.where(totals > 1, ((x - totals * share) ** 2 - noise) / totals, 0)
        return np.asarray((batch.times * terms).sum(axis=1) / (share * (1 - share)))

    def surprises(self, batch: Batch) -> dict[Sign, Floats]:
        lopsided = (1 - 2 * self.share) ** 2 / (self.share * (1 - self.share))
        return {
            Sign.SPREAD: spread_surprise(self.statistic(batch), self.trials, self.sizes, lopsided),
            Sign.LABEL: self.worst_label(batch)[0],
            Sign.BAND: self.worst_band(batch)[0],
        }

    def as_binomials(self, totals: Floats) -> tuple[Floats, Floats, Floats]:
        # A hypergeometric count varies as little as a binomial one of this many more trials.
        masses = self.bands.masses
        trials = np.round(masses * self._pooled) / (1 - masses)
        return totals / (1 - masses), trials, np.full(len(masses), self.share)


def spread_surprise(
    statistic: Floats, totals: Floats, sizes: Floats, kernel_cubed: Floats | float, samples: int = 2
) -> Floats:
    """About -log p for a sum, over the pairs of draws with one label, of a kernel over its total.

    The kernel is 1/share - 1 for a pair within one sample and -1 otherwise. ``kernel_cubed`` is
    its third moment. ``sizes[c]`` labels have ``totals[c]`` draws each.
    """
    freedom, pairs = samples - 1, sizes * (totals - 1) / totals
    variance = 2 * freedom * pairs.sum()
    if not variance:
        return np.zeros(statistic.shape)
    mean = -freedom * (pairs @ totals) / (sizes @ totals - 1)
    third = 8 * freedom * (pairs @ (1 - 2 / totals)) + 4 * kernel_cubed * (pairs @ (1 / totals))
    return skewed_surprise((statistic - mean) / math.sqrt(variance), third / variance**1.5)
