"""Spectra of any shape: the one that fits the light counts best, and the most extreme that fit."""

import math
from collections.abc import Callable

import numpy as np
from scipy import optimize

from estimators.arrays import Floats
from estimators.binomial import poisson_divergence
from estimators.learning.bins import Bins

# With fewer labels than this, the counts can't tell a rate from its neighbours on the grid.
_COARSE = 20_000
# Otherwise the grid is refined so many times at most, while each lowers the misfit by this much.
_REFINEMENTS, _LEAST_GAIN = 12, 0.1
# The search for an extreme takes so many steps at most. It ends at a misfit between these shares of
# the one allowed, and multiplies its force by no more than the last number.
_SEARCH_STEPS, _NEAR_ENOUGH, _MOST_GROWTH = 12, (0.8, 1.25), 30


class Mixture:
    """The best fit of any shape: non-negative least squares on the bins, weighted by their noise.

    It has ``numbers`` of labels at ``rates``. ``expected`` are its bins, and ``misfit`` is its
    chi-squared.
    """

    def __init__(self, bins: Bins) -> None:
        self.bins, self.rates, self._kernel = bins, bins.rates, bins.kernel
        self._fit_best(np.sqrt(bins.observed + 1))
        # Weights from the observed bins alone would favour those that are low by chance.
        noise = np.sqrt(np.maximum(self.expected, bins.observed) + 1)
        self._fit_best(noise)
        if bins.observed.sum() > _COARSE:
            for _ in range(_REFINEMENTS):
                before = self.misfit
                self._refine()
                self._fit_best(noise)
                if before - self.misfit < _LEAST_GAIN:
                    break

    def _fit_best(self, noise: Floats) -> None:
        """Fits the bins, each with this standard deviation."""
        weighted = self._kernel.T / noise[:, None]
        self._noise, self._scale = noise, np.linalg.norm(weighted, axis=0) + 1e-150
        self._design, self._target = weighted / self._scale, self.bins.observed / noise
        self._best, self.misfit = _solve(self._design, self._target)
        self.numbers = self._best / self._scale
        self.expected = self.numbers @ self._kernel

    def _refine(self) -> None:
        """Halve the grid around each rate in use, since a sharp mode falls between its points."""
        used = np.flatnonzero(self.numbers)
        gaps = np.unique(np.clip([used - 1, used], 0, len(self.rates) - 2))
        middles = np.sqrt(self.rates[gaps] * self.rates[gaps + 1])
        self.rates = np.insert(self.rates, gaps + 1, middles)
        self._kernel = np.insert(self._kernel, gaps + 1, self.bins.chances(middles), axis=0)

    def gain_without(self, dropped: int) -> float:
        """By how much the chi-squared falls if the first bins need not be fitted."""
        design = self._design[dropped:]
        if not len(design):
            return self.misfit
        scale = np.linalg.norm(design, axis=0) + 1e-150
        return self.misfit - _solve(design / scale, self._target[dropped:])[1]

    def refits(self, samples: int, rng: np.random.Generator) -> Floats:
        """The numbers of labels in best fits to noisy bins, one to a row."""
        noisy = rng.gamma(np.tile(self.bins.observed, (samples, 1))) / self._noise
        return np.array([_solve(self._design, target)[0] / self._scale for target in noisy])

    def extreme(
        self, gain: Callable[[Floats], Floats], deviations: float, dust: float
    ) -> tuple[Floats, Floats]:
        """Rates and unseen labels at the top of a profile-likelihood interval.

        The interval is for the sum of ``gain(rate)`` over the unseen labels, whose rates go down
        to ``dust``. The top fits worse than the best does by ``deviations`` squared.
        """
        rates = np.append(min(dust, self.rates[0]), self.rates)
        column = self.bins.chances(rates[:1])[0] / self._noise
        scale = np.append(np.linalg.norm(column), self._scale)
        design = np.column_stack([column / scale[0], self._design])
        unseen = np.exp(-rates) / scale
        gains = gain(rates) * unseen
        gains /= max(np.abs(gains).max(), 1e-300)
        return rates, self._pushed(design, gains, deviations**2) * unseen

    def _pushed(self, design: Floats, gains: Floats, allowed: float) -> Floats:
        """The weights with the largest ``gains`` whose misfit is ``allowed`` above the best."""
        # A row that asks for far more gain than is possible acts as a constant force.
        reach = 1e3 * (np.linalg.norm(self._target) + 2 * math.sqrt(allowed))
        system, target = np.vstack([design, gains]), np.append(self._target, 0)
        inside, outside = np.append(0, self._best), None
        force, weakest, strongest = math.sqrt(allowed), 0.0, math.inf
        for _ in range(_SEARCH_STEPS):
            pull = math.sqrt(force / reach)
            system[-1], target[-1] = pull * gains, pull * reach
            trial = _solve(system, target)[0]
            excess = np.sum((design @ trial - self._target) ** 2) - self.misfit
            if excess <= allowed:
                inside, weakest = trial, force
            else:
                outside, strongest = trial, force
            if _NEAR_ENOUGH[0] * allowed < excess < _NEAR_ENOUGH[1] * allowed:
                break
            # The excess grows about as the square of the force.
            force *= min(_MOST_GROWTH, math.sqrt(allowed / max(excess, 1e-12)))
            if not weakest < force < strongest:
                force = math.sqrt(weakest * strongest)
        if outside is None:
            return inside
        # The misfit is a quadratic along the line between the two.
        start, step = design @ inside - self._target, design @ (outside - inside)
        room = max(0.0, float(self.misfit + allowed - start @ start))
        share = (math.sqrt((start @ step) ** 2 + step @ step * room) - start @ step) / (step @ step)
        return np.asarray(inside + min(1.0, float(share)) * (outside - inside))


def deviance(observed: Floats, expected: Floats) -> float:
    """Twice the log likelihood ratio of Poisson counts against their means."""
    return float(2 * poisson_divergence(observed, expected).sum())


def _solve(design: Floats, target: Floats) -> tuple[Floats, float]:
    """The non-negative weights that bring ``design`` nearest to the target, and the misfit."""
    weights, norm = optimize.nnls(design, target, maxiter=10_000)
    return weights, norm**2
