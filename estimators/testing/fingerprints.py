"""Labels that are exchangeable need no counts of their own: their fingerprint is drawn instead."""

import math

import numpy as np
from scipy import special

from estimators.arrays import Floats, Ints

# The fixed cost of drawing one fingerprint, in counts that could be drawn in the same time.
OVERHEAD = 1500
# numpy counts labels in 64 bits.
_MOST_LABELS = 2**62
# A Poisson sample this many deviations short of its aim seldom overshoots.
_SHORTFALL = 1.5


def uniform_work(k: float, n: float) -> float:
    """What ``uniform_fingerprint`` costs, in counts."""
    return OVERHEAD + (n * n / k if _is_sparse(k, n) else 2 * _SHORTFALL * math.sqrt(n))


def uniform_fingerprint(k: int, n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Counts, 0 included, and how many of k equally likely labels have each after n draws."""
    counts, times = (_by_repeats if _is_sparse(k, n) else _by_topping_up)(k, n, rng)
    return counts.astype(float), times.astype(float)


def _is_sparse(k: float, n: float) -> bool:
    """Whether repeats are so few that it is quicker to draw only them."""
    return k > _MOST_LABELS or (4 * n < k and n * n / k < math.sqrt(n))


def _by_repeats(k: int, n: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """A uniform fingerprint, by drawing only the repeats.

    Number the labels in the order in which they first appear. Only a draw among the first n numbers
    can be a repeat, and it is one if that many labels have appeared before it.
    """
    candidates = rng.binomial(n, n / k)
    moments = np.sort(rng.choice(n, candidates, replace=False))
    numbers = rng.integers(max(1, n), size=candidates)
    repeats = np.zeros(candidates, dtype=bool)
    # Each draw depends on earlier ones only, so this settles; in practice within a few rounds.
    while not np.array_equal(repeats, guess := numbers < moments - (np.cumsum(repeats) - repeats)):
        repeats = guess
    extra = np.unique(numbers[repeats], return_counts=True)[1]
    seen = n - int(extra.sum())
    times = np.bincount(extra + 1, minlength=2).astype(float)
    times[:2] = k - seen, seen - len(extra)
    return np.arange(len(times)), times


def _by_topping_up(k: int, n: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A uniform fingerprint, from Poisson counts that fall a little short, and single draws.

    Given their total, Poisson counts are multinomial.
    """
    rate = max(n - _SHORTFALL * math.sqrt(n), 1e-9) / k
    # The chance of a count further out than this is below 1e-30.
    reach = 12 * math.sqrt(rate) + 30
    counts = np.arange(int(max(0, rate - reach)), int(rate + reach))
    chances = special.softmax(np.cumsum(np.append(0, np.log(rate / counts[1:]))))
    order = np.argsort(chances)  # numpy gives the last whatever rounding has left.
    counts, chances = counts[order], chances[order]
    times = rng.multinomial(k, chances)
    while (lacking := n - int(counts @ times)) < 0:
        times = rng.multinomial(k, chances)
    labels, extra = np.unique(rng.integers(k, size=lacking), return_counts=True)
    rows = np.searchsorted(np.cumsum(times), labels, side="right")
    lowest = counts.min()
    merged = np.bincount(counts[rows] + extra - lowest, minlength=len(counts))
    merged[counts - lowest] += times - np.bincount(rows, minlength=len(counts))
    filled = np.flatnonzero(merged)
    return filled + lowest, merged[filled]


class Dealer:
    """Deals n of the pooled draws to one side. ``sizes[c]`` labels have ``totals[c]`` each."""

    def __init__(self, totals: Ints, sizes: Ints, n: int) -> None:
        self._n, pooled = n, int(totals @ sizes)
        self._share = n / pooled
        crowded = np.flatnonzero(sizes > totals)
        self._sizes = sizes[crowded]
        # Each row ends with the count 0, and is padded in front with counts of chance 0.
        counts = np.arange(totals[crowded].max(initial=0), -1, -1)
        trials = totals[crowded, None]
        self._possible = counts <= trials
        logs = counts * special.logit(self._share) - special.gammaln(counts + 1)
        logs = logs - special.gammaln(np.maximum(trials - counts, 0) + 1)
        self._chances = special.softmax(np.where(self._possible, logs, -np.inf), axis=1)
        rows, columns = np.nonzero(self._possible)
        self._counts = counts[columns]
        single = np.repeat(np.arange(len(totals)), np.where(sizes > totals, 0, sizes))
        self._classes = np.concatenate([crowded[rows], single])
        self._totals = totals[self._classes]
        self.work = 2 * OVERHEAD + len(self._classes) + 3 * math.sqrt(n)

    def deal(self, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
        """Rows of a class, a count on that side, and how many labels have them.

        Each draw goes by a coin flip, and then the few that are too many or too few are moved.
        """
        crowded = rng.multinomial(self._sizes, self._chances)[self._possible]
        single = rng.binomial(self._totals[len(crowded) :], self._share)
        counts = np.concatenate([self._counts, single])
        times = np.concatenate([crowded, np.ones_like(single)])
        surplus = int(counts @ times) - self._n
        movable = counts if surplus > 0 else self._totals - counts
        ends = np.cumsum(movable * times)
        draws = np.sort(rng.choice(ends[-1], abs(surplus), replace=False))
        rows = np.searchsorted(ends, draws, side="right")
        # A label is named by the last of its draws.
        labels = draws + (ends[rows] - 1 - draws) % movable[rows]
        _, first, moved = np.unique(labels, return_index=True, return_counts=True)
        rows = rows[first]
        return (
            np.concatenate([self._classes, self._classes[rows]]),
            np.concatenate([counts, counts[rows] - np.sign(surplus) * moved]),
            np.concatenate([times - np.bincount(rows, minlength=len(times)), np.ones_like(rows)]),
        )
