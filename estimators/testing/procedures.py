"""The papers' own testers. Each compares a statistic with a threshold that is set for a distance.

A tester errs with chance at most 1/3. A majority over disjoint parts of the sample brings that
down to delta.
"""

import bisect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from estimators.arrays import Floats, Ints
from estimators.binomial import upper_tail
from estimators.learning.sizes import learning_sample_size
from estimators.testing import two_thirds
from estimators.testing.cells import Cells
from estimators.testing.shuffling import subsample
from estimators.testing.simulation import Batch, Sampler, batch_sizes, summed
from prover import InputError, TooLargeError

# The chance that one tester errs.
ERROR = 1 / 3
# Some procedures list every cell, which takes memory.
_MOST_CELLS = 10**8


@dataclass(frozen=True)
class Procedure:
    """A tester that votes on so many ``parts`` of a sample, each of at least ``needed`` draws.

    ``decide`` gives the statistic of one part, and whether it rejects. ``under_null`` takes a size
    and a number of parts to simulate, and gives the decisions on them in batches.
    """

    needed: int
    decide: Callable[[Cells, np.random.Generator], tuple[float, bool]]
    under_null: Callable[[int, int, np.random.Generator], Iterator[Floats]]
    parts: int


def parts_for(delta: float) -> int:
    """The fewest testers whose majority errs with chance at most delta."""
    allowed = delta * (1 + 1e-15)  # One tester meets delta = 1/3, whatever the rounding.
    return next(r for r in count(1, 2) if upper_tail(r // 2 + 1, r, ERROR) <= allowed)


def collision_sample_size(k: int, tv: float) -> int:
    """The draws that the collision tester needs, by Chebyshev's inequality (docs/testing.md)."""
    excess = 4 * tv**2

    def suffices(n: int) -> bool:
        pairs = 8 * k * (1 + excess) / (excess**2 * n * (n - 1))
        return bool(pairs + 16 / (excess * n) + 16 * math.sqrt(k / excess) / n <= ERROR)

    high = 2
    while not suffices(high):
        high *= 2
    step = 1 + high // 2**40  # A range must be shorter than 2^63.
    return 2 + step * bisect.bisect_left(range(2, high + step, step), True, key=suffices)


def collisions(cells: Cells, tv: float, delta: float) -> Procedure:
    """Algorithm 21 of the lecture: reject if the share of equal pairs reaches (1 + 2 tv^2)/k."""
    if not cells.uniform:
        raise InputError("the collision tester needs a uniform p; method 'reduction' takes any")
    return _collision_rule(cells.k, tv, delta, lambda part, _: (part.counts, part.times))


def reduction(cells: Cells, tv: float, delta: float) -> Procedure:
    """Theorem 54: a filter maps p to the uniform distribution on 4k cells, keeping tv/4."""
    k = _each_cell(cells).k

    def filtered(part: Cells, rng: np.random.Generator) -> tuple[Ints, Floats]:
        return to_uniform(part.one_by_one(), rng), np.ones(4 * k)

    return _collision_rule(4 * k, tv / 4, delta, filtered)


def to_uniform(cells: Cells, rng: np.random.Generator) -> Ints:
    """The sample's counts on 4k cells, which are uniform if it comes from p.

    It is mixed with uniform draws, each probability is rounded down to a multiple of 1/(4k), and
    each cell is split.
    """
    k = cells.k
    kept = rng.binomial(cells.counts, 0.5)
    mixed = kept + rng.multinomial(cells.n - kept.sum(), np.full(k, 1 / k))
    exact = 2 * k * cells.p + 2
    widths = np.floor(exact + 1e-9).astype(np.int64)
    kept = rng.binomial(mixed, np.minimum(1, widths / exact))
    widths, kept = np.append(widths, 4 * k - widths.sum()), np.append(kept, cells.n - kept.sum())
    return np.concatenate(
        [
            rng.multinomial(kept[widths == width], np.full(width, 1 / width)).ravel()
            for width in np.unique(widths[widths > 0])
        ]
    )


def _collision_rule(
    k: int,
    tv: float,
    delta: float,
    prepare: Callable[[Cells, np.random.Generator], tuple[Ints, Floats]],
) -> Procedure:
    """The collision tester on k cells. ``prepare`` gives a part's counts there, and their times."""
    threshold = (1 + 2 * tv**2) / k

    def decide(part: Cells, rng: np.random.Generator) -> tuple[float, bool]:
        counts, times = prepare(part, rng)
        share = float(times @ (counts * (counts - 1.0))) / max(1, part.n * (part.n - 1))
        return share, share >= threshold

    def under_null(n: int, samples: int, rng: np.random.Generator) -> Iterator[Floats]:
        bar = threshold * max(1, n * (n - 1))
        for batch in Sampler(np.array([1 / k]), n, np.array([float(k)])).batches(samples, rng):
            yield (batch.times * batch.counts * (batch.counts - 1)).sum(axis=1) >= bar

    return Procedure(collision_sample_size(k, tv), decide, under_null, parts_for(delta))


def learning(cells: Cells, tv: float, delta: float) -> Procedure:
    """Learn the frequencies to within tv/2, and reject if they are further than that from p."""
    p = _each_cell(cells).p

    def distances(n: int) -> Callable[[Batch], Floats]:
        return summed(lambda counts, i: abs(counts / n - p[i]) / 2, np.ones(len(p)))

    def decide(part: Cells, _: np.random.Generator) -> tuple[float, bool]:
        distance = float(part.times @ abs(part.counts / part.n - part.p) / 2)
        return distance, distance > tv / 2

    def under_null(n: int, samples: int, rng: np.random.Generator) -> Iterator[Floats]:
        drawn = Sampler(p, n).batches(samples, rng)
        return (np.asarray(distance > tv / 2) for distance in map(distances(n), drawn))

    return Procedure(learning_sample_size(len(p), tv=tv / 2, delta=delta), decide, under_null, 1)


def algorithm_1_4(cells: Cells, tv: float, delta: float) -> Procedure:
    """The 2/3-norm tester. With enough draws it runs on a Poisson number, as it was analysed."""
    p = _each_cell(cells).p
    needed = two_thirds.sample_size(p, 2 * tv)

    def decide(part: Cells, rng: np.random.Generator) -> tuple[float, bool]:
        counts, m = part.one_by_one().counts, float(part.n)
        if not part.labels:
            # Only labels can say which of several equal cells the cut takes.
            counts = rng.permutation(counts)
        if part.n >= needed:
            m = two_thirds.poisson_mean(part.n)
            counts = subsample(counts, min(part.n, rng.poisson(m)), rng)[0]
        statistic, rejects = two_thirds.run(Batch(counts[None].astype(float)), p, 2 * tv, m)
        return float(statistic[0]), bool(rejects[0])

    def under_null(n: int, samples: int, rng: np.random.Generator) -> Iterator[Floats]:
        m, drawn = float(n), Sampler(p, n).batches(samples, rng)
        if n >= needed:
            m, sizes = two_thirds.poisson_mean(n), batch_sizes(samples, len(p))
            drawn = (Batch(rng.poisson(m * p, (size, len(p))).astype(float)) for size in sizes)
        return (two_thirds.run(batch, p, 2 * tv, m)[1] for batch in drawn)

    return Procedure(needed, decide, under_null, parts_for(delta))


def _each_cell(cells: Cells) -> Cells:
    if cells.k > _MOST_CELLS:
        raise TooLargeError(f"this method takes at most {_MOST_CELLS:,} cells")
    return cells.one_by_one()


PROCEDURES = {
    "two-thirds": algorithm_1_4,
    "collisions": collisions,
    "learning": learning,
    "reduction": reduction,
}
