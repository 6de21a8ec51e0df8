"""A fingerprint made ready for fitting: its light counts in bins, and a grid of Poisson rates.

A label of probability p has the rate n * p, and its count is close to Poisson with that mean.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.binomial import poisson_divergence
from estimators.samples.sample import Sample

# Light counts end at the first gap between these two. Heavier labels speak for themselves.
_LIGHT = (30, 400)
# On the scale sqrt(count), a standard deviation is 1/2.
GAP = 1.5
# The grid of rates reaches down to this share of a singleton's rate.
_FLOOR = 1e-3
# A bin is this many standard deviations of its counts wide.
_BIN_WIDTH = 0.7
# The step of the grid: at its bottom, in the logarithm of the rate.
_GRID_STEP = 0.3
# Labels that no shape explains, in expectation. They keep one stray count from deciding a fit.
STRAYS = 0.3
# From this count on, Stirling's series is more exact than a difference of log-gamma functions.
_STIRLING = 1000
# So many of the smallest counts are never pooled, and the rest become about as many.
_MOST_EXACT = 2000


@dataclass(frozen=True)
class Bins:
    """Bin b holds the counts from edges[b] up to, but without, edges[b + 1].

    ``observed[b]`` labels have such a count, and ``labels`` is their total. ``typical`` is the log
    of a typical label's rate. ``rates`` is the grid, whose points are ``widths`` apart on a log
    scale. ``kernel[i, b]`` is the chance that rate i gives a count in bin b. ``strays`` are the few
    labels at each rate that are added to every shape.
    """

    edges: Floats
    observed: Floats
    labels: float
    typical: float
    rates: Floats
    widths: Floats
    kernel: Floats
    strays: Floats

    @cached_property
    def logs(self) -> Floats:
        return np.log(self.rates)

    @cached_property
    def stray_counts(self) -> Floats:
        """The strays that each bin expects."""
        return self.strays @ self.kernel

    def chances(self, rates: Floats) -> Floats:
        """For each rate, the chance of each bin, along a new last axis."""
        return _chances(self.edges, rates)


def fingerprint_arrays(sample: Sample) -> tuple[Floats, Floats]:
    """The distinct counts, ascending, and how many labels have each."""
    fingerprint = sample.fingerprint
    return np.array(list(fingerprint), float), np.array(list(fingerprint.values()), float)


def coarse_arrays(sample: Sample) -> tuple[Floats, Floats]:
    """Like ``fingerprint_arrays``, but short enough to be worked on many times over.

    If there are very many large counts, each narrow range of them becomes two counts with its mean
    and its variance.
    """
    counts, labels = fingerprint_arrays(sample)
    if len(counts) <= 2 * _MOST_EXACT:
        return counts, labels
    large, weights = counts[_MOST_EXACT:], labels[_MOST_EXACT:]
    ranges = np.log(large / large[0]) * (_MOST_EXACT / 2) // np.log(large[-1] / large[0])
    ranges = np.unique(ranges, return_inverse=True)[1]
    sizes = np.bincount(ranges, weights)
    means = np.bincount(ranges, weights * large) / sizes
    spreads = np.sqrt(np.bincount(ranges, weights * (large - means[ranges]) ** 2) / sizes)
    points = np.concatenate([counts[:_MOST_EXACT], means - spreads, means + spreads])
    merged, places = np.unique(points, return_inverse=True)
    shares = np.concatenate([labels[:_MOST_EXACT], sizes / 2, sizes / 2])
    return merged, np.bincount(places, shares).astype(float)


def poisson(counts: Floats, rates: Floats) -> Floats:
    """The chance of each count, to nine digits however large it is."""
    # The chance of a count at its own rate, by Stirling's series where log-gamma would cancel.
    large = np.maximum(counts, _STIRLING)
    peak = np.where(
        counts < _STIRLING,
        special.xlogy(counts, counts) - counts - special.gammaln(counts + 1),
        -np.log(2 * np.pi * large) / 2 - 1 / (12 * large),
    )
    return np.asarray(np.exp(peak - poisson_divergence(counts, rates)))


def light_limit(counts: Floats) -> int:
    """The largest count that the fit looks at. ``counts`` ascend."""
    lowest, highest = np.sqrt(_LIGHT)
    roots = np.concatenate([[lowest], np.sqrt(counts[counts > _LIGHT[0]]), [np.inf]])
    before_gap = roots[np.argmax(np.diff(roots) > GAP)]
    return int(min(highest, before_gap + GAP * 2 / 3) ** 2)


def bin_counts(counts: Floats, labels: Floats, limit: int, lowest: int = 1) -> Bins:
    """The bins of a fingerprint in which ``labels[i]`` labels were seen ``counts[i]`` times.

    They cover the counts from ``lowest``, which is 0 with a known alphabet, to ``limit``.
    """
    starts = [lowest]
    while starts[-1] <= limit:
        starts.append(min(limit + 1, starts[-1] + max(1, int(_BIN_WIDTH * starts[-1] ** 0.5))))
    edges = np.array(starts, dtype=float)
    # Each bin is added up alone, as 2^64 unseen labels would round a running total away.
    places = np.searchsorted(edges, counts, "right") - 1
    observed = np.bincount(places, labels, len(edges) - 1).astype(float)
    # Good-Turing's rate of a singleton is the smallest scale that the data show.
    once, twice = labels[counts == 1].sum(), labels[counts == 2].sum()
    singleton = min(1.0, 2 * (twice + 0.5) / (once + 0.5))
    drawn = observed * (edges[:-1] > 0)
    median = max(1, edges[np.searchsorted(np.cumsum(drawn), drawn.sum() / 2)])
    if lowest == 0:
        # The unseen labels have about the singletons' number of draws between them.
        singleton = min(singleton, (once + 1) / (observed[0] + 1))
    # Where the light counts end without a gap, labels well past the limit reach below it.
    margin = 2 * GAP if limit == _LIGHT[1] else GAP
    logs = _grid(_FLOOR * singleton, (limit**0.5 + margin) ** 2)
    rates, widths = np.exp(logs), np.gradient(logs)
    strays = widths * (rates > 1)
    return Bins(
        edges=edges,
        observed=observed,
        labels=float(observed.sum()),
        typical=float(np.log(singleton if median == 1 else median)),
        rates=rates,
        widths=widths,
        kernel=_chances(edges, rates),
        strays=STRAYS * strays / strays.sum(),
    )


def _grid(lowest: float, highest: float) -> Floats:
    """Logarithms of rates: geometric at the bottom, and at the top finer than the noise."""
    fine = np.linspace(np.log(lowest), np.log(highest), 1000)
    position = (fine + np.exp(fine / 2)) / _GRID_STEP
    return np.interp(np.arange(position[0], position[-1]), position, fine)


def _chances(edges: Floats, rates: Floats) -> Floats:
    # Differences of the distribution function would lose the far tails.
    counts = np.arange(edges[0], edges[-1])
    logs = counts * np.log(rates[..., None]) - rates[..., None] - special.gammaln(counts + 1)
    starts = (edges[:-1] - edges[0]).astype(int)
    return np.add.reduceat(np.exp(np.maximum(logs, -600)), starts, axis=-1)
