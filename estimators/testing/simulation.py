"""Samples from a known distribution, many at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.testing.fingerprints import uniform_fingerprint, uniform_work

# A batch of about this many entries stays in the processor's cache.
_BATCH_ENTRIES = 100_000
# A class of more labels than this is never written out label by label.
_MOST_WRITTEN = 10**5
# A single draw costs about twice what a count does, so labels that expect fewer go draw by draw.
LIGHT = 0.5

# One label's share of a statistic, from its count and its class.
Term = Callable[[Floats, Ints], Floats]


@dataclass(frozen=True)
class Batch:
    """Samples, one to a row. In each entry, ``times`` labels of a class have one count.

    Labels of one class are exchangeable. Without ``classes``, column i is class i. In the classes
    from ``light`` on, each label expects less than one draw, and those with none may be left out.
    """

    counts: Floats
    classes: Ints | None = None
    times: Floats | float = 1.0
    light: int | None = None

    @property
    def whose(self) -> Ints:
        """The class of each entry, in a shape that broadcasts."""
        return np.arange(self.counts.shape[1]) if self.classes is None else self.classes

    def distinct_entries(self) -> tuple[Ints, Floats, Floats]:
        """The first sample's classes and counts, ascending and each pair once, and their times."""
        whose, counts, times = (
            x[0] for x in np.broadcast_arrays(self.whose, self.counts, self.times)
        )
        order = np.lexsort((counts, whose))
        whose, counts = whose[order], counts[order]
        starts = np.flatnonzero(np.diff(whose, prepend=-1) | (np.diff(counts, prepend=-1) != 0))
        return whose[starts], counts[starts], np.add.reduceat(times[order], starts)

    @classmethod
    def stacked(cls, rows: Sequence[tuple[Ints | int, Floats | Ints, Floats | Ints]]) -> "Batch":
        """The batch of each sample's classes, counts and times, which may differ in length."""
        shape = len(rows), max(len(counts) for _, counts, _ in rows)
        classes, counts, times = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
        for index, row in enumerate(rows):
            filled = index, slice(len(row[1]))
            classes[filled], counts[filled], times[filled] = row
        return cls(counts, classes, times)


def summed(term: Term, sizes: Floats) -> Callable[[Batch], Floats]:
    """A function from a batch to each sample's sum of the term over all labels, listed or not.

    Class c has ``sizes[c]`` labels.
    """
    empty = term(np.zeros(len(sizes)), np.arange(len(sizes)))
    all_empty = np.append(np.cumsum((sizes * empty)[::-1])[::-1], 0)

    def total(batch: Batch) -> Floats:
        terms = term(batch.counts, batch.whose)
        if batch.light is None:
            return np.asarray((batch.times * terms).sum(axis=-1))
        terms = terms - np.where(batch.whose >= batch.light, empty[batch.whose], 0)
        return np.asarray(all_empty[batch.light] + (batch.times * terms).sum(axis=-1))

    return total


def batch_size(work: float) -> int:
    """How many samples to draw at once, if each costs ``work`` counts."""
    return max(1, int(_BATCH_ENTRIES / work))


def batch_sizes(samples: int, work: float) -> Iterator[int]:
    size = batch_size(work)
    return (min(size, samples - start) for start in range(0, samples, size))


class Sampler:
    """Draws n times, where ``sizes[c]`` labels have the probability ``p[c]``.

    A large class is drawn as a fingerprint, a light tail draw by draw, and the rest label by
    label, so ``work``, the cost of a sample in counts, is at most about the smaller of n and k.
    Which classes are light goes by ``rates``, which descend, and are n * p unless given.
    """

    def __init__(
        self, p: Floats, n: int, sizes: Floats | None = None, rates: Floats | None = None
    ) -> None:
        sizes = np.ones(len(p)) if sizes is None else sizes
        self._n, masses = n, p * sizes
        large = np.zeros(len(p), dtype=bool)
        self.work = 0.0
        for c in np.flatnonzero(sizes > uniform_work(1, 0)):
            work = uniform_work(sizes[c], n * masses[c])
            if sizes[c] > _MOST_WRITTEN or work < min(sizes[c], n * masses[c]):
                large[c], self.work = True, self.work + work
        self._large = [(c, int(sizes[c])) for c in np.flatnonzero(large).tolist()]
        self._light = int(np.count_nonzero((n * p if rates is None else rates) >= LIGHT))
        labels = np.repeat(np.arange(len(p)), np.where(large, 0, sizes).astype(np.int64))
        self._head, self._tail = np.split(labels, [np.searchsorted(labels, self._light)])
        self._running = np.cumsum(p[self._tail])
        chances = np.concatenate([p[self._head], masses[large], self._running[-1:]])
        # numpy gives the last part whatever rounding has left, so the heaviest goes there.
        self._shift = len(chances) - 1 - int(np.argmax(chances))
        self._chances = np.roll(chances / chances.sum(), self._shift)
        self.work += len(chances) + 2 * n * float(self._running[-1:].sum())

    def draw(self, samples: int, rng: np.random.Generator) -> Batch:
        drawn = np.roll(rng.multinomial(self._n, self._chances, samples), -self._shift, axis=1)
        head, rest = np.split(drawn, [len(self._head)], axis=1)
        parts = [Batch(head.astype(float), self._head)]
        for (c, size), totals in zip(self._large, rest.T.tolist(), strict=False):
            parts.append(Batch.stacked([(c, *uniform_fingerprint(size, m, rng)) for m in totals]))
        if self._running[-1:].any():
            parts.append(self._one_by_one(rest[:, -1], rng))
        if len(parts) == 1 and not len(self._tail):
            return parts[0]
        columns = [np.broadcast_arrays(part.counts, part.whose, part.times) for part in parts]
        counts, classes, times = map(np.hstack, zip(*columns, strict=True))
        return Batch(counts, classes, times, self._light)

    def batches(self, samples: int, rng: np.random.Generator) -> Iterator[Batch]:
        return (self.draw(size, rng) for size in batch_sizes(samples, self.work))

    def _one_by_one(self, totals: Ints, rng: np.random.Generator) -> Batch:
        """The tail's counts. Each stands at the last of its label's draws, and the rest are 0."""
        shape, beyond = (len(totals), max(1, int(totals.max()))), len(self._tail)
        points = np.where(np.arange(shape[1]) < totals[:, None], rng.random(shape), 2)
        labels = np.searchsorted(self._running, np.sort(points, axis=1) * self._running[-1])
        ends = np.flatnonzero(np.diff(labels, axis=1, append=-1))
        counts = np.zeros(labels.size)
        counts[ends] = np.diff(ends, prepend=-1)
        counts = np.where(labels < beyond, counts.reshape(shape), 0)
        return Batch(counts, self._tail[np.minimum(labels, beyond - 1)])
