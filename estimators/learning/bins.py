"""A fingerprint made ready for fitting: its light counts in bins, and a grid of Poisson rates.

A label of probability p has the rate n * p, and its count is close to Poisson with that mean.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.samples.sample import Sample

# Light counts end at the first gap between these two. Heavier labels speak for themselves.
_LIGHT = (30, 400)
# On the scale sqrt(count), a standard deviation is 1/2.
GAP = 1.5
_FLOOR = 1e-3
# Labels that no shape explains, in expectation. They keep one stray count from deciding a fit.
STRAYS = 0.3


@dataclass(frozen=True)
class Bins:
    """Bin b holds the counts from edges[b] up to, but without, edges[b + 1]."""

    edges: Floats
    observed: Floats
    typical: float
    rates: Floats
    widths: Floats
    kernel: Floats
    strays: Floats

    @property
    def logs(self) -> Floats:
        return np.log(self.rates)

    def chances(self, rates: Floats) -> Floats:
        """For each rate, the chance of each bin, along a new last axis."""
        return _chances(self.edges, rates)


def fingerprint_arrays(sample: Sample) -> tuple[Floats, Floats]:
    """The distinct counts, ascending, and how many labels have each."""
    fingerprint = sample.fingerprint
    return np.array(list(fingerprint), float), np.array(list(fingerprint.values()), float)


def poisson(counts: Floats, rates: Floats) -> Floats:
    return np.asarray(np.exp(special.xlogy(counts, rates) - rates - special.gammaln(counts + 1)))


def light_limit(counts: Floats) -> int:
    """The largest count that the fit looks at. ``counts`` ascend."""
    lowest, highest = np.sqrt(_LIGHT)
    roots = np.concatenate([[lowest], np.sqrt(counts[counts > _LIGHT[0]]), [np.inf]])
    before_gap = roots[np.argmax(np.diff(roots) > GAP)]
    return int(min(highest, before_gap + GAP * 2 / 3) ** 2)


def bin_counts(counts: Floats, labels: Floats, limit: int) -> Bins:
    """``labels[i]`` labels were seen ``counts[i]`` times, and no count is above ``limit``."""
    starts = [1]
    while starts[-1] <= limit:
        starts.append(min(limit + 1, starts[-1] + max(1, int(0.7 * starts[-1] ** 0.5))))
    edges = np.array(starts, dtype=float)
    observed = np.histogram(counts, edges - 0.5, weights=labels)[0]
    # Good-Turing's rate of a singleton is the smallest scale that the data show.
    singleton = min(1.0, 2 * (observed[1] + 0.5) / (observed[0] + 0.5))
    median = edges[np.searchsorted(np.cumsum(observed), observed.sum() / 2)]
    logs = _grid(_FLOOR * singleton, (limit**0.5 + GAP) ** 2)
    rates, widths = np.exp(logs), np.gradient(logs)
    strays = widths * (rates > 1)
    return Bins(
        edges=edges,
        observed=observed,
        typical=float(np.log(singleton if median == 1 else median)),
        rates=rates,
        widths=widths,
        kernel=_chances(edges, rates),
        strays=STRAYS * strays / strays.sum(),
    )


def _grid(lowest: float, highest: float) -> Floats:
    """Logarithms of rates: geometric at the bottom, and at the top finer than the noise."""
    fine = np.linspace(np.log(lowest), np.log(highest), 1000)
    position = (fine + np.exp(fine / 2)) / 0.3
    return np.interp(np.arange(position[0], position[-1]), position, fine)


def _chances(edges: Floats, rates: Floats) -> Floats:
    # Differences of the distribution function would lose the far tails.
    counts = np.arange(1, edges[-1])
    logs = counts * np.log(rates[..., None]) - rates[..., None] - special.gammaln(counts + 1)
    return np.add.reduceat(np.exp(np.maximum(logs, -600)), edges[:-1].astype(int) - 1, axis=-1)
