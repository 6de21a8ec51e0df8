"""What the tests of one sample and of two have in common: several statistics, and one score."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum
from functools import cached_property

import numpy as np
from scipy import special

from estimators.arrays import Floats, Ints
from estimators.binomial import binomial_pvalue, divergence
from estimators.testing.bands import Bands
from estimators.testing.simulation import Batch


class Sign(Enum):
    """The ways in which a sample can stand out."""

    SPREAD = "many small deviations"
    LABEL = "one label"
    BAND = "a band of labels"
    SAMPLE = "one of many samples"
    MISSING = "labels that were never drawn"
    EVEN = "too little deviation"


# About the share of the level that each gets. The spread has the most, since it alone sees the
# hardest alternatives; the others see theirs so well that a small share costs them few draws.
_SHARES = {
    Sign.SPREAD: 0.52,
    Sign.LABEL: 0.2,
    Sign.BAND: 0.2,
    Sign.SAMPLE: 0.28,
    Sign.MISSING: 0.05,
    Sign.EVEN: 0.03,
}
# Nested bands overlap, so Bonferroni's correction for them is about this many times too large.
_OVERLAP = 3


def weighed(surprises: Mapping[Sign, Floats]) -> dict[Sign, Floats]:
    """Each sign's surprise, after Bonferroni's correction by its share of the level."""
    return {sign: surprise + np.log(_SHARES[sign]) for sign, surprise in surprises.items()}


def combined(surprises: Mapping[Sign, Floats]) -> Floats:
    """One score for each sample: -log of the weighted harmonic mean of its p-values."""
    return np.asarray(special.logsumexp(list(weighed(surprises).values()), axis=0))


def skewed_surprise(deviations: Floats, skewness: Floats | float) -> Floats:
    """About -log P(Z >= deviations), for a standardised Z that is shaped like a gamma variable.

    This is Wilson and Hilferty's cube root. The skewness is taken as at most that of one squared
    normal variable, since more than that comes from rare jumps and says nothing of the bulk.
    """
    root = 2 / np.clip(skewness, 1e-3, math.sqrt(8))
    normal = 3 * root * (np.cbrt(1 + deviations / root) - 1) + 1 / (3 * root)
    return np.asarray(-special.log_ndtr(-normal))


class Null(ABC):
    """A hypothesis under which samples can be drawn and scored.

    The count of each of the ``sizes[c]`` labels of class c is about binomial, with ``trials[c]``
    trials of chance ``chances[c]``. The classes are in descending order of their means. The
    p-values here are rough: they only fix, before any simulation, how the statistics are weighed
    against each other, and the level does not rest on them.
    """

    work: float

    def __init__(self, sizes: Floats, trials: Floats, chances: Floats, n: int) -> None:
        self.sizes, self.trials, self.chances, self.n = sizes, trials, chances, n
        self.means = trials * chances

    @cached_property
    def bands(self) -> Bands:
        return Bands.of(self.sizes * self.means / self.n, self.n)

    @abstractmethod
    def draw(self, samples: int, rng: np.random.Generator) -> Batch:
        """Samples for which the hypothesis is true."""

    @abstractmethod
    def surprises(self, batch: Batch) -> dict[Sign, Floats]:
        """For each sign, about -log of each sample's p-value."""

    def scores(self, batch: Batch) -> Floats:
        return combined(self.surprises(batch))

    def simulate(self, samples: int, rng: np.random.Generator) -> Floats:
        """The scores of so many samples that are drawn under the null."""
        return self.scores(self.draw(samples, rng))

    def label_divergences(self, batch: Batch) -> Floats:
        """How far each entry is from its mean. It is 0 for those that a batch may leave out."""
        whose = batch.whose
        listed = (batch.times > 0) & ((batch.counts > 0) | (self.means[whose] >= 1))
        return np.where(
            listed, divergence(batch.counts, self.trials[whose], self.chances[whose]), 0
        )

    def worst_label(self, batch: Batch) -> tuple[Floats, Ints]:
        """The surprise of the entry that is furthest out, given how many labels there are."""
        divergences = self.label_divergences(batch)
        worst = np.argmax(divergences, axis=1)
        at = np.arange(len(worst)), worst
        whose = np.broadcast_to(batch.whose, batch.counts.shape)[at]
        surprise = binomial_surprise(batch.counts[at], self.trials[whose], self.chances[whose])
        surprise = np.where(divergences[at] > 0, surprise - np.log(self.sizes.sum()), 0)
        return np.maximum(0, surprise), worst

    def worst_band(self, batch: Batch) -> tuple[Floats, Ints]:
        """The surprise of the band that is furthest out, given its share, and which it is."""
        bands, rows = self.bands, len(batch.counts)
        if not len(bands.masses):
            return np.zeros(rows), np.zeros(rows, dtype=np.int64)
        counts, trials, chances = self.as_binomials(
            bands.totals(batch.whose, batch.counts * batch.times)
        )
        worst = np.argmax(divergence(counts, trials, chances) + np.log(bands.shares), axis=1)
        surprise = binomial_surprise(counts[np.arange(rows), worst], trials[worst], chances[worst])
        return np.maximum(0, surprise + np.log(_OVERLAP * bands.shares[worst])), worst

    def as_binomials(self, totals: Floats) -> tuple[Floats, Floats, Floats]:
        """The bands' totals as binomial counts, with their trials and chances."""
        return totals, np.full(len(self.bands.masses), float(self.n)), self.bands.masses


def binomial_surprise(counts: Floats, trials: Floats | Ints, chances: Floats) -> Floats:
    """-log of the two-sided p-value."""
    exact = -np.log(binomial_pvalue(counts, trials, chances))
    # Where the tail underflows, Chernoff's bound still tells which sign is the strongest.
    return np.asarray(np.maximum(exact, divergence(counts, trials, chances) - np.log(2)))
