"""The default method: an average over shapes of the spectrum, each weighted by its evidence."""

from functools import cached_property

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.learning.bins import (
    Bins,
    bin_counts,
    coarse_arrays,
    fingerprint_arrays,
    light_limit,
    poisson,
)
from estimators.learning.ensemble import AnyShape, ensemble
from estimators.learning.heavy import Heavy
from estimators.learning.histogram import Histogram
from estimators.learning.medians import medians
from estimators.learning.mixture import Mixture
from estimators.samples.sample import Sample

# Intervals rest on so many distributions from the posterior.
_DRAWS = 200
# A rate that a bin's labels would take this seldom, over all the draws, is left out.
_RARE_PLACE = 0.1
# Even with no singletons, about this many draws' worth of mass can hide below every shape.
_HIDDEN_DRAWS = 1.2
# The share of the noise that shrinking may wrongly leave in heavy counts, or take out of them.
_SHRINKING_ERROR = 0.15
# In squared relative deviation. Past this the posterior is wide anyway.
_WIDEST_SPREAD = 0.3
# numpy's samplers have a ceiling, and so many labels are as good as their mean.
_MOST_SAMPLED = 1e12


class Posterior:
    """What a sample says of its distribution, if its draws are independent.

    ``histogram`` is the mean spectrum, whose rates add to ``total``. ``means`` and ``medians`` are
    a label's probability, by ascending count. If the number of labels ``k`` is known, those with
    the count 0 are fitted too.
    """

    def __init__(self, sample: Sample, k: int | None = None) -> None:
        counts, labels = fingerprint_arrays(sample)
        limit = light_limit(counts)
        light = counts <= limit
        self._absent = None if k is None else float(k - sample.distinct)
        if self._absent is None:
            self.bins = bin_counts(counts[light], labels[light], limit)
        else:
            binned = np.append(0, counts[light]), np.append(self._absent, labels[light])
            self.bins = bin_counts(*binned, limit, lowest=0)
        self.heavy, self._sample, self._limit = Heavy(counts, labels, limit), sample, limit
        self.mixture = Mixture(self.bins)
        self.ensemble = ensemble(self.mixture)

        (rates, numbers), weights = self.ensemble.shapes.on_one_axis(), self.ensemble.weights
        kernel = poisson(counts[light, None], rates)
        # Row j is the posterior of the rate of a label seen counts[j] times.
        given_count = kernel * ((weights[:, None] / (numbers @ kernel.T)).T @ numbers)
        everything = np.concatenate([rates, self.heavy.spectrum()])
        seen = np.concatenate([labels[light] @ given_count, self.heavy.labels])
        unseen = np.append(
            weights @ self._as_known(numbers * np.exp(-rates)), 0 * self.heavy.labels
        )
        self.total = float(everything @ (seen + unseen))
        self.histogram = Histogram.from_rates(everything, seen, unseen)
        self._rates, self._given_count = rates, given_count

    @cached_property
    def means(self) -> Floats:
        means = np.concatenate([self._given_count @ self._rates, self.heavy.estimates])
        return means / self.total

    @cached_property
    def medians(self) -> Floats:
        if self.is_free:
            # Its spikes are not the true ones, and a median would snap to them.
            return self.means
        widths = np.pad(self.bins.widths, (0, len(self._rates) - len(self.bins.widths)))
        middles = medians(self._given_count, self._rates, widths)
        return np.minimum(1, np.concatenate([middles, self.heavy.estimates]) / self.total)

    @property
    def is_free(self) -> bool:
        """Whether no family fits the light counts."""
        return isinstance(self.ensemble, AnyShape) and self.bins.labels > 0

    @cached_property
    def draws(self) -> Histogram:
        """Distributions from the posterior, stacked."""
        rng, bins = np.random.default_rng(0), self.bins
        shapes = self.ensemble.draw(_DRAWS, rng)
        rates = np.hstack([np.tile(shapes.rates, (_DRAWS, 1)), shapes.own_rates])
        numbers = np.hstack([shapes.numbers, shapes.own_numbers])
        seen = _scatter(bins, shapes.rates, shapes.own_rates, numbers, rng)
        # The fit takes the number of light labels as given. Beside heavy ones, it is noisy too.
        noise = np.sqrt(self.heavy.counts @ self.heavy.labels / self.total / (1 + bins.labels))
        missed = numbers * np.exp(rng.normal(0, noise, (_DRAWS, 1)) - rates)
        if self._absent is None:
            unseen = np.where(
                missed < _MOST_SAMPLED, rng.poisson(np.minimum(missed, _MOST_SAMPLED)), missed
            )
        elif 0 < self._absent < _MOST_SAMPLED:
            unseen = rng.multinomial(int(self._absent), self._as_known(missed) / self._absent)
        else:
            unseen = self._as_known(missed)

        # Half of the draws hide some mass at one low rate.
        hidden = rng.choice(bins.rates[bins.rates < 1], (_DRAWS, 1))
        mass = rng.integers(2, size=hidden.shape) * rng.exponential(_HIDDEN_DRAWS, hidden.shape)
        if self._absent is not None:
            mass[:] = 0  # A known alphabet has no room for more labels.
        coarse = Heavy(*coarse_arrays(self._sample), self._limit)
        heavy = np.tile(coarse.labels, (_DRAWS, 1))
        return Histogram.from_rates(
            np.hstack([rates, hidden, coarse.draw(_DRAWS, rng)]),
            np.hstack([seen, 0 * hidden, heavy]),
            np.hstack([unseen, mass / hidden, 0 * heavy]),
        )

    def spread(self, deviations: float) -> Histogram:
        """The fitted histogram, with each rate split in two by as much as the counts could hide.

        The families hold no shape that is almost flat, and heavy labels shrink only about right.
        """
        own = self.histogram
        rates = own.probabilities * self.total
        labels = own.multiplicities @ np.minimum(1, rates) ** 2
        is_heavy = rates >= self.bins.edges[-1]
        excess = deviations * np.sqrt(2 / labels) + np.where(is_heavy, _SHRINKING_ERROR, 0)
        step = np.sqrt(np.minimum(_WIDEST_SPREAD, excess / np.maximum(1, rates)))
        halves = np.tile(own.seen / 2, 2), np.tile(own.unseen / 2, 2)
        return Histogram.from_rates(
            np.concatenate([rates * (1 - step), rates * (1 + step)]), *halves
        )

    def with_unseen(self, rates: Floats, unseen: Floats) -> Histogram:
        """The fitted histogram with other unseen labels."""
        own = self.histogram
        return Histogram.from_rates(
            np.concatenate([own.probabilities * self.total, rates]),
            np.concatenate([own.seen, 0 * rates]),
            np.concatenate([0 * own.seen, self._as_known(unseen)]),
        )

    def _as_known(self, unseen: Floats) -> Floats:
        """The unseen labels, scaled to their true number if the alphabet gives that."""
        if self._absent is None:
            return unseen
        unseen = unseen + 1e-300
        return np.asarray(unseen / unseen.sum(axis=-1, keepdims=True) * self._absent)


def _scatter(
    bins: Bins, shared: Floats, own: Floats, numbers: Floats, rng: np.random.Generator
) -> Ints:
    """Draws a rate for each light label under each spectrum, and counts the labels at each rate."""
    seen = np.zeros(numbers.shape, dtype=np.int64)
    on_shared, on_own = bins.chances(shared), bins.chances(own)
    for b in np.flatnonzero(bins.observed * bins.edges[:-1]):
        joint = numbers.copy()
        joint[:, : len(shared)] *= on_shared[:, b]
        joint[:, len(shared) :] *= on_own[..., b]
        joint /= joint.sum(axis=1, keepdims=True)
        # Likely rates come first, since numpy stops when it has placed every label.
        likely = joint.sum(axis=0)
        order = np.argsort(-likely)[: np.count_nonzero(likely * bins.observed[b] > _RARE_PLACE)]
        joint = joint[:, order] + 1e-300
        seen[:, order] += rng.multinomial(int(bins.observed[b]), joint / joint.sum(axis=1)[:, None])
    return seen
