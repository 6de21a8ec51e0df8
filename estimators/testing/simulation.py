"""Samples from a null distribution, and p-values that rank an observation among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.progress import tracked

_BATCH_ENTRIES = 200_000

# One cell's share of a statistic, from its count and its index.
Term = Callable[[Floats, Ints | slice], Floats]


@dataclass(frozen=True)
class Batch:
    """A row of counts for each sample. If ``cells`` is given, it says whose counts they are."""

    counts: Floats
    cells: Ints | None = None

    def totals(self, groups: Ints) -> Floats:
        """The draws in each group of cells. The groups are runs, numbered from 0."""
        rows, size = len(self.counts), int(groups[-1]) + 1
        if self.cells is None:
            return np.add.reduceat(self.counts, np.searchsorted(groups, np.arange(size)), axis=1)
        places = groups[self.cells] + size * np.arange(rows)[:, None]
        totals = np.bincount(places.ravel(), self.counts.ravel(), rows * size)
        return totals.reshape(rows, size).astype(float)


def summed(term: Term, k: int) -> Callable[[Batch], Floats]:
    """The sum of a term over all k cells, at a cost that a sparse batch keeps below k."""
    empty = term(np.zeros(k), slice(None))
    all_empty = empty.sum()

    def total(batch: Batch) -> Floats:
        if batch.cells is None:
            return np.asarray(term(batch.counts, slice(None)).sum(axis=-1))
        return np.asarray(
            all_empty + (term(batch.counts, batch.cells) - empty[batch.cells]).sum(-1)
        )

    return total


def batch_sizes(samples: int, entries: int, progress: bool) -> Iterator[int]:
    size = max(1, _BATCH_ENTRIES // max(1, entries))
    for start in tracked(range(0, samples, size), "simulating", progress):
        yield min(size, samples - start)


def batches(
    p: Floats, n: int, samples: int, rng: np.random.Generator, progress: bool = False
) -> Iterator[Batch]:
    """Samples of n draws from p, each at a cost of the smaller of n and the number of cells."""
    running = np.cumsum(p)
    for size in batch_sizes(samples, min(n, len(p)), progress):
        if n >= len(p):
            # numpy gives the last cell whatever rounding has left, so the heaviest goes there.
            yield Batch(rng.multinomial(n, p[::-1], size)[:, ::-1].astype(float))
            continue
        points = np.sort(rng.random((size, n)), axis=1) * running[-1]
        cells = np.searchsorted(running[:-1], points, side="right")
        ends = np.flatnonzero(np.diff(cells, axis=1, append=-1))
        counts = np.zeros(size * n)
        counts[ends] = np.diff(ends, prepend=-1)
        yield Batch(counts.reshape(size, n), cells)


def uniform_collisions(k: int, n: int, rng: np.random.Generator) -> float:
    """The pairs of equal draws among n from k cells, at a cost of n^2/k, for n well below k.

    Number the cells in the order in which they first appear. Only a draw among the first n
    numbers can be a repeat, and it is one if that many cells have appeared before it.
    """
    candidates = rng.binomial(n, n / k)
    times = np.sort(rng.choice(n, candidates, replace=False))
    numbers = rng.integers(n, size=candidates)
    repeats = np.zeros(candidates, dtype=bool)
    # Each draw depends on earlier ones only, so this settles; in practice within a few rounds.
    while not np.array_equal(repeats, guess := numbers < times - (np.cumsum(repeats) - repeats)):
        repeats = guess
    extra = np.unique(numbers[repeats], return_counts=True)[1]
    return float(extra @ (extra + 1) / 2)


class Ranking:
    """Calibrates several statistics together, by the smallest of their p-values.

    An observation is ranked in the same way as each null sample, so the level is exact.
    """

    def __init__(self, null: Sequence[Floats]) -> None:
        self._null = np.array(null)
        self._sorted = np.sort(self._null, axis=1)
        # Equal values that were added up in another order must count as ties.
        spread = np.median(abs(self._null - np.median(self._null, axis=1)[:, None]), axis=1)
        self._allowance = 1e-7 * spread + 1e-11 * np.median(abs(self._null), axis=1) + 1e-12
        self._ranks = self._at_least(self._null)

    def _at_least(self, values: Floats) -> Ints:
        """How many null samples reach each value."""
        lowered = values - self._allowance[:, None] - 1e-11 * abs(values)
        found = [np.searchsorted(*pair) for pair in zip(self._sorted, lowered, strict=True)]
        return np.asarray(self._null.shape[1] - np.array(found))

    def pvalue(self, observed: Floats) -> float:
        size, column = self._null.shape[1] + 1, observed[:, None]
        reached = column >= self._null - self._allowance[:, None] - 1e-11 * abs(self._null)
        ranks = np.hstack([self._ranks + reached, self._at_least(column) + 1])
        # The larger p-value breaks ties in the smaller.
        keys = ranks.min(axis=0) * (size + 1) + ranks.max(axis=0)
        return float(np.count_nonzero(keys <= keys[-1]) / size)

    def separate_pvalues(self, observed: Floats) -> Floats:
        return np.asarray((self._at_least(observed[:, None])[:, 0] + 1) / (self._null.shape[1] + 1))
