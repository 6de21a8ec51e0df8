"""The spectra that the data allow and that push a quantity furthest, with no prior on shapes."""

from collections.abc import Callable

import numpy as np
from scipy import optimize

from estimators.arrays import Floats
from estimators.learning.histogram import Histogram
from estimators.learning.posterior import Posterior

_HALVINGS = 14


def extremes(
    posterior: Posterior, objective: Callable[[Floats], Floats], deviations: float, dust: float
) -> list[Histogram]:
    """The two ends of a profile-likelihood interval for the sum of ``objective(rate)``.

    The sum is over the unseen labels. Their rates go down to ``dust``. Each end fits the light
    counts worse than the best fit does by ``deviations`` squared, in chi-squared.
    """
    bins = posterior.bins
    rates = np.unique(np.concatenate([[min(dust, bins.rates[0])], bins.rates]))
    kernel = bins.chances(rates).T
    noise = np.sqrt(np.maximum(posterior.expected, bins.observed) + 1)
    scale = np.linalg.norm(kernel / noise[:, None], axis=0)
    design, target = kernel / noise[:, None] / scale, bins.observed / noise
    gains = objective(rates) * np.exp(-rates) / scale
    gains /= max(np.abs(gains).max(), 1e-300)

    def fit(pull: float, goal: float) -> tuple[Floats, float]:
        weights = optimize.nnls(
            np.vstack([design, pull * gains]), np.append(target, pull * goal), maxiter=10_000
        )[0]
        return weights, float(np.sum((design @ weights - target) ** 2))

    best, misfit = fit(0, 0)
    reach = np.linalg.norm(target) + 2 * deviations
    ends = []
    for goal in (min(0, gains.min()) * reach * 2, max(0, gains.max()) * reach * 2):
        weights, low, high = best, -12.0, 25.0
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            trial, trial_misfit = fit(np.exp(middle), goal)
            if trial_misfit <= misfit + deviations**2:
                weights, low = trial, middle
            else:
                high = middle
        ends.append(posterior.with_unseen(rates, weights / scale * np.exp(-rates)))
    return ends
