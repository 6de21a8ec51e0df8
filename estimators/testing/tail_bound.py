"""P-values that are proven upper bounds, for levels that no simulation reaches.

docs/testing.md has the proof.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special, stats

from estimators.arrays import Floats, Ints
from estimators.testing.cells import Cells
from estimators.testing.statistics import bands

# The evidence, in nats, that each of a band's alternatives expects if it is the truth.
_EVIDENCE = 2.0 ** np.arange(0, 7)
_SUSPECTS = 100


def identity_pvalue(cells: Cells) -> float:
    n, p, times = cells.n, cells.p, cells.times
    counts, groups = cells.counts.astype(float), bands(p)
    rates = n * p

    def log_ratio(rows: slice, change: float) -> Floats:
        return np.asarray(special.xlog1py(counts[rows], change) - rates[rows] * change)

    # Stirling's bound on 1 / P(Poisson(n) = n).
    price = math.log(2 * math.pi * n) / 2 + 1 / (12 * n)
    spread = math.exp(min(0, price - _log_e_value(log_ratio, rates, times, groups)))

    share = (p + 1 / cells.k) / 2
    # Exact tails are slow, and leaving out the cells that look ordinary keeps the bound valid.
    surprise = special.kl_div(counts, rates) + special.kl_div(n - counts, n - rates) + np.log(share)
    telling = np.argsort(-surprise, kind="stable")[:_SUSPECTS]
    one_cell = _binomial(counts[telling], n, p[telling]) / share[telling]
    totals, masses = (np.bincount(groups, x * times).astype(float) for x in (counts, p))
    masses /= masses.sum()  # A band that holds everything must have chance 1, not just under.
    alone = _binomial(totals, n, masses)
    tails = _binomial(np.cumsum(totals[:1:-1]), n, np.cumsum(masses[:1:-1]))
    by_bands = np.concatenate([alone, tails])
    return _bonferroni(spread, one_cell.min(), by_bands.min() * len(by_bands))


def closeness_pvalue(counts: Ints, totals: Ints) -> float:
    """``counts`` are the smaller sample's, and ``totals``, which descend, those of both."""
    n, pooled = int(counts.sum()), int(totals.sum())
    first, second, share = counts.astype(float), (totals - counts).astype(float), n / pooled
    odds = share / (1 - share)

    def log_ratio(rows: slice, change: float) -> Floats:
        gain = special.xlog1py(first[rows], change)
        return np.asarray(gain + special.xlog1py(second[rows], -change * odds))

    price = -stats.binom.logpmf(n, pooled, share)
    rates = np.sqrt(totals * (totals - 1.0)) * odds
    log_e = _log_e_value(log_ratio, rates, np.ones(len(totals)), bands(totals.astype(float)))
    # Drawing without replacement obeys the Chernoff bound of drawing with it (Hoeffding, 1963).
    divergence = special.rel_entr(first, totals * share) + special.rel_entr(
        second, totals * (1 - share)
    )
    one_cell = 2 * np.exp(-divergence) * pooled / totals
    return _bonferroni(math.exp(min(0, price - log_e)), one_cell.min(), 1)


def _log_e_value(
    log_ratio: Callable[[slice, float], Floats], rates: Floats, times: Floats, groups: Ints
) -> float:
    """In each band, every cell moves up or down by one factor, which is averaged over."""
    total, starts = 0.0, np.searchsorted(groups, np.arange(groups[-1] + 2))
    for rows in map(slice, starts, starts[1:]):
        mass, squares = times[rows] @ rates[rows], times[rows] @ rates[rows] ** 2
        if squares < 1e-100:
            continue
        changes = np.maximum((4 * _EVIDENCE / squares) ** 0.25, (2 * _EVIDENCE / mass) ** 0.5)
        logs = [
            times[rows] @ (np.logaddexp(log_ratio(rows, d), log_ratio(rows, -d)) - math.log(2))
            for d in np.unique(np.minimum(1, changes))
        ]
        moved = special.logsumexp(logs) - math.log(len(logs))
        total += np.logaddexp(0, moved) - math.log(2)
    return total


def _binomial(counts: Floats, n: int, chances: Floats) -> Floats:
    """Twice the smaller tail."""
    chances = np.minimum(1, chances)
    lower, upper = stats.binom.cdf(counts, n, chances), stats.binom.sf(counts - 1, n, chances)
    return np.asarray(2 * np.minimum(lower, upper))


def _bonferroni(spread: float, one_cell: float, by_bands: float) -> float:
    # A p-value of 0 is kept for draws that are impossible.
    return float(np.clip(min(2 * spread, 4 * one_cell, 4 * by_bands), 1e-300, 1))
