"""The spectra that explain the light counts, each with its weight."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.learning.laplace import Modes, draw_parameters, find_modes, labels_at_rates
from estimators.learning.mixture import Mixture, deviance
from estimators.learning.shapes import families

# A fit with less of the weight is dropped. One with less than the second is no best fit.
_NEGLIGIBLE, _SLIGHT = 1e-4, 1e-3
# The families give way when a spectrum of any shape fits better than it would this seldom by luck.
_MISFIT_LEVEL = 1e-4
# Then this many fits to noisy counts stand for the posterior.
_REFITS = 40
# A spike has a rate and a number of labels, but the grid fixes the rate in part.
_FREEDOM_OF_A_SPIKE = 1.5


@dataclass(frozen=True)
class Shapes:
    """Several spectra, one to a row.

    Spectrum i has ``numbers[i]`` labels at the shared ``rates``, and ``own_numbers[i]`` at
    ``own_rates[i]``.
    """

    rates: Floats
    numbers: Floats
    own_rates: Floats
    own_numbers: Floats

    def on_one_axis(self) -> tuple[Floats, Floats]:
        """All the rates, shared and own, and for each spectrum its labels at each of them."""
        rows, columns = np.nonzero(self.own_numbers)
        own = np.zeros((len(self.numbers), len(rows)))
        own[rows, np.arange(len(rows))] = self.own_numbers[rows, columns]
        return np.append(self.rates, self.own_rates[rows, columns]), np.hstack([self.numbers, own])


class Families:
    """The best fit under each Gaussian of each family's prior, weighted by its evidence.

    ``shapes`` are those fits and ``weights`` their shares. ``expected`` has the bins that they
    expect on average, and ``deviance`` is that of the best.
    """

    def __init__(self, mixture: Mixture) -> None:
        bins = self.bins = mixture.bins
        found, best = [], -np.inf
        for family in families(bins, mixture.rates, mixture.numbers):
            found.append(find_modes(family, bins, best))
            best = max(best, found[-1].log_evidence.max())
        weights = [np.exp(modes.log_evidence - best) * modes.family.weights for modes in found]
        total = np.concatenate(weights).sum()
        prior = sum(modes.family.weights.sum() for modes in found)
        self.log_evidence = float(best + np.log(total / prior))
        kept = [np.flatnonzero(part > _NEGLIGIBLE * total) for part in weights]
        self._modes = [modes[rows] for modes, rows in zip(found, kept, strict=True) if len(rows)]
        self.weights = np.concatenate(
            [part[rows] for part, rows in zip(weights, kept, strict=True)]
        )
        self.weights /= self.weights.sum()
        self.shapes, expected = self._shapes([(modes, modes.parameters) for modes in self._modes])
        self.expected = self.weights @ expected
        self.deviance = min(
            deviance(bins.observed, row) for row in expected[self.weights > _SLIGHT]
        )

    def draw(self, samples: int, rng: np.random.Generator) -> Shapes:
        """So many spectra from the posterior."""
        marks = (np.arange(samples) + 0.5) / samples
        picks = np.searchsorted(np.cumsum(self.weights)[:-1], marks)
        drawn = []
        for modes in self._modes:
            own = picks[(picks >= 0) & (picks < len(modes.rows))]
            if len(own):
                drawn.append((modes, draw_parameters(modes[own], self.bins, rng)))
            picks = picks - len(modes.rows)
        return self._shapes(drawn)[0]

    def _shapes(self, chosen: list[tuple[Modes, Floats]]) -> tuple[Shapes, Floats]:
        """The spectra with these parameters, and the bins that each expects."""
        bins = self.bins
        parts = [labels_at_rates(modes.family, bins, theta) for modes, theta in chosen]
        expected = np.vstack([part[2] for part in parts])
        steps = max(0 if rates is None else rates.shape[1] for rates, _, _ in parts)
        shared = np.tile(bins.strays, (len(expected), 1))
        own_rates, own = np.ones((len(expected), steps)), np.zeros((len(expected), steps))
        start = 0
        for rates, numbers, _ in parts:
            place = slice(start, start + len(numbers)), slice(numbers.shape[1])
            if rates is None:
                shared[place] += numbers
            else:
                own_rates[place], own[place] = rates, numbers
            start += len(numbers)
        return Shapes(bins.rates, shared, own_rates, own), expected


class AnyShape:
    """Fits of any shape to noisy copies of the counts, equally weighted."""

    def __init__(self, mixture: Mixture) -> None:
        bins, self._rates = mixture.bins, mixture.rates
        self._numbers = np.zeros((1, len(mixture.rates)))
        if bins.labels:
            self._numbers = mixture.refits(_REFITS, np.random.default_rng(0))
        self._numbers[:, np.searchsorted(mixture.rates, bins.rates)] += bins.strays
        self.weights = np.full(len(self._numbers), 1 / len(self._numbers))
        self.shapes = self.draw(len(self._numbers))
        self.expected = mixture.expected

    def draw(self, samples: int, _: np.random.Generator | None = None) -> Shapes:
        """So many spectra: the fits, repeated as often as it takes."""
        numbers = np.resize(self._numbers, (samples, len(self._rates)))
        return Shapes(self._rates, numbers, np.ones((samples, 0)), np.zeros((samples, 0)))


def ensemble(mixture: Mixture) -> Families | AnyShape:
    """The families, unless the counts are so many that they show every one of them wrong."""
    if not mixture.bins.labels:
        return AnyShape(mixture)
    fitted, observed = Families(mixture), mixture.bins.observed
    gain = fitted.deviance - deviance(observed, mixture.expected + mixture.bins.stray_counts)
    freedom = min(
        np.count_nonzero(observed), _FREEDOM_OF_A_SPIKE * np.count_nonzero(mixture.numbers)
    )
    return AnyShape(mixture) if special.chdtrc(freedom, gain) < _MISFIT_LEVEL else fitted
