"""P-values that are proven upper bounds, for levels that no simulation reaches.

docs/testing.md has the proof.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from estimators.arrays import Floats
from estimators.binomial import (
    LEAST_PVALUE,
    binomial_pvalue,
    divergence,
    log_chance_of_mean,
    poisson_divergence,
)
from estimators.testing.dealing import Deal
from estimators.testing.evidence import Null
from estimators.testing.simulation import Batch
from estimators.testing.statistics import Identity

# The evidence, in nats, that each of a tier's alternatives expects if it is the truth.
_EVIDENCE = 2.0 ** np.arange(0, 7)
# Exact tails are slow, so only so many labels get one. The bound holds without the others.
_SUSPECTS = 100


def identity_pvalue(null: Identity, observed: Batch) -> float:
    """A valid p-value for one sample, all of whose labels are listed."""
    whose, counts, times = observed.distinct_entries()
    n, p, rates = null.n, null.chances[whose], null.means[whose]

    def log_ratio(rows: slice, change: float) -> Floats:
        return np.asarray(special.xlog1py(counts[rows], change) - rates[rows] * change)

    # A bound for Poisson counts holds given their total, at the cost of that total's chance.
    conditioning = -log_chance_of_mean(n)
    spread = conditioning - _log_e_value(log_ratio, rates, times, p)

    share = (p + 1 / null.sizes.sum()) / 2
    telling = np.argsort(-divergence(counts, n, p) - np.log(share), kind="stable")[:_SUSPECTS]
    label = binomial_pvalue(counts[telling], n, p[telling]) / share[telling]
    band = binomial_pvalue(_band_totals(null, observed), n, null.bands.masses) / null.bands.shares

    (missing,), expected = null.missing(observed), null.expected_missing
    absent = -float(poisson_divergence(max(missing, expected), expected))
    even = conditioning - _too_even(counts, rates, times)
    return _bonferroni(
        (0.4, _chance(spread)),
        (0.25, label.min()),
        (0.25, band.min(initial=1)),
        (0.05, _chance(absent)),
        (0.05, _chance(even)),
    )


def closeness_pvalue(null: Deal, observed: Batch) -> float:
    """A valid p-value for two samples, from the counts of the smaller."""
    whose, first, times = observed.distinct_entries()
    totals, share, pooled = null.trials[whose], null.share, float(null.sizes @ null.trials)
    second, odds = totals - first, share / (1 - share)

    def log_ratio(rows: slice, change: float) -> Floats:
        gain = special.xlog1py(first[rows], change)
        return np.asarray(gain + special.xlog1py(second[rows], -change * odds))

    rates = np.sqrt(totals * (totals - 1)) * odds
    conditioning = -log_chance_of_mean(null.n, pooled - null.n)
    spread = conditioning - _log_e_value(log_ratio, rates, times, totals)
    # Drawing without replacement obeys the Chernoff bound of drawing with it (Hoeffding, 1963).
    weights = (totals / pooled + 1 / null.sizes.sum()) / 2
    label = 2 * np.exp(-divergence(first, totals, share)) / weights
    in_bands = null.bands.totals(whose, (totals * times)[None])[0]
    band = 2 * np.exp(-divergence(_band_totals(null, observed), in_bands, share))
    return _bonferroni(
        (0.5, _chance(spread)),
        (0.25, label.min()),
        (0.25, (band / null.bands.shares).min(initial=1)),
    )


def _band_totals(null: Null, observed: Batch) -> Floats:
    return np.asarray(null.bands.totals(observed.whose, observed.counts * observed.times)[0])


def _log_e_value(
    log_ratio: Callable[[slice, float], Floats], rates: Floats, times: Floats, weights: Floats
) -> float:
    """The log likelihood ratio of a mixture of alternatives against the null.

    The labels fall into tiers, each of which spans a factor of 4 in ``weights``, which descend. In
    a tier every rate moves up or down by one factor, which is averaged over. ``log_ratio`` gives
    that for some rows and a relative change.
    """
    tiers = np.floor((np.log2(weights[0]) - np.log2(weights)) / 2 + 1e-9)
    total, starts = 0.0, np.flatnonzero(np.diff(tiers, prepend=-1, append=np.inf))
    for rows in map(slice, starts, starts[1:]):
        mass, squares = times[rows] @ rates[rows], times[rows] @ rates[rows] ** 2
        if squares < 1e-100:
            continue
        changes = np.maximum((4 * _EVIDENCE / squares) ** 0.25, (2 * _EVIDENCE / mass) ** 0.5)
        logs = [
            times[rows] @ (np.logaddexp(log_ratio(rows, d), log_ratio(rows, -d)) - math.log(2))
            for d in np.unique(np.minimum(1, changes))
        ]
        moved = np.logaddexp.reduce(logs) - math.log(len(logs))
        total += np.logaddexp(0, moved) - math.log(2)
    return total


def _too_even(counts: Floats, rates: Floats, times: Floats) -> float:
    """Bernstein's exponent for the sum of (X - (X - L)^2) / (1 + L) over Poisson counts.

    Each term has mean 0, has variance 2 L^2 / (1 + L)^2, and is at most 1.
    """
    terms = (rates * (counts - rates) - counts * (counts - 1 - rates)) / (1 + rates)
    shortfall = max(0.0, float(times @ terms))
    variance = 2 * times @ (rates / (1 + rates)) ** 2
    return float(shortfall**2 / (2 * (variance + shortfall / 3))) if shortfall else 0.0


def _chance(logarithm: float) -> float:
    return math.exp(min(0, logarithm))


def _bonferroni(*parts: tuple[float, float]) -> float:
    """One p-value from several, each after its share of the level. The shares add to 1."""
    return float(np.clip(min(pvalue / share for share, pvalue in parts), LEAST_PVALUE, 1))
