"""Algorithm 1.3: the spectrum whose expected fingerprint is nearest to the one observed."""

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.learning.bins import Bins, bin_counts, fingerprint_arrays
from estimators.learning.fit import Fit
from estimators.samples.sample import Sample

# Larger counts keep their frequencies.
_LARGEST_FITTED = 400
# Each rate of the grid over the one before it.
_GRID_RATIO = 1.05
# For medians, each spike is smoothed by this share of a count's noise.
_BLUR = 0.45
# How much worse than the best fit the one with the fewest labels may be.
_SLACK = 0.5


def spectrum(sample: Sample) -> Fit:
    """The fit that the recovered spectrum gives as it is."""
    return Fit.from_spectrum(sample, *recover(sample))


def instance_optimal(sample: Sample) -> Fit:
    """Algorithm 1.1. Medians of a spiky spectrum would snap to its spikes, so it is smoothed."""
    return Fit.from_spectrum(sample, *recover(sample), blur=_BLUR)


def recover(sample: Sample) -> tuple[Floats, Floats]:
    """The spectrum: probabilities, and the number of labels that has each."""
    counts, labels = fingerprint_arrays(sample)
    limit = _split(counts, labels)
    light = counts <= limit
    rates, numbers = counts[~light], labels[~light]
    if light.any():
        bins = bin_counts(counts[light], labels[light], limit)
        # The usual floor is too high for a sample that is nearly all singletons.
        floor = min(0.5 / np.log(sample.n + 1), np.exp(bins.typical) / 4)
        grid = np.exp(np.arange(np.log(floor), np.log(limit + 1), np.log(_GRID_RATIO)))
        fitted = _solve(bins, grid, float(counts[light] @ labels[light]))
        rates, numbers = np.append(grid[fitted > 0], rates), np.append(fitted[fitted > 0], numbers)
    return rates / sample.n, numbers


def _split(counts: Floats, labels: Floats) -> int:
    """The largest count to fit: as far as there is about one label for every two counts."""
    spread, running = np.sqrt(counts), np.append(0, np.cumsum(labels))
    around = (
        running[np.searchsorted(counts, counts + spread, "right")]
        - running[np.searchsorted(counts, counts - spread)]
    )
    last = counts[(around >= spread) & (counts <= _LARGEST_FITTED)].max(initial=1)
    return int(last + 2 * np.sqrt(last))


def _solve(bins: Bins, rates: Floats, draws: float) -> Floats:
    """The labels at each rate, by two linear programs over the mass x >= 0 at the rates:

        minimise  sum over bins of |expected(x) - observed| / sqrt(observed + 1)
        minimise  the number of labels, sum of x / rate, with that misfit within _SLACK of its least

    In both, the light labels must account for the light ``draws``.
    """
    import cvxpy

    # A variable is the mass at a rate. With numbers of labels, HiGHS fails from n = 1e8.
    unit = np.sqrt(draws)
    mass = cvxpy.Variable(len(rates), nonneg=True)
    noise = np.sqrt(bins.observed + 1)
    design = (bins.chances(rates) * unit / rates[:, None] / noise).T
    misfit = cvxpy.norm1(np.where(design > 1e-9, design, 0) @ mass - bins.observed / noise)
    within = special.pdtr(bins.edges[-1] - 2, rates)
    total = [within @ mass == draws / unit]
    best = cvxpy.Problem(cvxpy.Minimize(misfit), total).solve(solver=cvxpy.HIGHS)
    fewest = cvxpy.Problem(
        cvxpy.Minimize((rates[0] / rates) @ mass), [*total, misfit <= best * (1 + 1e-6) + _SLACK]
    )
    fewest.solve(solver=cvxpy.HIGHS)
    # Labels that overshot the split are counted with the heavy ones.
    return np.asarray(np.maximum(mass.value, 0) * unit * within / rates)
