"""The default method: an average over shapes of the spectrum, each weighted by its evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from estimators.arrays import Floats
from estimators.learning.bins import Bins, bin_counts, fingerprint_arrays, light_limit, poisson
from estimators.learning.heavy import Heavy
from estimators.learning.histogram import Histogram
from estimators.learning.laplace import find_modes, labels_at_rates
from estimators.learning.medians import medians
from estimators.learning.shapes import Family, families
from estimators.samples.sample import Sample

_DRAWS = 400
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class _Fitted:
    """The Gaussians ``rows`` of a family's prior, with their modes and posterior weights."""

    family: Family
    rows: NDArray[np.intp]
    modes: Floats
    weights: Floats


class Posterior:
    """What a sample says of its distribution. ``means`` and ``medians`` are by ascending count."""

    def __init__(self, sample: Sample) -> None:
        counts, labels = fingerprint_arrays(sample)
        limit = light_limit(counts)
        light = counts <= limit
        self.bins = bin_counts(counts[light], labels[light], limit)
        self.heavy = Heavy.of(counts[~light], labels[~light])
        self._fitted = _fit(self.bins) if light.any() else []

        rates, widths, numbers, weights = self._shapes()
        kernel = poisson(counts[light, None], rates)
        # Row j is the posterior of the rate of a label seen counts[j] times.
        given_count = kernel * ((weights[:, None] / (numbers @ kernel.T)).T @ numbers)
        everything = np.concatenate([rates, self.heavy.spectrum()])
        seen = np.concatenate([labels[light] @ given_count, self.heavy.labels])
        unseen = np.pad(weights @ numbers * np.exp(-rates), (0, len(self.heavy.labels)))
        total = self._total = everything @ (seen + unseen)
        self.histogram = Histogram.from_rates(everything, seen, unseen)
        self.means = np.concatenate([given_count @ rates, self.heavy.estimates]) / total
        middles = medians(given_count, rates, widths)
        self.medians = np.minimum(1, np.concatenate([middles, self.heavy.estimates]) / total)
        self.expected = weights @ numbers @ self.bins.chances(rates)

    def _shapes(self) -> tuple[Floats, Floats, Floats, Floats]:
        """All fitted shapes on one axis of rates: the grid, then the steps of each shape."""
        bins = self.bins
        rates, rows = [bins.rates], []
        for fitted in self._fitted:
            own, numbers, _ = labels_at_rates(fitted.family, bins, fitted.modes)
            for index, row in enumerate(numbers):
                rows.append((0 if own is None else sum(map(len, rates)), row))
                rates += [] if own is None else [own[index]]
        axis = np.concatenate(rates)
        extra = (0, len(axis) - len(bins.rates))
        table = np.tile(np.pad(bins.strays, extra), (max(1, len(rows)), 1))
        for index, (start, row) in enumerate(rows):
            table[index, start : start + len(row)] += row
        weights = np.concatenate([fitted.weights for fitted in self._fitted] or [np.ones(1)])
        return axis, np.pad(bins.widths, extra), table, weights / weights.sum()

    @cached_property
    def draws(self) -> list[Histogram]:
        """Distributions from the posterior, each a refit to noisy counts under a noisy prior."""
        rng = np.random.default_rng(0)
        bins = self.bins
        light = []
        if not self._fitted:
            light = [_scatter(bins, None, 0 * bins.rates, rng) for _ in range(_DRAWS)]
        for fitted in self._fitted:
            family = fitted.family
            picks = rng.choice(
                len(fitted.rows),
                round(_DRAWS * fitted.weights.sum()),
                p=fitted.weights / fitted.weights.sum(),
            )
            if not len(picks):
                continue
            deviations = family.deviations[fitted.rows[picks]]
            means = rng.normal(family.means[fitted.rows[picks]], deviations)
            observed = rng.gamma(np.tile(bins.observed, (len(picks), 1)))
            observed *= bins.observed.sum() / observed.sum(axis=1, keepdims=True)
            modes = find_modes(family, bins, observed, means, deviations, fitted.modes[picks])
            own, numbers, _ = labels_at_rates(family, bins, modes.parameters)
            light += [
                _scatter(bins, None if own is None else own[index], row, rng)
                for index, row in enumerate(numbers)
            ]
        return [self._whole(*part, rng) for part in light]

    def _whole(
        self, rates: Floats, seen: Floats, unseen: Floats, rng: np.random.Generator
    ) -> Histogram:
        # Even with no singletons, a few draws' worth of mass can hide below every shape.
        hidden = rng.choice(self.bins.rates[self.bins.rates < 1], 1)
        mass = rng.integers(2) * rng.exponential(1.2)
        return Histogram.from_rates(
            np.concatenate([rates, hidden, self.heavy.draw(rng)]),
            np.concatenate([seen, [0], self.heavy.labels]),
            np.concatenate([unseen, mass / hidden, 0 * self.heavy.labels]),
        )

    def with_unseen(self, rates: Floats, unseen: Floats) -> Histogram:
        """The fitted histogram with other unseen labels."""
        own = self.histogram
        return Histogram.from_rates(
            np.concatenate([own.probabilities * self._total, rates]),
            np.pad(own.seen, (0, len(rates))),
            np.pad(unseen, (len(own.seen), 0)),
        )


def _fit(bins: Bins) -> list[_Fitted]:
    found, best = [], -np.inf
    for family in families(bins):
        observed = np.tile(bins.observed, (len(family.means), 1))
        modes = find_modes(
            family, bins, observed, family.means, family.deviations, family.means, best
        )
        best = max(best, modes.log_evidence.max())
        found.append((family, modes.parameters, modes.log_evidence + np.log(family.weights)))
    total = special.logsumexp(np.concatenate([scores for _, _, scores in found]))
    fitted = []
    for family, parameters, scores in found:
        weights = np.exp(scores - total)
        rows = np.flatnonzero(weights > _NEGLIGIBLE)
        if len(rows):
            fitted.append(_Fitted(family, rows, parameters[rows], weights[rows]))
    return fitted


def _scatter(
    bins: Bins, own: Floats | None, numbers: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """Draws a rate for each light label, and the labels that were missed, from one shape."""
    rates, kernel = bins.rates, bins.kernel
    if own is None:
        numbers = numbers + bins.strays
    else:
        rates, kernel = np.concatenate([rates, own]), np.vstack([kernel, bins.chances(own)])
        numbers = np.concatenate([bins.strays, numbers])
    filled = bins.observed > 0
    joint = kernel.T[filled] * numbers
    seen = rng.multinomial(
        bins.observed[filled].astype(np.int64), joint / joint.sum(axis=1, keepdims=True)
    )
    missed = numbers * np.exp(-rates)
    # numpy's Poisson sampler has a ceiling, and so many labels are as good as their mean.
    unseen = np.where(missed < 1e12, rng.poisson(np.minimum(missed, 1e12)), missed)
    return rates, seen.sum(axis=0).astype(float), unseen
